package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/atomicfile"
)

func manifestCommand() *command {
	return &command{
		name:    "manifest",
		summary: "Print all that a server offers, as JSON",
		usage:   "[flags] " + describedUsage,
		details: `Given packages, it reads the source and runs nothing. The server includes every
package of the module whose RegisterMCP it calls. Given a running server, in any
language, it records what that lists. Keep the manifest of each release for "mcpgen diff".`,
		example: "mcpgen manifest -o mcp-manifest.json ./cmd/server\nmcpgen manifest --url https://example.com/mcp | mcpgen diff theirs.json -",
		setup: func(flags *pflag.FlagSet) runFunc {
			output := flags.StringP("output", "o", "", "write to `FILE`, which must be new or a manifest")
			server := newDescriber(flags)
			return func(ctx context.Context, args []string, std streams) error {
				m, err := server.describe(ctx, args, std)
				if err != nil {
					return err
				}
				text, err := untilInterrupted(ctx, m.JSON)
				if err != nil {
					return err
				}
				if *output != "" {
					return saveManifest(*output, text)
				}
				_, err = std.out.Write(text)
				return err
			}
		},
	}
}

// describe returns a server's manifest, and reports what is wrong in its source.
func (s *sourceFlags) describe(ctx context.Context, patterns []string, std streams) (*gen.Manifest, error) {
	var diagnostics []gen.Diagnostic
	m, err := untilInterrupted(ctx, func() (m *gen.Manifest, err error) {
		m, diagnostics, err = gen.Describe(ctx, s.config, patterns...)
		return m, err
	})
	if err != nil {
		return nil, err
	}
	return m, cmp.Or(s.report(diagnostics, std), interrupted(ctx))
}

func saveManifest(path string, text []byte) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(old) > 0 {
		if _, err := gen.ParseManifest(old); err != nil {
			return fmt.Errorf("will not overwrite %s: %w", path, err)
		}
	}
	return atomicfile.Write(path, text)
}
