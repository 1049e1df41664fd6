package mcp

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Root is a folder or file that the client lets the server work in.
type Root struct {
	URI  string `json:"uri"` // a file: URI
	Name string `json:"name,omitempty"`
}

// Roots asks the client for its roots. See [Confirm] for how asks work.
func Roots(ctx context.Context, key string) ([]Root, error) {
	answer, err := askClient(ctx, key, wire.ListRoots, wire.CanListRoots, func(encoder) error { return nil })
	if err != nil {
		return nil, err
	}
	list := answer.Get("roots")
	if list.Kind() != mcpjson.Array {
		return nil, invalidAnswer(key, `needs "roots", an array`)
	}
	var roots []Root
	for root := range list.Elements() {
		if uri := wire.Text(root.Get("uri")); uri != "" {
			roots = append(roots, Root{URI: uri, Name: wire.Text(root.Get("name"))})
		}
	}
	return roots, nil
}
