package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/atomicfile"
	"github.com/mcpgen/mcpgen/internal/findings"
)

func vetCommand() *command {
	return &command{
		name:    "vet",
		summary: "Report faults, warnings and stale generated code, or fix them",
		usage:   "[flags] [packages]",
		details: `As with go vet, any finding gives exit status 1. --fix corrects misspelled
directives, options and tags, and then generates the code.

mcpgen is also a tool for go vet, which adds -json and -fix -diff.`,
		example: "mcpgen vet ./...\nmcpgen vet --fix ./...\ngo vet -vettool=\"$(go tool -n mcpgen)\" ./...",
		setup: func(flags *pflag.FlagSet) runFunc {
			var v vetter
			addTagsFlag(flags, &v.config)
			flags.BoolVar(&v.fix, "fix", false, "apply the suggested fixes, and report what is left")
			flags.BoolVar(&v.warnings, "warnings", true, "report warnings too, unless given as --warnings=false")
			return v.run
		},
	}
}

type vetter struct {
	config        gen.Config
	fix, warnings bool
}

func (v *vetter) run(ctx context.Context, patterns []string, std streams) error {
	found, err := v.find(ctx, patterns)
	if err == nil && v.fix {
		found, err = v.fixAll(ctx, patterns, found, std.err)
	}
	if err != nil || len(found) == 0 {
		return err
	}
	for _, f := range found {
		f.File = relativePath(f.File)
		fmt.Fprintln(std.err, f)
	}
	return exitStatus(1)
}

func (v *vetter) find(ctx context.Context, patterns []string) ([]findings.Finding, error) {
	found, err := untilInterrupted(ctx, func() ([]findings.Finding, error) { return findings.Find(ctx, v.config, patterns...) })
	if !v.warnings {
		found = findings.WithoutWarnings(found)
	}
	return found, err
}

// fixAll corrects the source, then writes the output, and returns what is left.
func (v *vetter) fixAll(ctx context.Context, patterns []string, found []findings.Finding, log io.Writer) ([]findings.Finding, error) {
	isOutput := func(f findings.Finding) bool { return f.Output != nil }
	// One fault can hide others, as a misspelled directive hides its options.
	const maxRounds = 10
	for range maxRounds {
		rewrites := findings.Rewrites(slices.DeleteFunc(slices.Clone(found), isOutput))
		if len(rewrites) == 0 {
			break
		}
		for _, r := range rewrites {
			if err := atomicfile.Write(r.Path, r.New); err != nil {
				return nil, err
			}
		}
		for _, f := range found {
			if f.Fixed != "" {
				fmt.Fprintf(log, "%s:%d:%d: fixed: %s\n", relativePath(f.File), f.Line, f.Column, terminal.Line(f.Message))
			}
		}
		var err error
		if found, err = v.find(ctx, patterns); err != nil {
			if ctx.Err() != nil {
				err = context.Cause(ctx) // without the claim that nothing was written
			}
			return nil, err
		}
	}

	for _, f := range found {
		if !isOutput(f) {
			continue
		}
		if err := (&gen.Result{Files: []gen.File{*f.Output}}).Write(); err != nil {
			return nil, err
		}
		done := "generated"
		if f.Output.New == nil {
			done = "removed"
		}
		fmt.Fprintf(log, "%s: %s\n", relativePath(f.Output.Path), done)
	}
	return slices.DeleteFunc(found, isOutput), nil
}
