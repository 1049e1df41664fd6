// Package diag collects positioned messages about a user's source.
package diag

import (
	"cmp"
	"fmt"
	"go/token"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/suggest"
)

// A Diagnostic is one fault or warning.
type Diagnostic struct {
	File         string
	Line, Column int
	Warning      bool
	Message      string
	Source       string
	Remedy       string
	Fixed        string // Source as it should be, or ""

	wrong, right string // see Replace
}

// Hint sets what the user should do.
func (d *Diagnostic) Hint(format string, args ...any) *Diagnostic {
	d.Remedy = fmt.Sprintf(format, args...)
	return d
}

// Suggest makes the remedy the known name nearest to name or, if none is near,
// a list of them after the given words.
func (d *Diagnostic) Suggest(name, intro string, known []string) *Diagnostic {
	const most = 24
	switch near := suggest.Nearest(name, known); {
	case near != "":
		return d.Hint("did you mean %q?", near)
	case len(known) > most:
		return d.Hint("%s %s and %d more", intro, strings.Join(known[:most], ", "), len(known)-most)
	case len(known) > 0:
		return d.Hint("%s %s", intro, strings.Join(known, ", "))
	}
	return d
}

// A List collects the diagnostics of one run.
type List struct {
	Fset  *token.FileSet
	items []*Diagnostic
}

// Errorf adds a fault.
func (l *List) Errorf(pos token.Pos, format string, args ...any) *Diagnostic {
	return l.At(l.Fset.PositionFor(pos, false), fmt.Sprintf(format, args...))
}

// Warnf adds a warning.
func (l *List) Warnf(pos token.Pos, format string, args ...any) *Diagnostic {
	d := l.Errorf(pos, format, args...)
	d.Warning = true
	return d
}

// At adds a fault at a position that is not in the file set.
func (l *List) At(pos token.Position, message string) *Diagnostic {
	d := &Diagnostic{File: pos.Filename, Line: pos.Line, Column: pos.Column, Message: message}
	l.items = append(l.items, d)
	return d
}

// Add adds the diagnostics of another list.
func (l *List) Add(other *List) { l.items = append(l.items, other.items...) }

// Failed reports whether there is anything worse than a warning so far.
func (l *List) Failed() bool {
	return slices.ContainsFunc(l.items, func(d *Diagnostic) bool { return !d.Warning })
}

// Sorted returns the diagnostics in source order, without repeats, and each
// with its source line.
func (l *List) Sorted() []Diagnostic {
	var sorted []Diagnostic
	seen := map[Diagnostic]bool{}
	for _, d := range l.items {
		if !seen[*d] {
			seen[*d] = true
			sorted = append(sorted, *d)
		}
	}
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
	})

	var lines []string
	for i := range sorted {
		d := &sorted[i]
		if i == 0 || d.File != sorted[i-1].File {
			src, _ := os.ReadFile(d.File) // without it, the message stands alone
			lines = strings.Split(string(src), "\n")
		}
		if d.Line < 1 || d.Line > len(lines) {
			continue
		}
		line, hasMark := strings.CutPrefix(lines[d.Line-1], byteOrderMark)
		if hasMark {
			d.Column = max(d.Column-len(byteOrderMark), 1)
		}
		d.Source = strings.TrimRight(line, "\r")
		d.Fixed = d.fixedSource()
	}
	return sorted
}

const byteOrderMark = "\uFEFF"

// String formats d as file:line:column, which editors link, over the source
// line and the remedy.
func (d Diagnostic) String() string {
	var b strings.Builder
	switch {
	case d.Line > 0:
		fmt.Fprintf(&b, "%s:%d:%d: ", d.File, d.Line, max(d.Column, 1))
	case d.File != "":
		b.WriteString(d.File + ": ")
	}
	if d.Warning {
		b.WriteString("warning: ")
	}
	b.WriteString(d.Message)
	if line := strings.TrimLeft(d.Source, " \t"); line != "" {
		column := min(max(d.Column-1-(len(d.Source)-len(line)), 0), len(line))
		before, after := excerpt(line, column)
		fmt.Fprintf(&b, "\n\t%s%s\n\t%s^", before, after, strings.Repeat(" ", len([]rune(before))))
	}
	if d.Remedy != "" {
		b.WriteString("\n\t" + strings.ReplaceAll(d.Remedy, "\n", "\n\t"))
	}
	return b.String()
}

// excerpt returns what is shown on each side of a column. A long line is cut,
// as it may have many faults.
func excerpt(line string, column int) (before, after string) {
	const reach = 200 // bytes
	before, after = line[:column], line[column:]
	if len(before) > reach {
		before = "…" + strings.ToValidUTF8(before[len(before)-reach:], "")
	}
	if len(after) > reach {
		after = strings.ToValidUTF8(after[:reach], "") + "…"
	}
	return printable(before), printable(after)
}

// printable keeps a source line from moving a terminal's cursor.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if !strconv.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}
