package show

import (
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/arguments"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Tool prints one tool in full: its hints, its whole description, and the fields
// of its arguments and of its result.
func (p *Printer) Tool(t mcp.Tool) error {
	var b strings.Builder
	b.WriteString(terminal.Line(t.Name))
	if t.Title != "" {
		b.WriteString(": " + terminal.Line(t.Title))
	}
	if hints := append(hintWords(t.Hints), appWords(t.Meta)...); hints != nil {
		fmt.Fprintf(&b, " (%s)", strings.Join(hints, ", "))
	}
	b.WriteString("\n")
	if text := strings.TrimSpace(t.Description); text != "" {
		fmt.Fprintf(&b, "\n%s\n", strings.ReplaceAll(text, "\r\n", "\n"))
	}
	columns := terminal.Columns(p.Out)
	if !fieldTable(&b, "Arguments", t.InputSchema, columns) {
		b.WriteString("\nIt names no arguments.\n")
	}
	fieldTable(&b, "Result", t.OutputSchema, columns)
	return p.Text(b.String())
}

// hintWords has only what the server states, and not what hosts assume.
func hintWords(h mcp.ToolHints) (words []string) {
	either := func(hint *bool, yes, no string) {
		if hint != nil && *hint {
			words = append(words, yes)
		} else if hint != nil {
			words = append(words, no)
		}
	}
	if h.ReadOnly {
		words = append(words, "read-only")
	} else {
		either(h.Destructive, "destructive", "not destructive")
	}
	if h.Idempotent {
		words = append(words, "idempotent")
	}
	either(h.OpenWorld, "open world", "closed world")
	return words
}

// appWords has what a tool's _meta says to a host with Apps.
func appWords(meta mcpjson.Raw) (words []string) {
	if uri, _ := meta.Get("ui").Get("resourceUri").Text(); uri != "" {
		words = append(words, "shown in "+terminal.Line(uri))
	}
	if !appui.ForModel(meta) {
		words = append(words, "for views alone")
	}
	return words
}

// fieldTable reports whether the schema has any fields.
func fieldTable(b *strings.Builder, title string, schema mcpjson.Raw, columns int) bool {
	fields, complete := arguments.Fields(schema)
	rows := make([]row, len(fields))
	for i, f := range fields {
		facts := strings.Split(strings.Join(f.Facts, ", "), " ")
		rows[i] = row{name: f.Path, about: f.Description, usage: facts}
	}
	table(b, title, rows, columns)
	if !complete {
		b.WriteString("  There is more; --json has the whole schema.\n")
	}
	return len(rows) > 0
}
