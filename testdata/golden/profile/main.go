//mcp:server version=1 schemas=openai-strict strict ignore=traceId,caller
package main

// A Query selects rows.
type Query struct {
	Text  string `json:"text"`
	Limit int    `json:"limit" jsonschema:"default=20,exclusiveMinimum=0"`
}

// Find returns its query.
//
//mcp:tool
func Find(q Query) Query { return q }
