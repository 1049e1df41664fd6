// Orders is an MCP server for a shop's products and orders, which it keeps in
// SQLite. Its main function is generated, from the directives in ./internal.
//
//mcp:server name=orders title="Orders" schemas=portable http auth redis otel include=./internal/...
package main

//go:generate go tool mcpgen
