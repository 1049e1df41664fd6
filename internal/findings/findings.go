// Package findings puts the generator's diagnostics and its stale output in one
// list, with their fixes. The analyzer, "mcpgen vet", "go vet -vettool" and
// gentest all report that list.
package findings

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen"
)

// A Finding is a fault, a warning, or a stale file.
type Finding struct {
	gen.Diagnostic
	// Output is the stale file, or nil for a finding about the source.
	Output *gen.File
}

// Find runs the generator, and writes nothing. Source that has a fault gives no
// output to compare, so then no file is stale.
func Find(ctx context.Context, config gen.Config, patterns ...string) ([]Finding, error) {
	result, err := gen.Generate(ctx, config, patterns...)
	if err != nil {
		return nil, err
	}
	var found []Finding
	for _, d := range result.Diagnostics {
		found = append(found, Finding{Diagnostic: d})
	}
	for _, file := range result.Files {
		if file.Stale() {
			found = append(found, stale(file))
		}
	}
	return found, nil
}

// mentionsMCP matches every directive, each misspelling of one that the generator
// reports, and the header of its output.
var mentionsMCP = regexp.MustCompile(`(?i)\b(mcp|mpc)`)

// InFolder is [Find] for drivers that visit each package in turn. It does not run
// the go command for one that cannot concern the generator.
func InFolder(ctx context.Context, dir string, tags []string) ([]Finding, error) {
	paths, err := goFiles(dir)
	if err != nil {
		return nil, err
	}
	concerned := slices.ContainsFunc(paths, func(path string) bool {
		src, _ := os.ReadFile(path) // the driver reports a file that cannot be read
		return mentionsMCP.Match(src)
	})
	if !concerned {
		return nil, nil
	}
	return Find(ctx, gen.Config{Dir: dir, Tags: tags}, ".")
}

// goFiles returns the paths of the Go files in a folder that the go command sees.
func goFiles(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); filepath.Ext(name) == ".go" && !strings.ContainsAny(name[:1], "._") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

// SplitTags reads the value of the go command's -tags flag.
func SplitTags(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// WithoutWarnings removes the warnings from found.
func WithoutWarnings(found []Finding) []Finding {
	return slices.DeleteFunc(found, func(f Finding) bool { return f.Warning })
}

// Category returns "stale", "warning" or "fault".
func (f Finding) Category() string {
	switch {
	case f.Output != nil:
		return "stale"
	case f.Warning:
		return "warning"
	}
	return "fault"
}

// Text returns the message and the remedy, for a driver that shows the position itself.
func (f Finding) Text() string {
	text := f.Message
	if f.Warning {
		text = "warning: " + text
	}
	if f.Remedy != "" {
		text += "; " + strings.ReplaceAll(f.Remedy, "\n", "\n\t")
	}
	return text
}
