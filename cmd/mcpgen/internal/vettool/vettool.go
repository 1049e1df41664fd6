// Package vettool answers "go vet -vettool", in the protocol that
// golang.org/x/tools/go/analysis/unitchecker describes.
//
// That package is not used, because under it go vet caches each result until the
// package or its dependencies compile differently. A comment in another package,
// an icon or a newly included package changes generated code without that, and
// stale output would pass. It also type-checks every dependency, which the
// generator has no use for, stops at output that no longer compiles, and never
// fixes a generated file.
package vettool

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/findings"
)

// Invoked reports whether args are those that go vet gives to its tool.
func Invoked(args []string) bool {
	if len(args) == 1 && (args[0] == "-V=full" || args[0] == "-flags") {
		return true
	}
	return len(args) > 1 && strings.HasPrefix(args[0], "-") && filepath.Base(args[len(args)-1]) == "vet.cfg"
}

// A unit is the go command's description of one package.
type unit struct {
	ID, Dir                   string
	GoFiles                   []string
	ImportPath                string
	ModulePath, ModuleVersion string
	VetxOnly                  bool   // it is only a dependency of what is vetted
	VetxOutput                string // the result is cached only if this file is written
	Stdout, FixArchive        string // the files to answer in
}

// options are the flags that go vet passes on.
type options struct {
	tags                      string
	warnings, json, fix, diff bool
}

// Run answers one request of go vet's. A finding is no error: go vet prints it,
// and sets the exit status.
func Run(ctx context.Context, args []string, stdout io.Writer) error {
	var o options
	flags := flag.NewFlagSet("mcpgen", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.tags, "tags", "", "build tags to read the source with")
	flags.BoolVar(&o.warnings, "mcpgen.warnings", true, "report warnings too")
	flags.BoolVar(&o.json, "json", false, "print findings and fixes as JSON")
	flags.BoolVar(&o.diff, "diff", false, "with -fix, print a diff and change nothing")
	switch args[0] {
	case "-V=full":
		return printVersion(stdout)
	case "-flags":
		return printFlags(stdout, flags)
	}
	flags.BoolVar(&o.fix, "fix", false, "") // go vet adds it unasked
	if err := flags.Parse(args); err != nil {
		return err
	}

	var u unit
	data, err := os.ReadFile(flags.Arg(0))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &u); err != nil {
		return fmt.Errorf("reading %s: %w", flags.Arg(0), err)
	}
	return u.vet(ctx, o)
}

func (u *unit) vet(ctx context.Context, o options) error {
	switch {
	case u.ModuleVersion != "" || u.ModulePath == "" && u.VetxOnly:
		// Another module's package, or a standard one, has no findings. That may be cached.
		return os.WriteFile(u.VetxOutput, nil, 0o666)
	case u.VetxOnly || u.isExternalTest():
		return nil
	}
	found, err := findings.InFolder(ctx, u.Dir, findings.SplitTags(o.tags))
	if err != nil {
		return err
	}
	if !o.warnings {
		found = findings.WithoutWarnings(found)
	}
	switch {
	case o.fix && o.diff:
		return os.WriteFile(u.Stdout, diffs(u.rewrites(found)), 0o666)
	case o.fix:
		return writeArchive(u.FixArchive, u.rewrites(found))
	}
	return u.writeJSON(found)
}

// isExternalTest reports whether u is a package such as store_test. Its files are
// checked with the package that they test.
func (u *unit) isExternalTest() bool {
	isSource := func(name string) bool { return !strings.HasSuffix(name, "_test.go") }
	return strings.HasSuffix(u.ImportPath, "_test") && !slices.ContainsFunc(u.GoFiles, isSource)
}

// printVersion identifies this build, for the go command's cache.
func printVersion(w io.Writer) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "mcpgen version devel buildID=%x\n", sha256.Sum256(program))
	return err
}

func printFlags(w io.Writer, flags *flag.FlagSet) error {
	type description struct {
		Name, Usage string
		Bool        bool
	}
	var list []description
	flags.VisitAll(func(f *flag.Flag) {
		_, isBool := f.Value.(interface{ IsBoolFlag() bool })
		list = append(list, description{f.Name, f.Usage, isBool})
	})
	return json.NewEncoder(w).Encode(list)
}
