package directive

import (
	"fmt"
	"strings"
)

// Help returns the table of directives as text for a terminal.
func Help() string {
	var b strings.Builder
	b.WriteString(`A directive is a line of a doc comment: //mcp:NAME key=value flag ...
A value is a bare word or a Go-quoted string, a flag also takes =false,
and repeating the directive on the next line continues it.
`)
	for _, spec := range Specs {
		fmt.Fprintf(&b, "\n%s\n  %s\n", spec.syntax(), wrap("On "+spec.On+". "+spec.Doc, 2))
		if spec.OptionsOf != "" {
			fmt.Fprintf(&b, "    It takes every option of %s%s.\n", prefix, spec.OptionsOf)
			continue
		}
		for _, o := range spec.Options {
			fmt.Fprintf(&b, "    %-24s %s\n", o.syntax(), wrap(o.Doc, 29))
		}
	}
	return b.String()
}

// Markdown returns the table of directives as sections of the reference page.
func Markdown() string {
	var b strings.Builder
	for _, spec := range Specs {
		fmt.Fprintf(&b, "\n### `%s`\n\nOn %s. %s\n", spec.syntax(), spec.On, spec.Doc)
		if spec.OptionsOf != "" {
			fmt.Fprintf(&b, "\nIt takes every option of `%s%s`.\n", prefix, spec.OptionsOf)
			continue
		}
		if len(spec.Options) > 0 {
			b.WriteString("\n| Option | Meaning |\n|---|---|\n")
		}
		for _, o := range spec.Options {
			fmt.Fprintf(&b, "| `%s` | %s |\n", o.syntax(), o.Doc)
		}
	}
	return b.String()
}

func (s Spec) syntax() string { return strings.TrimSpace(prefix + s.Name + " " + s.Operand) }

func (o OptionSpec) syntax() string {
	switch {
	case o.Value == "":
		return o.Name
	case o.Bare:
		return o.Name + "[=" + o.Value + "]"
	}
	return o.Name + "=" + o.Value
}

// wrap breaks text that starts at the given column into lines of 80.
func wrap(text string, indent int) string {
	var b strings.Builder
	column := indent
	for i, word := range strings.Fields(text) {
		switch {
		case i == 0:
		case column+1+len(word) > 80:
			b.WriteString("\n" + strings.Repeat(" ", indent))
			column = indent
		default:
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += len(word)
	}
	return b.String()
}
