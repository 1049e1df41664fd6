package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/show"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/signin"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/internal/pausable"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	serverUsage  = "(--url URL | --config FILE | -- COMMAND...)"
	serversUsage = "[flags] [--url URL] [--config FILE] [-- COMMAND...]"
)

// A visit is what list, call, read and prompt share: each connects to one
// server, does one thing, and leaves.
type visit struct {
	flags   *pflag.FlagSet
	servers servers.Flags
	json    bool
	// argFiles are the KEY=FILE words of --arg-file.
	argFiles []string

	spec    servers.Spec
	term    *terminal.Terminal
	printer show.Printer
	client  *mcpclient.Client
}

func newVisit(flags *pflag.FlagSet) *visit {
	v := &visit{flags: flags, servers: servers.Flags{Version: buildVersion()}}
	v.servers.Register(flags)
	flags.BoolVar(&v.json, "json", false, "print the result as JSON")
	return v
}

// newContentVisit is for a command whose result may hold binary content.
func newContentVisit(flags *pflag.FlagSet) *visit {
	v := newVisit(flags)
	flags.StringVar(&v.printer.Dir, "save-dir", "", "save binary content in `DIR` (default: the current folder)")
	return v
}

// command returns the function that finds the server, passes the command's own
// arguments to run, and reports its error with a server's text made safe.
func (v *visit) command(run runFunc) runFunc {
	return func(ctx context.Context, args []string, std streams) error {
		own, specs, err := v.servers.Resolve(args, v.flags.ArgsLenAtDash())
		if errors.Is(err, servers.ErrUsage) {
			return usagef("%v", err)
		} else if err != nil {
			return errors.New(terminal.Safe(err.Error()))
		}
		if len(specs) > 1 {
			names := make([]string, len(specs))
			for i, spec := range specs {
				names[i] = terminal.Line(spec.Name)
			}
			return usagef("choose one server of %s: give --server NAME, and only one of --url, --config and --", strings.Join(names, ", "))
		}
		v.spec, v.term, v.printer.Out = specs[0], terminal.New(std.in, std.err), std.out

		limited := ctx
		if timeout := v.servers.Timeout; timeout > 0 {
			var cancel context.CancelFunc
			limited, cancel = pausable.WithTimeout(ctx, timeout, timeoutError(timeout.String()))
			defer cancel()
		}
		err = run(limited, own, std)
		v.term.ClearProgress()
		if v.client != nil {
			if closeErr := v.client.Close(); closeErr != nil && err == nil {
				v.term.Notef("warning: %v", closeErr)
			}
		}
		if err != nil && ctx.Err() != nil {
			return errors.New("interrupted")
		}
		return explain(err)
	}
}

// A timeoutError is a deadline's cause, in the words of the command line.
type timeoutError string

func (e timeoutError) Error() string { return "--timeout " + string(e) + " ran out" }
func (e timeoutError) Unwrap() error { return context.DeadlineExceeded }

// explain words an error for the user.
func explain(err error) error {
	if _, ok := errors.AsType[exitStatus](err); ok || err == nil {
		return err
	}
	text := terminal.Safe(err.Error())
	if _, ok := errors.AsType[*usageError](err); ok {
		return usagef("%s", text)
	}
	_, endsInCommand := errors.AsType[*signin.Error](err)
	if e, ok := errors.AsType[*mcp.Error](err); ok && e.Code != 0 && !endsInCommand {
		text += fmt.Sprintf(" (error %d)", e.Code)
	}
	return errors.New(text)
}

func (v *visit) connect(ctx context.Context) (err error) {
	v.client, err = v.servers.Connect(ctx, v.spec, v.term)
	return err
}

func (v *visit) options() *mcpclient.CallOptions {
	return &mcpclient.CallOptions{Progress: v.term.Progress}
}

// printRaw makes a request, and prints its result as the server wrote it.
func (v *visit) printRaw(ctx context.Context, method string, params map[string]any) (mcpjson.Raw, error) {
	result, err := v.client.Do(ctx, method, params, v.options())
	if err != nil {
		return nil, err
	}
	v.term.ClearProgress()
	return result, v.printer.JSON(result)
}
