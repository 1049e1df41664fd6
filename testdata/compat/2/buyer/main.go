// A server whose tool calls depot, which is built beside it, through a generated client.
//
//mcp:server schemas=openai-strict
package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"example.com/demo/depot/client"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// Buy asks the depot for a tool, a resource and a prompt.
//
//mcp:tool output=false
func Buy(ctx context.Context, sku string, owner *string) ([]any, error) {
	conn, err := mcpclient.Start(ctx, mcpclient.Command{Path: filepath.Join(filepath.Dir(os.Args[0]), "depot")}, nil)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	depot := client.New(conn)
	item, err1 := depot.Next(ctx, client.NextArgs{Item: client.Item{Sku: sku, Place: client.PlaceString("top"), Owner: owner, Note: mcp.Some("new")}})
	load, err2 := depot.Load(ctx, client.LoadArgs{Shelf: "top"})
	rules, err3 := depot.ReadRules(ctx)
	audit, err4 := depot.AuditPrompt(ctx, client.AuditPromptArgs{Shelf: "top"})
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return nil, err
	}
	return []any{item.Sku, item.Place, item.Owner, item.Note.Value, load, rules.Contents[0].Text, audit.Messages[0].Content.Text}, nil
}
