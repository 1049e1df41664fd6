package mcpschema_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpschema"
)

func ExampleAddTool() {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(mcpschema.AddTool(s, mcp.Tool{
		Name: "search",
		InputSchema: mcpjson.Raw(`{
			"type": "object",
			"properties": {"query": {"type": "string"}, "limit": {"type": "integer", "maximum": 100}},
			"required": ["query"]
		}`),
	}, func(_ context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
		query, _ := req.Arguments.Get("query").Text()
		return mcp.TextResult("Nothing about " + query), nil
	}))

	result, err := s.CallTool(context.Background(), nil, "search", mcpjson.Raw(`{"limit": 500}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output:
	// Invalid arguments for search:
	// - limit: must be at most 100, got 500
	// - query: is required
}
