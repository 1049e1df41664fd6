package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
)

func uninstallCommand() *command {
	return &command{
		name:    "uninstall",
		summary: "Remove a server from a host's configuration",
		usage:   hostUsage,
		details: hostList() + `Name the server as for "mcpgen install". Only its entry is removed.
With --name and --force, it needs no command.`,
		example: `mcpgen uninstall claude-code
mcpgen uninstall cursor --user --name notes --force`,
		setup: func(flags *pflag.FlagSet) runFunc {
			e := addEditFlags(flags, "remove")
			return func(ctx context.Context, args []string, std streams) error {
				err := e.parse(ctx, "uninstall", args)
				if err != nil && (!errors.Is(err, errNoProgram) || e.Name == "") {
					return err
				}
				return safeError(e.uninstall(ctx, std))
			}
		},
	}
}

func (e *edit) uninstall(ctx context.Context, std streams) error {
	f, err := e.open(ctx)
	if err != nil {
		return err
	}
	found := e.host.Find(f, e.Name)
	if found == nil {
		text := fmt.Sprintf("%s has no server %q", f.Path, e.Name)
		if names := e.host.Names(f); names != nil {
			text += "; it has " + strings.Join(names, ", ")
		}
		if !e.user {
			text += "\n\tfor your own file, give --user"
		}
		return errors.New(text)
	}
	if !e.force && !e.owns(ctx, found) {
		return e.refuse(f, found, "give that server's command or URL, or --force to remove it")
	}
	if err := f.Remove(e.host.Key, e.Name); err != nil {
		return err
	}
	if err := e.save(ctx, f, std); err != nil || e.dryRun {
		return err
	}
	fmt.Fprintf(std.err, "Removed %s from %s.\n", e.Name, terminal.Line(f.Path))
	return nil
}
