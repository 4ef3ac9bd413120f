case: a saved note is listed and can be read back
steps:
  - call: create_note
    with: &note { title: Groceries, body: 'Crème fraîche, 豆腐' }
    save: { id: json.id }
  - call: list_notes
    expect: { json: { notes: !!contains [{ id: '${id}', title: Groceries }] } }
  - read: note://${id}
    expect: { json: *note }
---
case: a note that does not exist is an error
read: note://404
expect: { error: { message: !!re '(?i)not found' } }
