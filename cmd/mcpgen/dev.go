package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/dev"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/install"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

func devCommand() *command {
	return &command{
		name:    "dev",
		summary: "Serve a package, and rebuild and swap it on each save",
		usage:   "[flags] [package] [-- ARG...]",
		details: `The default package is ".", and the words after -- are the server's arguments.
A host connects once, on standard input and output or with --http, and stays
connected. While the build is broken, calls return the diagnostics.
"mcpgen install HOST --dev" has a host run this command.`,
		example: "mcpgen dev --http :8080 -v\nmcpgen dev ./cmd/server -- --read-only",
		setup: func(flags *pflag.FlagSet) runFunc {
			d := &devFlags{flags: flags}
			flags.StringVar(&d.address, "http", "", "serve HTTP at `ADDR`, such as :8080 (loopback), instead of stdio")
			flags.StringSliceVar(&d.Tags, "tags", nil, "build with the tags in `LIST`, such as a,b")
			flags.BoolVarP(&d.verbose, "verbose", "v", false, "show the messages to and from clients")
			return func(ctx context.Context, args []string, std streams) error {
				if err := d.parse(args); err != nil {
					return err
				}
				return safeError(d.run(ctx, std))
			}
		},
	}
}

type devFlags struct {
	dev.Config
	flags   *pflag.FlagSet
	address string
	verbose bool
}

func (d *devFlags) parse(args []string) (err error) {
	if dash := d.flags.ArgsLenAtDash(); dash >= 0 {
		args, d.Args = args[:dash], args[dash:]
	}
	switch d.Package = append(args[:len(args):len(args)], ".")[0]; {
	case len(args) > 1:
		return usagef("dev takes one package; the server's arguments go after --")
	case strings.HasSuffix(d.Package, ".go"):
		return usagef(`%q is a file; name its package instead, as in "mcpgen dev ."`, d.Package)
	case d.flags.Changed("http") && d.address == "":
		return usagef("--http needs an address, such as :8080")
	case install.HasFlag(append([]string{d.Package}, d.Args...), "http"):
		return usagef("give --http before --: mcpgen does the listening, and reaches the server on its standard input")
	}
	// As in a server's own --http, no host means loopback.
	if port := strings.TrimPrefix(d.address, ":"); d.address != "" && strings.Trim(port, "0123456789") == "" {
		d.address = "127.0.0.1:" + port
	}
	d.Dir, err = os.Getwd()
	return err
}

func (d *devFlags) run(ctx context.Context, std streams) error {
	// A terminal or a host that goes away must not cut the clean-up short.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) {
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
		defer stop()
	}
	d.Log = terminal.New(std.in, std.err)

	err := dev.Run(ctx, d.Config, func(s *mcp.Server) error {
		if d.address != "" {
			return d.serveHTTP(ctx, s)
		}
		return d.serveStdio(ctx, s, std.in, std.out)
	})
	if ctx.Err() != nil {
		return nil // a signal is how this command ends
	}
	return err
}

func (d *devFlags) serveStdio(ctx context.Context, s *mcp.Server, in io.Reader, out io.Writer) error {
	if f, ok := in.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		fmt.Fprintln(d.Log, `mcpgen: waiting for a host on standard input. To connect one, give --http :8080, or see "mcpgen install HOST --dev".`)
	}
	if d.verbose {
		in, out = dev.ShowStdio(d.Log, in, out)
	}
	return s.Serve(ctx, in, out)
}

func (d *devFlags) serveHTTP(ctx context.Context, s *mcp.Server) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", d.address)
	if err != nil {
		return fmt.Errorf("--http: %w", err)
	}
	if addr, ok := listener.Addr().(*net.TCPAddr); ok && !addr.IP.IsLoopback() {
		fmt.Fprintf(d.Log, "mcpgen: warning: there is no authorization, so anyone who can reach %s can use this server, and see its source in diagnostics\n", addr)
	}
	fmt.Fprintf(d.Log, "mcpgen: listening on http://%s/mcp\n", listener.Addr())
	opts := &mcphttp.Options{}
	if d.verbose {
		opts.Use(dev.ShowHTTP(d.Log))
	}
	return mcphttp.Serve(ctx, listener, s, opts)
}
