package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/gen"
)

func checkCommand() *command {
	return &command{
		name:    "check",
		summary: "Fail, with a diff, if generated code is stale",
		usage:   "[flags] [packages]",
		details: "It writes nothing, so it suits CI and commit hooks.",
		example: "mcpgen check ./...",
		setup: func(flags *pflag.FlagSet) runFunc {
			source := addSourceFlags(flags)
			return func(ctx context.Context, args []string, std streams) error {
				result, err := source.generate(ctx, args, std)
				if err != nil {
					return err
				}
				return reportStale(result, `run "go generate"`, std)
			}
		},
	}
}

// reportStale prints a diff of each stale file, and returns an error if there is any.
func reportStale(result *gen.Result, remedy string, std streams) (err error) {
	for _, file := range result.Files {
		if !file.Stale() {
			continue
		}
		name := filepath.ToSlash(relativePath(file.Path))
		if _, err := std.out.Write(diff.Diff("a/"+name, file.Old, "b/"+name, file.New)); err != nil {
			return err
		}
		fmt.Fprintf(std.err, "mcpgen: %s is stale; %s\n", name, remedy)
		err = exitStatus(1)
	}
	return err
}
