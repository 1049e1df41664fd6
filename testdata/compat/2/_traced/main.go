// A server that needs the module runtime/mcpotel.
//
//mcp:server name=traced http otel env schemas=portable
package main

// Add adds.
//
//mcp:tool
func Add(a, b int) int { return a + b }
