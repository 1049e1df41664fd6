// Serve offers the corpus as an MCP server, for tests that put real hosts and
// outside checkers in front of it.
package main

import (
	"github.com/mcpgen/mcpgen/gen/internal/corpus"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func main() {
	server := mcp.NewServer(mcp.Options{Name: "corpus"})
	corpus.RegisterMCP(server, new(corpus.Relay))
	mcp.Main(server)
}
