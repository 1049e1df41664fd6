// Mcpgo calls search with mcp-go's client.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpgen/mcpgen/interop/bench/internal/caller"
	"github.com/mcpgen/mcpgen/interop/bench/internal/tools"
)

func main() {
	flag.Parse()
	c, err := client.NewStdioMCPClient(*caller.Server, nil)
	caller.Must(err)
	defer c.Close()
	server, err := c.Initialize(context.Background(), mcp.InitializeRequest{Params: mcp.InitializeParams{
		ProtocolVersion: *caller.Revision, ClientInfo: mcp.Implementation{Name: "bench", Version: "1.0.0"},
	}})
	caller.Must(err)
	caller.RequireRevision(server.ProtocolVersion)
	caller.Run(func(ctx context.Context, q *tools.Query) (*tools.Page, error) {
		result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "search", Arguments: q}})
		if err != nil {
			return nil, err
		}
		if result.IsError {
			return nil, fmt.Errorf("search failed: %v", result.Content)
		}
		page := new(tools.Page)
		return page, json.Unmarshal(result.RawStructuredContent, page)
	}, caller.EqualPages)
}
