// Shop is a generated server with a tool for each of two scopes.
//
//mcp:server name=shop http auth
package main

//go:generate go tool mcpgen

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// ListOrders says whose orders they would be.
//
//mcp:tool readonly scope=orders:read
func ListOrders(ctx context.Context) string { return "listed for " + mcp.CallerFrom(ctx).Subject }

// PlaceOrder says whose order it would be.
//
//mcp:tool scope=orders:write
func PlaceOrder(ctx context.Context) string { return "placed for " + mcp.CallerFrom(ctx).Subject }
