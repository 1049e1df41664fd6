package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/gen"
)

func clientCommand() *command {
	return &command{
		name:    "client",
		summary: "Write a typed Go client for any MCP server",
		usage:   "-o DIR [flags] (packages | --manifest FILE | --url URL | --config FILE | -- COMMAND...)",
		details: `It writes DIR/mcp_client_gen.go, with a method for each tool, resource and prompt.
The package is named after DIR. A schema that Go cannot express becomes raw JSON,
with a warning.`,
		example: `mcpgen client -o internal/files -- npx -y @modelcontextprotocol/server-filesystem .
mcpgen client -o internal/notes --url https://example.com/mcp --check
mcpgen client -o calc --manifest mcp-manifest.json
mcpgen client -o calc ./cmd/calculator`,
		setup: func(flags *pflag.FlagSet) runFunc {
			dir := flags.StringP("output", "o", "", "write the package in `DIR`")
			check := flags.Bool("check", false, "write nothing, and fail with a diff if the client is stale")
			manifest := flags.String("manifest", "", "read the server from `FILE`, which \"mcpgen manifest\" wrote; - is standard input")
			d := newDescriber(flags)
			return func(ctx context.Context, args []string, std streams) error {
				if *dir == "" {
					return usagef("give the client's folder with -o DIR")
				}
				m, err := d.describeOrRead(ctx, *manifest, args, std)
				if err != nil {
					return err
				}
				result, err := untilInterrupted(ctx, func() (*gen.Result, error) { return m.Client(*dir) })
				if err != nil {
					return err
				}
				if err := d.warn(result.Diagnostics, std); err != nil {
					return err
				}
				if *check {
					return reportStale(result, "run this again without --check", std)
				}
				return result.Write()
			}
		},
	}
}

// describeOrRead is describe, unless there is the path of a manifest.
func (d *describer) describeOrRead(ctx context.Context, path string, args []string, std streams) (*gen.Manifest, error) {
	switch namesServer := len(args) > 0 || d.serverFlag() != ""; {
	case namesServer == (path != ""):
		return nil, usagef("name one server: by --url URL, --config FILE, -- COMMAND, its package or --manifest FILE")
	case namesServer:
		return d.describe(ctx, args, std)
	}
	return untilInterrupted(ctx, func() (*gen.Manifest, error) { return readManifest(path, std) })
}
