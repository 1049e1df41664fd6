//mcp:server auth include=../lib
package main

//mcp:setup
func setUp() {}

func main() {}
