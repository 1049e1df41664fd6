// Skills in the server's package, and in a library that has nothing else.
//
//mcp:server name=shop include=./staff
package main

import "embed"

//mcp:skills
//go:embed all:skills
var skills embed.FS
