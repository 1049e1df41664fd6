package main

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hosts"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/scaffold"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
)

func initCommand() *command {
	return &command{
		name:    "init",
		summary: "Start a server in a new module",
		usage:   "DIR [flags]",
		details: `It writes a tool, a resource, a prompt, their tests and a README, generated and
tidy. It never overwrites a file. The module depends on this version of mcpgen
or, if this mcpgen was built from a checkout, on that checkout.

With --http it writes a server to deploy instead: configuration, a provider and a
readiness check, and flags for HTTP, authorization, Redis and OpenTelemetry.

With --app, either kind also gets an MCP App: a tool whose result hosts show in
a small HTML view, which calls the tool again.`,
		example: "mcpgen init hello\nmcpgen init shop --http\nmcpgen init dice --app\nmcpgen init notes --module github.com/you/notes --replace ~/src/mcpgen",
		setup: func(flags *pflag.FlagSet) runFunc {
			module := flags.String("module", "", "the module's `PATH` (default: example.com/ and the folder's name)")
			replace := flags.String("replace", "", "depend on the checkout of mcpgen in `DIR`")
			http := flags.Bool("http", false, "start a server for remote clients, with authorization, Redis and telemetry")
			app := flags.Bool("app", false, "add a tool with an interactive HTML view")
			return func(ctx context.Context, args []string, std streams) error {
				if len(args) != 1 || args[0] == "" {
					return usagef("init takes one folder, as in \"mcpgen init hello\"")
				}
				return runInit(ctx, args[0], *module, *replace, scaffold.Kind{HTTP: *http, App: *app}, std)
			}
		},
	}
}

func runInit(ctx context.Context, dir, module, replace string, kind scaffold.Kind, std streams) error {
	project, err := scaffold.New(dir, module, kind)
	if err != nil {
		return err
	}
	source, err := scaffold.FindSource(replace)
	if err != nil {
		return err
	}
	fmt.Fprintf(std.err, "Setting up %s with mcpgen %s...\n", project.Module, terminal.Safe(source.String()))
	warnings, err := project.Create(ctx, source)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		fmt.Fprintf(std.err, "mcpgen: warning: %s\n", warning)
	}

	next := "Next:\n\n"
	if dir = filepath.Clean(dir); dir != "." {
		if dir[0] == '-' {
			dir = "./" + dir
		}
		next += "  " + hosts.CommandLine(runtime.GOOS, "cd", dir) + "\n"
	}
	next += "  go test ./...\n  go build\n  go tool mcpgen call greet name=Ada -- ./" + project.Program + "\n"
	if kind.App {
		next += "  go tool mcpgen call roll_dice count=3 -- ./" + project.Program + "\n"
	}
	if kind.HTTP {
		next += "  ./" + project.Program + " --http :8080 --no-auth\n"
	}
	_, err = fmt.Fprint(std.out, terminal.Safe(next))
	return err
}
