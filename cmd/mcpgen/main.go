// Mcpgen turns annotated Go functions into an MCP server.
//
// Mark a function with a directive, and run mcpgen on its package:
//
//	package main
//
//	//go:generate go tool mcpgen
//
//	// Add returns the sum of two integers.
//	//
//	//mcp:tool readonly
//	func Add(a, b int) int { return a + b }
//
// It writes mcp_gen.go beside the source, with the schemas, decoders and
// encoders of the package's tools, resources and prompts, a RegisterMCP
// function that adds them to a server and, in a package main that has none,
// a main that serves them over standard input and output.
//
// Usage:
//
//	mcpgen [flags] [packages]
//	mcpgen COMMAND [flags] [arguments]
//
// Run "mcpgen help" for the commands, and "mcpgen help directives" for the
// annotations. The exit status is 0 on success, 1 for a fault in the input and
// 2 for wrong usage.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/vettool"
)

// A command is one of mcpgen's subcommands.
type command struct {
	name    string
	summary string // one line, with no final stop
	usage   string // what follows the name, such as "[flags] [packages]"
	details string // optional paragraphs for its help
	example string // one or more command lines
	// setup defines the flags, and returns the function that reads them.
	setup func(*pflag.FlagSet) runFunc
}

// A runFunc runs a command on the arguments that are not flags. A usageError
// gives exit status 2, an exitStatus its own, and any other error 1.
type runFunc func(ctx context.Context, args []string, std streams) error

// streams are a command's standard input, output and error.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

// A group is the commands under one heading of the help.
type group struct {
	heading  string
	commands []*command
}

// groups lists every command, in the order of the help.
func groups() []group {
	return []group{
		{"Write a server", []*command{initCommand(), generateCommand(), checkCommand(), vetCommand(), devCommand()}},
		{"Describe it", []*command{manifestCommand(), diffCommand(), docsCommand()}},
		{"Ship it", []*command{installCommand(), uninstallCommand(), configCommand(), packageCommand()}},
		{"Use any server", []*command{
			listCommand(), callCommand(), readCommand(), promptCommand(), chatCommand(),
			clientCommand(), serveCommand(), loginCommand(), logoutCommand(),
		}},
		{"Other", []*command{versionCommand(), helpCommand()}},
	}
}

func commands() []*command {
	var all []*command
	for _, g := range groups() {
		all = append(all, g.commands...)
	}
	return all
}

// A usageError is a mistake in the command line.
type usageError struct{ message string }

func (e *usageError) Error() string { return e.message }

func usagef(format string, args ...any) error {
	return &usageError{fmt.Sprintf(format, args...)}
}

// An exitStatus ends a command that has already said what is wrong.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first key press, a second one ends the process at once.
	context.AfterFunc(ctx, func() { time.AfterFunc(repeatWindow, stop) })
	os.Exit(dispatch(ctx, os.Args[1:], streams{os.Stdin, os.Stdout, os.Stderr}))
}

// dispatch runs the command that args name, and returns the exit status.
func dispatch(ctx context.Context, args []string, std streams) int {
	if vettool.Invoked(args) {
		if err := vettool.Run(ctx, args, std.out); err != nil {
			fmt.Fprintf(std.err, "mcpgen: %v\n", err)
			return 1
		}
		return 0
	}

	cmd := generateCommand()
	if len(args) > 0 {
		switch args[0] {
		case "-h", "-help", "--help":
			cmd, args = helpCommand(), nil
		case "--version":
			cmd, args = versionCommand(), args[1:]
		default:
			if named := findCommand(args[0]); named != nil {
				cmd, args = named, args[1:]
			}
		}
	}

	flags, run := cmd.flags()
	err := flags.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		cmd.printHelp(std.out)
		return 0
	case err != nil:
		err = &usageError{err.Error()}
	default:
		err = run(ctx, flags.Args(), std)
	}

	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintf(std.err, "mcpgen: %v\n", err)
	if _, ok := errors.AsType[*usageError](err); ok {
		fmt.Fprintf(std.err, "Run \"mcpgen help %s\" for usage.\n", cmd.name)
		return 2
	}
	return 1
}

func findCommand(name string) *command {
	for _, cmd := range commands() {
		if cmd.name == name {
			return cmd
		}
	}
	return nil
}

func (c *command) flags() (*pflag.FlagSet, runFunc) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	flags.SortFlags = false
	return flags, c.setup(flags)
}
