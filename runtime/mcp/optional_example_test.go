package mcp_test

import (
	"encoding/json"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func ExampleOptional() {
	type Patch struct {
		Title     mcp.Optional[string] `json:"title,omitzero"`
		Milestone mcp.Optional[int]    `json:"milestone,omitzero"`
		Body      mcp.Optional[string] `json:"body,omitzero"`
	}
	text, err := json.Marshal(Patch{Title: mcp.Some("Crash"), Milestone: mcp.Optional[int]{Null: true}})
	fmt.Println(string(text), err)
	// Output: {"title":"Crash","milestone":null} <nil>
}
