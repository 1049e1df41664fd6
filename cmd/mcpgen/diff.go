package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/gen"
)

func diffCommand() *command {
	return &command{
		name:    "diff",
		summary: "List the changes between two manifests, and fail if any breaks clients",
		usage:   "OLD NEW",
		details: `Arguments may widen and results may narrow; the reverse breaks clients, as does
removing a feature. Either file may be -, for standard input.`,
		example: "mcpgen diff v1.json v2.json\nmcpgen manifest | mcpgen diff mcp-manifest.json -",
		setup:   func(*pflag.FlagSet) runFunc { return runDiff },
	}
}

func runDiff(ctx context.Context, args []string, std streams) error {
	if len(args) != 2 {
		return usagef("diff takes two manifests, got %d", len(args))
	}
	if args[0] == "-" && args[1] == "-" {
		return usagef("only one manifest can come from standard input")
	}
	changes, err := untilInterrupted(ctx, func() ([]gen.Change, error) {
		before, err := readManifest(args[0], std)
		if err != nil {
			return nil, err
		}
		after, err := readManifest(args[1], std)
		if err != nil {
			return nil, err
		}
		return after.ChangesSince(before), nil
	})
	if err != nil {
		return err
	}

	var breaking, compatible []gen.Change
	for _, c := range changes {
		if c.Breaking {
			breaking = append(breaking, c)
		} else {
			compatible = append(compatible, c)
		}
	}
	out := bufio.NewWriter(std.out)
	printChanges(out, "Breaking changes", breaking)
	printChanges(out, "Compatible changes", compatible)
	if breaking == nil && compatible == nil {
		fmt.Fprintln(out, "No changes.")
	}
	if err := out.Flush(); err != nil || breaking == nil {
		return err
	}
	return exitStatus(1)
}

func printChanges(w io.Writer, title string, changes []gen.Change) {
	if changes != nil {
		fmt.Fprintf(w, "%s:\n", title)
	}
	for _, c := range changes {
		fmt.Fprintf(w, "  %s\n", terminal.Line(c.Subject+": "+c.Message))
	}
}

func readManifest(path string, std streams) (*gen.Manifest, error) {
	var data []byte
	var err error
	if path == "-" {
		path = "standard input"
		data, err = io.ReadAll(std.in)
	} else {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, err
	}
	m, err := gen.ParseManifest(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}
