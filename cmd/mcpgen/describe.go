package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const describedUsage = "[packages | --url URL | --config FILE | -- COMMAND...]"

// A describer holds the flags of a command that works from a server's manifest,
// which it gets from Go source or from a running server.
type describer struct {
	source      *sourceFlags
	visit       *visit
	serverFlags *pflag.FlagSet
}

func newDescriber(flags *pflag.FlagSet) *describer {
	d := &describer{
		source:      addSourceFlags(flags),
		visit:       &visit{flags: flags, servers: servers.Flags{Version: buildVersion()}},
		serverFlags: pflag.NewFlagSet("", pflag.ContinueOnError),
	}
	// Some servers list a view or a tool only for a client that has what it needs.
	d.visit.servers.Sample = func(context.Context, mcp.SampleRequest) (*mcp.SampleResult, error) { return nil, mcp.ErrDeclined }
	d.visit.servers.Extensions = map[string]mcpjson.Raw{appui.Extension: mcpjson.Raw(`{"mimeTypes":["` + appui.MIMEType + `"]}`)}
	d.serverFlags.SortFlags = false
	d.visit.servers.Register(d.serverFlags)
	flags.AddFlagSet(d.serverFlags)
	return d
}

// serverFlag returns the name of a given flag that is for a running server, or "".
func (d *describer) serverFlag() (name string) {
	d.serverFlags.VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			name = cmp.Or(name, f.Name)
		}
	})
	return name
}

// describe returns the manifest of the server that the command line names.
func (d *describer) describe(ctx context.Context, args []string, std streams) (m *gen.Manifest, err error) {
	flags := d.visit.flags
	dash := flags.ArgsLenAtDash()
	if !flags.Changed("url") && !flags.Changed("config") && (dash < 0 || dash == len(args) || isPackage(ctx, args[dash])) {
		if name := d.serverFlag(); name != "" {
			return nil, usagef("--%s is for a running server; name one with --url URL, --config FILE or -- COMMAND", name)
		}
		return d.source.describe(ctx, args, std)
	}
	var warnings []gen.Diagnostic
	err = d.visit.command(func(ctx context.Context, packages []string, _ streams) error {
		if len(packages) > 0 || flags.Changed("tags") {
			return usagef("name either a running server or packages, with their --tags")
		}
		err := d.visit.connect(ctx)
		if err == nil {
			m, warnings, err = gen.DescribeRunning(ctx, d.visit.client)
		}
		return err
	})(ctx, args, std)
	if err != nil {
		return nil, err
	}
	return m, d.warn(warnings, std)
}

// isPackage reports whether the word after -- names packages rather than a program.
func isPackage(ctx context.Context, word string) bool {
	if _, err := exec.LookPath(word); err == nil {
		return false
	}
	if info, err := os.Stat(word); err == nil && info.IsDir() || strings.Contains(word, "...") {
		return true
	}
	return exec.CommandContext(ctx, "go", "list", "-find", "--", word).Run() == nil
}

// warn prints warnings that may quote a server, and returns an error if they fail the run.
func (d *describer) warn(warnings []gen.Diagnostic, std streams) error {
	for _, w := range warnings {
		fmt.Fprintln(std.err, "warning:", terminal.Line(w.Message))
	}
	if len(warnings) > 0 && d.source.failOnWarning {
		return exitStatus(1)
	}
	return nil
}
