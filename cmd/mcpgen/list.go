package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/show"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
)

func listCommand() *command {
	return &command{
		name:    "list",
		summary: "List the tools, resources, prompts and skills of any MCP server",
		usage:   "[flags] [tools [NAME]] [resources] [prompts] [skills] " + serverUsage,
		details: "With a tool's name, it prints that tool in full: its description, arguments and result.",
		example: "mcpgen list -- go run .\nmcpgen list tools add -- go run .\nmcpgen list tools --url http://localhost:8080/mcp --json",
		setup: func(flags *pflag.FlagSet) runFunc {
			v := newVisit(flags)
			return v.command(v.list)
		},
	}
}

// listKinds are the words that list takes, apart from a tool's name.
var listKinds = []string{"tools", "resources", "prompts", "skills"}

func (v *visit) list(ctx context.Context, kinds []string, _ streams) error {
	if len(kinds) == 2 && kinds[0] == "tools" && !slices.Contains(listKinds[1:], kinds[1]) {
		return v.listTool(ctx, kinds[1])
	}
	for _, kind := range kinds {
		if !slices.Contains(listKinds, kind) {
			return usagef("cannot list %q; choose from %s, or give tools and one tool's name", kind, strings.Join(listKinds, ", "))
		}
	}
	wanted := func(kind string) bool { return len(kinds) == 0 || slices.Contains(kinds, kind) }
	err := v.connect(ctx)
	if err != nil {
		return err
	}
	c := &show.Catalog{Server: v.client.Server()}
	if wanted("tools") {
		if c.Tools, err = mcpclient.Collect(v.client.Tools(ctx)); err != nil {
			return fmt.Errorf("listing tools: %w", err)
		}
	}
	if wanted("resources") {
		if c.Resources, err = mcpclient.Collect(v.client.Resources(ctx)); err != nil {
			return fmt.Errorf("listing resources: %w", err)
		}
		c.Templates = []show.Template{}
		for r, err := range v.client.ResourceTemplates(ctx) {
			if err != nil {
				return fmt.Errorf("listing resource templates: %w", err)
			}
			c.Templates = append(c.Templates, show.Template{URITemplate: r.URI, Resource: r})
		}
	}
	if wanted("prompts") {
		if c.Prompts, err = mcpclient.Collect(v.client.Prompts(ctx)); err != nil {
			return fmt.Errorf("listing prompts: %w", err)
		}
	}
	if wanted("skills") {
		if c.Skills, err = mcpclient.Collect(skillclient.List(ctx, v.client)); err != nil {
			return fmt.Errorf("listing skills: %w", err)
		}
		if len(c.Skills) == 0 && len(kinds) == 0 {
			c.Skills = nil // most servers lack the extension
		}
	}
	if !v.json {
		return v.printer.Catalog(c)
	}
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return v.printer.JSON(data)
}
