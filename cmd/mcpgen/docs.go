package main

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/atomicfile"
)

func docsCommand() *command {
	return &command{
		name:    "docs",
		summary: "Write a server's reference in Markdown",
		usage:   "[flags] " + describedUsage,
		details: `It gives each feature's arguments, constraints and results, and each tool's rough
size in a model's context. --update rewrites only what is between these lines:

  <!-- mcpgen:docs -->
  <!-- /mcpgen:docs -->`,
		example: "mcpgen docs > REFERENCE.md\nmcpgen docs --update README.md\nmcpgen docs --update README.md --check\nmcpgen docs -- node server.js",
		setup: func(flags *pflag.FlagSet) runFunc {
			update := flags.String("update", "", "rewrite the marked section of `FILE`")
			check := flags.Bool("check", false, "with --update, write nothing, and fail with a diff if the section is stale")
			server := newDescriber(flags)
			return func(ctx context.Context, args []string, std streams) error {
				if *check && *update == "" {
					return usagef("--check needs --update FILE")
				}
				m, err := server.describe(ctx, args, std)
				if err != nil {
					return err
				}
				if *update != "" {
					return updateDocs(ctx, m, *update, *check, std)
				}
				page, err := untilInterrupted(ctx, m.Markdown)
				if err == nil {
					_, err = std.out.Write(page)
				}
				return err
			}
		},
	}
}

func updateDocs(ctx context.Context, m *gen.Manifest, path string, check bool, std streams) error {
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	updated, err := untilInterrupted(ctx, func() ([]byte, error) { return m.UpdateMarkdown(old) })
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", path, err)
	case bytes.Equal(old, updated):
		return nil
	case !check:
		return atomicfile.Write(path, updated)
	}
	if _, err := std.out.Write(diff.Diff("a/"+path, old, "b/"+path, updated)); err != nil {
		return err
	}
	return fmt.Errorf("the reference in %s is stale; run this again without --check", path)
}
