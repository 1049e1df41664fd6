package mcpapp_test

import (
	"context"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpapp"
)

func Example() {
	s := mcp.NewServer(mcp.Options{Name: "weather"})
	app := mcpapp.App{Name: "map", Resources: []string{"https://tiles.example.com"}}
	mcp.Must(mcpapp.Add(s, app, `<!doctype html><img src="https://tiles.example.com/today.png">`))

	tool := mcp.Tool{Name: "forecast", Meta: mcpapp.ToolMeta(s, "map", nil)}
	mcp.Must(s.AddTool(tool, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		return &mcp.ToolResult{Content: []mcp.Content{mcp.Text("Rain.")}}, nil
	}))

	view, err := s.ReadResource(context.Background(), nil, "ui://weather/map")
	mcp.Must(err)
	fmt.Printf("%s\n%s\n", tool.Meta, view.Contents[0].Meta)
	// Output:
	// {"ui":{"resourceUri":"ui://weather/map"}}
	// {"ui":{"csp":{"resourceDomains":["https://tiles.example.com"]}}}
}
