//mcp:server schemas=portible ignore=a,,b
package main

type Ticket struct {
	Key    string   `jsonschema:"pattern=^[A-Z]+\\-[0-9]+$"`
	Keys   []string `jsonschema:"pattern=^[\\w-.]+$"`
	Greek  string   `jsonschema:"pattern=^\\p{Greek}+$"`
	Letter string   `jsonschema:"pattern=^[\\p{L}\\-]+$"`
}

// Open opens a ticket.
//
//mcp:tool
func Open(t Ticket) {}
