// Gosdk calls search with the official Go SDK's client.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/interop/bench/internal/caller"
	"github.com/mcpgen/mcpgen/interop/bench/internal/tools"
)

func main() {
	flag.Parse()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1.0.0"}, nil).Connect(context.Background(),
		&mcp.CommandTransport{Command: exec.Command(*caller.Server)}, &mcp.ClientSessionOptions{ProtocolVersion: *caller.Revision})
	caller.Must(err)
	defer session.Close()
	caller.RequireRevision(session.InitializeResult().ProtocolVersion)
	caller.Run(func(ctx context.Context, q *tools.Query) (*tools.Page, error) {
		result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "search", Arguments: q})
		if err != nil {
			return nil, err
		}
		// The structured content is maps by now. Its copy in the text is the cheaper way to a struct.
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError {
			return nil, fmt.Errorf("search failed: %s", text)
		}
		page := new(tools.Page)
		return page, json.Unmarshal([]byte(text), page)
	}, caller.EqualPages)
}
