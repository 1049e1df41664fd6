package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/gateway"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpauth"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpmain"
)

func serveCommand() *command {
	return &command{
		name:    "serve",
		summary: "Offer any MCP servers as one, on standard input and output or over HTTP",
		usage:   serversUsage,
		details: `With several servers, tools and prompts are named SERVER_name, and each server is a
toolset. One that fails costs only its own features, and is connected to again.

A server with a URL gets the token that "mcpgen login" stored, and never a caller's.
To let others reach --http, give --auth-issuer and --auth-resource, or set
` + gateway.TokenVariable + ` to a token that they must send, or give --no-auth.`,
		example: `mcpgen serve --http :8080 -- go run .
mcpgen serve --url https://example.com/mcp --read-only
mcpgen serve --config mcp.json --exclude-tools '*_delete_*'`,
		setup: func(flags *pflag.FlagSet) runFunc {
			f := &serveFlags{set: flags, servers: servers.Flags{Version: buildVersion()}}
			f.servers.Register(flags)
			flags.Lookup("server").Usage = "offer only the server called `NAME` in that file (repeatable)"
			flags.Lookup("protocol").Usage = "speak only `REVISION` to the servers, such as 2025-06-18"
			flags.Lookup("root").Usage = "offer the servers the folder `DIR` as a root, in place of callers' (repeatable)"
			flags.Lookup("timeout").Usage = "give up an attempt to connect after `DURATION` (default: 1m)"
			flags.Lookup("verbose").Usage = "show the servers' log messages that are for no caller"
			f.builtIn.register(flags)
			return f.run
		},
	}
}

type serveFlags struct {
	set     *pflag.FlagSet
	servers servers.Flags
	builtIn builtInFlags
}

// run returns only if it cannot start. Otherwise the process is a server like any
// generated one, and ends as they do.
func (f *serveFlags) run(ctx context.Context, args []string, std streams) error {
	own, specs, err := f.servers.Resolve(args, f.set.ArgsLenAtDash())
	switch {
	case errors.Is(err, servers.ErrUsage):
		return usagef("%v", err)
	case err != nil:
		return explain(err)
	case len(own) > 0:
		return usagef("unexpected argument %q; a server's command goes after --", own[0])
	}
	if f.builtIn.value("http") == "" {
		std.in = strings.NewReader("") // it is the host's
	}
	g, err := gateway.New(ctx, specs, &f.servers, terminal.New(std.in, std.err))
	if err != nil {
		return explain(err)
	}

	s := mcp.NewServer(mcp.Options{Name: "mcpgen", Version: buildVersion()})
	var opts mcphttp.Options
	authorize := mcpauth.Setup(&opts)
	mcpmain.OnExit(g.Close)
	stopInOrderOnHangUp()
	restoreArgs := f.builtIn.handOver()
	mcphttp.Main(s, &opts, restoreArgs, authorize, func() error { return explain(g.Open(mcpmain.Context(), s)) })
	return nil
}

// stopInOrderOnHangUp keeps a terminal or a host that goes away from ending the process
// on the spot. The upstreams are in process groups of their own, and would be left running.
func stopInOrderOnHangUp() {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if signal.Ignored(syscall.SIGHUP) {
		return // as under nohup
	}
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	go func() {
		<-hangUps
		if self, err := os.FindProcess(os.Getpid()); err == nil {
			_ = self.Signal(syscall.SIGTERM)
		}
	}()
}
