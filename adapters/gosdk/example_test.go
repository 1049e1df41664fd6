package gosdk_test

import (
	"context"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/adapters/gosdk"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func ExampleAttach() {
	// In a program, this is the generated NewMCPServer.
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "greet"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult("Hello, " + mcp.ClientFrom(ctx).Name), nil
	}))

	host := sdk.NewServer(&sdk.Implementation{Name: "library"}, nil)
	mcp.Must(gosdk.Attach(host, s, nil))

	ctx := context.Background()
	serverEnd, clientEnd := sdk.NewInMemoryTransports()
	_, err := host.Connect(ctx, serverEnd, nil)
	mcp.Must(err)
	client, err := sdk.NewClient(&sdk.Implementation{Name: "editor"}, nil).Connect(ctx, clientEnd, nil)
	mcp.Must(err)
	defer client.Close()

	result, err := client.CallTool(ctx, &sdk.CallToolParams{Name: "greet"})
	mcp.Must(err)
	fmt.Println(result.Content[0].(*sdk.TextContent).Text)
	// Output: Hello, editor
}
