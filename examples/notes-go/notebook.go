package main

import (
	"slices"
	"strconv"
	"sync"
)

type note struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Body  string `json:"body"`
}

// A notebook has a lock because the SDK runs handlers concurrently.
type notebook struct {
	mu     sync.Mutex
	notes  []note
	lastID int
}

func (b *notebook) create(title, body string) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lastID++
	id := strconv.Itoa(b.lastID)
	b.notes = append(b.notes, note{id, title, body})
	return id
}

func (b *notebook) list() []note {
	b.mu.Lock()
	defer b.mu.Unlock()
	return append([]note{}, b.notes...)
}

func (b *notebook) remove(id string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := len(b.notes)
	b.notes = slices.DeleteFunc(b.notes, func(n note) bool { return n.ID == id })
	return len(b.notes) < before
}
