package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

func logoutCommand() *command {
	return &command{
		name:    "logout",
		summary: "Revoke and delete the tokens for an MCP server",
		usage:   remoteUsage,
		details: "The tokens are deleted even if the provider cannot be told; a warning then says so.",
		example: "mcpgen logout --url https://example.com/mcp",
		setup: func(flags *pflag.FlagSet) runFunc {
			f := new(servers.Flags)
			f.RegisterOnly(flags, "url", "config", "server")
			return func(ctx context.Context, args []string, std streams) error { return logout(ctx, f, args, std) }
		},
	}
}

func logout(ctx context.Context, f *servers.Flags, args []string, std streams) error {
	t := terminal.New(std.in, std.err)
	spec, err := remote(ctx, f, args, t)
	if err != nil {
		return err
	}
	name := terminal.Line(spec.Name)
	switch err := f.SignIn(spec, t).SignOut(ctx); {
	case errors.Is(err, mcpoauth.ErrNotSignedIn):
		fmt.Fprintf(std.out, "You are not signed in to %s.\n", name)
		return nil
	case errors.Is(err, mcpoauth.ErrNotRevoked):
		t.Notef("warning: %v", err)
	case err != nil:
		return explain(err)
	}
	fmt.Fprintf(std.out, "Signed out of %s.\n", name)
	return nil
}
