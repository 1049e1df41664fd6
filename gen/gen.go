// Package gen is the generator behind the mcpgen command, for programs that
// want to run it themselves.
//
// [Generate] reads annotated packages and returns the code for each, along
// with whatever is wrong in them. Nothing on disk changes until [Result.Write].
package gen

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/analyze"
	"github.com/mcpgen/mcpgen/gen/internal/diag"
	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/emit"
	"github.com/mcpgen/mcpgen/gen/internal/load"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// Config says how to find and read packages. The zero value reads them as the
// go command would in the current directory.
type Config struct {
	// Dir is the directory that patterns are relative to.
	Dir string
	// Tags are build tags to read the source with.
	Tags []string
	// Env is the go command's environment; nil means this process's.
	Env []string
}

// A Diagnostic is a fault in the source, or a warning about it.
type Diagnostic struct {
	File         string // an absolute path, or "" if no file is at fault
	Line, Column int    // from 1, the column in bytes; 0 if unknown
	Warning      bool
	Message      string
	Source       string // the text of the line
	Remedy       string // what to do about it, or ""
	// Fixed is Source with this one fault corrected, or "" if the correction is
	// not certain. A misspelled option has one.
	Fixed string
}

// String formats d as "file:line:column: message", over the source line, a
// caret and the remedy.
func (d Diagnostic) String() string {
	return diag.Diagnostic{
		File: d.File, Line: d.Line, Column: d.Column, Warning: d.Warning,
		Message: d.Message, Source: d.Source, Remedy: d.Remedy,
	}.String()
}

// Generate returns the code for the packages that the patterns match, which
// are those of the go command; the default is ".".
//
// Faults in the source are in the result's Diagnostics. The error is for a
// run that could not be made at all, as outside a module, or that ctx ended.
// That is noticed between steps, such as the checking or writing of a package.
func Generate(ctx context.Context, config Config, patterns ...string) (*Result, error) {
	program, found, err := read(ctx, config, patterns)
	if err != nil {
		return nil, err
	}
	result := &Result{Diagnostics: exported(found.Diagnostics)}
	if found.Diagnostics.Failed() {
		return result, nil
	}
	for _, pkg := range program.Roots() {
		if found.Excluded[pkg] {
			continue
		}
		files, err := outputFiles(pkg.Dir, program.OldOutput(pkg), found.Outputs[pkg])
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		result.Files = append(result.Files, files...)
	}
	return result, nil
}

// outputFiles returns the files of one package, as they are and should be.
func outputFiles(dir string, old map[string][]byte, models map[string]*model.Package) (files []File, err error) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(models))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		file := File{Path: filepath.Join(dir, name), Old: old[name]}
		if m, wanted := models[name]; m != nil {
			if file.New, err = emit.File(m); err != nil {
				return nil, fmt.Errorf("generating %s: %w", file.Path, err)
			}
		} else if wanted {
			continue // it is another build's
		}
		files = append(files, file)
	}
	return files, nil
}

// read loads and analyses packages. Every command starts here, so all report
// the same faults.
func read(ctx context.Context, config Config, patterns []string) (*load.Program, *analyze.Result, error) {
	program, err := load.Packages(ctx, load.Config(config), patterns)
	if err != nil {
		return nil, nil, err
	}
	if program.Faults.Failed() {
		return program, &analyze.Result{Diagnostics: program.Faults}, nil
	}
	found := analyze.Program(program)
	found.Diagnostics.Add(program.Faults)
	return program, found, ctx.Err()
}

// DirectiveHelp describes every directive and option, as plain text.
func DirectiveHelp() string { return directive.Help() }

func exported(list *diag.List) []Diagnostic {
	var diagnostics []Diagnostic
	for _, d := range list.Sorted() {
		diagnostics = append(diagnostics, Diagnostic{
			File: d.File, Line: d.Line, Column: d.Column, Warning: d.Warning,
			Message: d.Message, Source: d.Source, Remedy: d.Remedy, Fixed: d.Fixed,
		})
	}
	return diagnostics
}

func hasFaults(diagnostics []Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return !d.Warning })
}
