package findings

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/mcpgen/mcpgen/gen"
)

// stale describes a generated file that needs to change.
func stale(file gen.File, tags []string) Finding {
	command := "go tool mcpgen ./..."
	if len(tags) > 0 {
		command = "go tool mcpgen --tags " + strings.Join(tags, ",") + " ./..."
	}
	name, at := filepath.Base(file.Path), packageClause(file.Path)
	d := gen.Diagnostic{File: at.Filename, Line: at.Line, Column: at.Column, Remedy: fmt.Sprintf(`run "go generate", or %q`, command)}
	switch {
	case file.Old == nil:
		d.Message = name + " is missing"
	case file.New == nil:
		d.Message, d.Remedy = name+" is left over, as the source no longer needs it", "remove it"
	default:
		d.Message = name + " is stale"
		d.Remedy += firstChanges(file)
	}
	return Finding{Diagnostic: d, Output: &file}
}

// packageClause returns where to report a generated file. Linters hide findings
// in generated code, so that is a file beside it, with a directive if possible.
func packageClause(output string) token.Position {
	best := token.Position{Filename: output, Line: 1, Column: 1}
	paths, _ := goFiles(filepath.Dir(output)) // the generator has just read them
	for _, path := range paths {
		src, _ := os.ReadFile(path)
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, src, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil || ast.IsGenerated(file) || strings.HasSuffix(path, "_test.go") {
			continue
		}
		at := fset.PositionFor(file.Package, false)
		if bytes.Contains(src, []byte("//mcp:")) {
			return at
		}
		if best.Filename == output {
			best = at
		}
	}
	return best
}

// firstChanges returns the first lines that a file would lose and gain.
func firstChanges(file gen.File) string {
	const most, longest = 6, 120 // lines, and characters in each
	_, hunks, _ := strings.Cut(string(diff.Diff("old", file.Old, "new", file.New)), "\n@@")
	var b strings.Builder
	changed := 0
	for line := range strings.Lines(hunks) {
		if line[0] != '-' && line[0] != '+' || strings.TrimSpace(line[1:]) == "" {
			continue
		}
		if changed++; changed > most {
			continue
		}
		text := []rune(strings.Join(strings.FieldsFunc(line[1:], isBlank), " "))
		if len(text) > longest {
			text = append(text[:longest], '…')
		}
		fmt.Fprintf(&b, "\n%c %s", line[0], string(text))
	}
	if changed > most {
		fmt.Fprintf(&b, "\nand %d more; \"mcpgen check\" shows them all", changed-most)
	}
	return b.String()
}

// isBlank also holds for a character that could command a terminal.
func isBlank(r rune) bool { return r == ' ' || !strconv.IsGraphic(r) }
