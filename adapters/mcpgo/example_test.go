package mcpgo_test

import (
	"context"
	"fmt"

	"github.com/mark3labs/mcp-go/client"
	sdk "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/adapters/mcpgo"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func ExampleAttach() {
	// In a program, this is the generated NewMCPServer.
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "greet"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult("Hello, " + mcp.ClientFrom(ctx).Name), nil
	}))

	host := server.NewMCPServer("library", "1.0.0")
	mcp.Must(mcpgo.Attach(host, s, nil))

	ctx := context.Background()
	c, err := client.NewInProcessClient(host)
	mcp.Must(err)
	defer c.Close()
	mcp.Must(c.Start(ctx))
	_, err = c.Initialize(ctx, sdk.InitializeRequest{Params: sdk.InitializeParams{ClientInfo: sdk.Implementation{Name: "editor"}}})
	mcp.Must(err)

	result, err := c.CallTool(ctx, sdk.CallToolRequest{Params: sdk.CallToolParams{Name: "greet"}})
	mcp.Must(err)
	fmt.Println(result.Content[0].(sdk.TextContent).Text)
	// Output: Hello, editor
}
