package main

import "embed"

//mcp:skills
//go:embed skills
var skills embed.FS

// Text that never changes.
//
//mcp:resource uri=test://static-text ttl=1h cache=public
const staticText = "This is the content of the static text resource."

// Text for clients to subscribe to.
//
//mcp:resource uri=test://watched-resource
const watched = "Subscribe to hear when this changes."

type record struct {
	ID           string `json:"id"`
	TemplateTest bool   `json:"templateTest"`
	Data         string `json:"data"`
}

// The record with an id.
//
//mcp:resource uri=test://template/{id}/data
func recordByID(id string) record {
	return record{ID: id, TemplateTest: true, Data: "Data for ID: " + id}
}
