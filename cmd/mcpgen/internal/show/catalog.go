package show

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/arguments"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
)

// A Catalog is what a server offers. A nil list was not asked for.
type Catalog struct {
	Server    mcpclient.ServerInfo `json:"server"`
	Tools     []mcp.Tool           `json:"tools,omitzero"`
	Resources []mcp.Resource       `json:"resources,omitzero"`
	Templates []Template           `json:"resourceTemplates,omitzero"`
	Prompts   []mcp.Prompt         `json:"prompts,omitzero"`
	Skills    []*skillclient.Skill `json:"skills,omitzero"`
}

// A Template is a resource template, whose URI has another key in JSON.
type Template struct {
	URITemplate string `json:"uriTemplate"`
	mcp.Resource
	URI struct{} `json:"uri,omitzero"` // hides the resource's
}

// A row is a feature: its name, a line about it, and the words of its usage.
type row struct {
	name, about string
	usage       []string
}

// Catalog prints a table for each kind of feature. The files of its skills are not
// repeated as resources.
func (p *Printer) Catalog(c *Catalog) error {
	var tools, resources, templates, prompts, skills []row
	for _, t := range c.Tools {
		var marks []string
		if t.Hints.ReadOnly {
			marks = append(marks, "read-only")
		} else if t.Hints.Destructive != nil && *t.Hints.Destructive {
			marks = append(marks, "destructive")
		}
		mark := strings.Join(append(marks, appWords(t.Meta)...), ", ")
		tools = append(tools, row{t.Name, about(mark, t.Description, t.Title), arguments.Usage(t.InputSchema)})
	}
	inSkill := map[string]bool{}
	for _, s := range c.Skills {
		mark := "made on demand"
		if len(s.Files) == 1 {
			mark = "1 file"
		} else if s.Files != nil {
			mark = fmt.Sprint(len(s.Files), " files")
		}
		skills = append(skills, row{name: s.URI, about: about(mark, s.Description)})
		for _, file := range s.Files {
			inSkill[file.URI] = true
		}
	}
	for _, r := range c.Resources {
		if !inSkill[r.URI] {
			resources = append(resources, row{name: r.URI, about: about(r.MIMEType, r.Description, r.Title, r.Name)})
		}
	}
	for _, t := range c.Templates {
		templates = append(templates, row{name: t.URITemplate, about: about(t.MIMEType, t.Description, t.Title, t.Name)})
	}
	for _, prompt := range c.Prompts {
		r := row{name: prompt.Name, about: about("", prompt.Description, prompt.Title)}
		for _, a := range prompt.Arguments {
			word := a.Name + "=string"
			if !a.Required {
				word = "[" + word + "]"
			}
			r.usage = append(r.usage, word)
		}
		prompts = append(prompts, r)
	}

	var b strings.Builder
	name := cmp.Or(terminal.Line(c.Server.Name+" "+c.Server.Version), "unnamed server")
	fmt.Fprintf(&b, "%s (protocol %s)\n", name, c.Server.Protocol)
	columns := terminal.Columns(p.Out)
	table(&b, "Tools", tools, columns)
	table(&b, "Resources", resources, columns)
	table(&b, "Resource templates", templates, columns)
	table(&b, "Prompts", prompts, columns)
	table(&b, "Skills", skills, columns)
	if len(tools)+len(resources)+len(templates)+len(prompts)+len(skills) == 0 {
		b.WriteString("\nNothing to list.\n")
	}
	return p.Text(b.String())
}

// about returns the first paragraph of the first text there is, and a mark.
func about(mark string, texts ...string) string {
	text := strings.ReplaceAll(strings.TrimSpace(cmp.Or(texts...)), "\r\n", "\n")
	text, _, _ = strings.Cut(text, "\n\n")
	if mark != "" {
		text += " (" + mark + ")"
	}
	return text
}

// table aligns rows, and wraps them to a number of columns unless that is 0.
func table(b *strings.Builder, title string, rows []row, columns int) {
	if len(rows) == 0 {
		return
	}
	const widestName = 40 // a longer one gets a line to itself
	nameWidth := 0
	for i := range rows {
		rows[i].name = terminal.Line(rows[i].name)
		if w := terminal.Width(rows[i].name); w <= widestName {
			nameWidth = max(nameWidth, w)
		}
	}
	room := 0
	if columns > 0 {
		room = max(columns-nameWidth-5, 30)
	}
	fmt.Fprintf(b, "\n%s\n", title)
	for _, r := range rows {
		name := r.name
		lines := append(wrap(strings.Fields(r.about), room), wrap(r.usage, room)...)
		if len(lines) == 0 || terminal.Width(name) > nameWidth {
			fmt.Fprintf(b, "  %s\n", name)
			name = ""
		}
		for _, line := range lines {
			fmt.Fprintf(b, "  %s%*s  %s\n", name, nameWidth-terminal.Width(name), "", line)
			name = ""
		}
	}
}

func wrap(words []string, room int) (lines []string) {
	var line []string
	used := 0
	for _, word := range words {
		word = terminal.Line(word)
		w := terminal.Width(word)
		if room > 0 && len(line) > 0 && used+w > room {
			lines, line, used = append(lines, strings.Join(line, " ")), nil, 0
		}
		line, used = append(line, word), used+w+1
	}
	if len(line) > 0 {
		lines = append(lines, strings.Join(line, " "))
	}
	return lines
}
