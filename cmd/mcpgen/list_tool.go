package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mcpgen/mcpgen/internal/suggest"
)

// listTool prints one tool in full.
func (v *visit) listTool(ctx context.Context, name string) error {
	if err := v.connect(ctx); err != nil {
		return err
	}
	var names []string
	for tool, err := range v.client.Tools(ctx) {
		switch {
		case err != nil:
			return fmt.Errorf("listing tools: %w", err)
		case tool.Name != name:
			names = append(names, tool.Name)
		case !v.json:
			return v.printer.Tool(tool)
		default:
			data, err := json.Marshal(tool)
			if err != nil {
				return err
			}
			return v.printer.JSON(data)
		}
	}
	if nearest := suggest.Nearest(name, names); nearest != "" {
		return fmt.Errorf("the server lists no tool %q; did you mean %q?", name, nearest)
	}
	return fmt.Errorf("the server lists no tool %q; `mcpgen list tools` shows those that it has", name)
}
