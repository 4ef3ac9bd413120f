// The notes server on the official Go SDK: stdio, or Streamable HTTP with --port N.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	port := flag.Int("port", 0, "serve Streamable HTTP on this port of 127.0.0.1")
	flag.Parse()

	var err error
	if server := newServer(); *port == 0 {
		err = server.Run(context.Background(), &mcp.StdioTransport{})
	} else {
		err = serveHTTP(server, *port)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// The SDK speaks the modern era only without sessions, and can ask a legacy client
// something only with them, so each era gets a handler of its own.
func serveHTTP(server *mcp.Server, port int) error {
	get := func(*http.Request) *mcp.Server { return server }
	legacy := mcp.NewStreamableHTTPHandler(get, nil)
	modern := mcp.NewStreamableHTTPHandler(get, &mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})

	mux := http.NewServeMux()
	mux.HandleFunc("/mcp", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("MCP-Protocol-Version") >= "2026-07-28" {
			modern.ServeHTTP(w, r)
		} else {
			legacy.ServeHTTP(w, r)
		}
	})
	guarded := http.NewCrossOriginProtection().Handler(mux)
	return http.ListenAndServe(fmt.Sprintf("127.0.0.1:%d", port), guarded)
}
