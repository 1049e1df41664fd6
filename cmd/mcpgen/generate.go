package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/suggest"

	// Generated code may import this. Importing it here puts it in the go.sum and
	// vendor folder of a module that has mcpgen as a tool, before the first run.
	_ "github.com/mcpgen/mcpgen/runtime/mcphttp"
)

func generateCommand() *command {
	return &command{
		name:    "generate",
		summary: "Write mcp_gen.go in each annotated package",
		usage:   "[flags] [packages]",
		details: `This is the default command, and "." the default package. Nothing is written
if the source has faults. The file is removed when a package's last directive goes.`,
		example: "mcpgen ./...",
		setup: func(flags *pflag.FlagSet) runFunc {
			source := addSourceFlags(flags)
			return func(ctx context.Context, args []string, std streams) error {
				if err := mistypedCommand(ctx, args); err != nil {
					return err
				}
				result, err := source.generate(ctx, args, std)
				if err != nil {
					return err
				}
				return result.Write()
			}
		},
	}
}

// mistypedCommand catches a bare word that is not a package, which the go
// command would report as missing from the standard library.
func mistypedCommand(ctx context.Context, args []string) error {
	if len(args) == 0 || strings.ContainsAny(args[0], `./\`) {
		return nil
	}
	word := args[0]
	if exec.CommandContext(ctx, "go", "list", "-find", "--", word).Run() == nil || ctx.Err() != nil {
		return interrupted(ctx)
	}
	info, err := os.Stat(word)
	switch near := suggest.Nearest(word, commandNames()); {
	case near == word:
		return usagef("the command goes first, as in \"mcpgen %s [flags]\"", word)
	case err == nil && info.IsDir():
		return usagef("%q is not a command or an import path; for the folder, write %q", word, "./"+word)
	case near != "":
		return usagef("unknown command %q; did you mean %q?", word, near)
	}
	return usagef("%q is not a command or a package; \"mcpgen help\" lists the commands", word)
}

// sourceFlags are the flags of every command that reads annotated packages.
type sourceFlags struct {
	config        gen.Config
	failOnWarning bool
}

func addSourceFlags(flags *pflag.FlagSet) *sourceFlags {
	s := new(sourceFlags)
	addTagsFlag(flags, &s.config)
	flags.BoolVar(&s.failOnWarning, "fail-on-warning", false, "treat warnings as faults")
	return s
}

func addTagsFlag(flags *pflag.FlagSet, config *gen.Config) {
	flags.StringSliceVar(&config.Tags, "tags", nil, "read the source with the build tags in `LIST`, such as a,b")
}

// deferCollection spares a run most of its garbage collections, which are a
// quarter of its time while the heap is small. The collector counts these bytes as
// live, but they are never touched, and so take no memory. A higher GOGC would
// instead multiply the heap of a large run.
var deferCollection = sync.OnceValue(func() []byte { return make([]byte, 48<<20) })

// generate runs the generator, without writing, and reports what it found.
func (s *sourceFlags) generate(ctx context.Context, patterns []string, std streams) (*gen.Result, error) {
	deferCollection()
	result, err := untilInterrupted(ctx, func() (*gen.Result, error) { return gen.Generate(ctx, s.config, patterns...) })
	if err != nil {
		return nil, err
	}
	return result, cmp.Or(s.report(result.Diagnostics, std), interrupted(ctx))
}

// report prints diagnostics, and returns an error if they fail the run.
func (s *sourceFlags) report(diagnostics []gen.Diagnostic, std streams) error {
	var err error
	for _, d := range diagnostics {
		d.File = relativePath(d.File)
		fmt.Fprintln(std.err, d)
		if !d.Warning || s.failOnWarning {
			err = exitStatus(1)
		}
	}
	return err
}

// relativePath shortens a path that is under the working directory.
func relativePath(path string) string {
	if wd, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(wd, path); err == nil && filepath.IsLocal(rel) {
			return rel
		}
	}
	return path
}
