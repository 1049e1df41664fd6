package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/suggest"
)

func helpCommand() *command {
	return &command{
		name:    "help",
		summary: "Show help for a command, or the list of directives",
		usage:   "[COMMAND | directives]",
		example: "mcpgen help check\nmcpgen help directives",
		setup:   func(*pflag.FlagSet) runFunc { return runHelp },
	}
}

func runHelp(_ context.Context, args []string, std streams) error {
	switch {
	case len(args) == 0:
		return printOverview(std.out)
	case len(args) > 1:
		return usagef("help takes one topic, got %d", len(args))
	case args[0] == "directives":
		_, err := io.WriteString(std.out, gen.DirectiveHelp())
		return err
	}
	if cmd := findCommand(args[0]); cmd != nil {
		cmd.printHelp(std.out)
		return nil
	}
	if near := suggest.Nearest(args[0], append(commandNames(), "directives")); near != "" {
		return usagef("unknown help topic %q; did you mean %q?", args[0], near)
	}
	return usagef("unknown help topic %q", args[0])
}

func commandNames() []string {
	var names []string
	for _, cmd := range commands() {
		names = append(names, cmd.name)
	}
	return names
}

func printOverview(w io.Writer) error {
	table := tabwriter.NewWriter(w, 14, 0, 3, ' ', 0) // the least width lines the groups up
	fmt.Fprint(table, `mcpgen turns annotated Go functions into an MCP server.

Usage:
  mcpgen [flags] [packages]    the same as "mcpgen generate"
  mcpgen COMMAND [flags] [arguments]
`)
	for _, g := range groups() {
		fmt.Fprintf(table, "\n%s:\n", g.heading)
		for _, cmd := range g.commands {
			fmt.Fprintf(table, "  %s\t%s\n", cmd.name, cmd.summary)
		}
	}
	fmt.Fprint(table, `
Run "mcpgen help COMMAND" for a command's flags and an example,
and "mcpgen help directives" for the annotations.
`)
	return table.Flush()
}

func (c *command) printHelp(w io.Writer) {
	fmt.Fprintf(w, "%s.\n\nUsage:\n  %s\n", c.summary, strings.TrimSpace("mcpgen "+c.name+" "+c.usage))
	if c.details != "" {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(c.details))
	}
	if flags, _ := c.flags(); flags.HasFlags() {
		fmt.Fprint(w, "\nFlags:\n")
		printFlags(w, flags)
	}
	fmt.Fprintf(w, "\nExample:\n  %s\n", strings.ReplaceAll(strings.TrimSpace(c.example), "\n", "\n  "))
}

// printFlags lists flags as a generated server does. pflag's own list would put
// "[=true|false]" after each switch, and brackets around a default list.
func printFlags(w io.Writer, flags *pflag.FlagSet) {
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	flags.VisitAll(func(f *pflag.Flag) {
		name := "    --" + f.Name
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", --" + f.Name
		}
		value, usage := pflag.UnquoteUsage(f)
		if f.NoOptDefVal == "" {
			name += " " + value
		}
		if def := strings.Trim(f.DefValue, "[]"); !slices.Contains([]string{"", "false", "0", "0s"}, def) {
			usage += " (default: " + def + ")"
		}
		fmt.Fprintf(table, "  %s\t%s\n", name, usage)
	})
	_ = table.Flush()
}
