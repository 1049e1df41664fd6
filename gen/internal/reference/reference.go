// Package reference writes a server's manifest as Markdown.
package reference

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/templates"
)

// A page is the template's data. Its strings are Markdown.
type page struct {
	Title, Instructions       string
	Tokens                    int
	Tools, Resources, Prompts []section
	Apps, Skills              []section
	Settings                  []settingRow
}

type section struct {
	Name, Title, Summary, Description, Facts string
	Tokens                                   int
	Arguments, Results                       []row
	SameResult                               string // names an earlier section, in place of Results
}

// Page returns the reference as a document of its own.
func Page(m *manifest.Manifest) ([]byte, error) {
	return render(m, cmp.Or(m.Server.Title, m.Server.Name), 1)
}

var blankLines = regexp.MustCompile(`\n{3,}`)

// render writes the reference to stand under a heading of the given level.
func render(m *manifest.Manifest, title string, level int) ([]byte, error) {
	p := page{Title: line(title), Instructions: paragraphs(m.Server.Instructions)}
	tables := new(budget)
	for _, f := range m.Tools {
		s := newSection(f, toolFacts(f), tables)
		s.Tokens = tokens(f)
		p.Tools, p.Tokens = append(p.Tools, s), p.Tokens+s.Tokens
	}
	for _, f := range slices.Concat(m.Resources, m.Templates) {
		if f.IsApp() {
			p.Apps = append(p.Apps, newSection(f, nil, tables))
			continue
		}
		facts := slices.Concat(labelled("Name", f.Name), labelled("Type", f.MIMEType))
		p.Resources = append(p.Resources, newSection(f, facts, tables))
	}
	for _, f := range m.Prompts {
		p.Prompts = append(p.Prompts, newSection(f, nil, tables))
	}
	for _, s := range m.Skills {
		p.Skills = append(p.Skills, skillSection(s, tables))
	}
	p.Settings = tables.settings(m.Config)
	if tables.exceeded() {
		return nil, fmt.Errorf("the reference's tables would be over the limit of %d MiB", maxTableBytes>>20)
	}
	shareResults(p.Tools, p.Resources)

	t, err := template.New("reference.md.tmpl").Funcs(template.FuncMap{
		"heading": func(depth int) string { return strings.Repeat("#", min(level+depth, 6)) },
	}).ParseFS(templates.FS, "docs/reference.md.tmpl")
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	if err := t.Execute(&b, p); err != nil {
		return nil, err
	}
	// A checkout may have given the template CRLF line ends.
	text := bytes.ReplaceAll(b.Bytes(), []byte("\r"), nil)
	return append(bytes.TrimSpace(blankLines.ReplaceAll(text, []byte("\n\n"))), '\n'), nil
}

func newSection(f *manifest.Feature, facts []string, tables *budget) section {
	facts = slices.Concat(facts, appFacts(f), labelled("Toolset", f.Toolset), labelled("Scopes", f.Scopes...), labelled("Former names", f.Aliases...), labelled("Metadata", rawschema.Compact(f.UI().Rest)))
	summary, _, _ := strings.Cut(f.Description, "\n")
	if i := strings.Index(summary, ". "); i >= 0 {
		summary = summary[:i+1]
	}
	return section{
		Name: code(f.ID()), Title: line(f.Title), Summary: cell(summary), Description: paragraphs(f.Description),
		Facts: strings.Join(facts, " "), Arguments: tables.rows(f.Input), Results: tables.rows(f.Output),
	}
}

// shareResults replaces each table of results that has been shown already.
func shareResults(lists ...[]section) {
	first := map[string]string{}
	for _, sections := range lists {
		for i, s := range sections {
			key := fmt.Sprintf("%q", s.Results)
			if earlier := first[key]; earlier != "" {
				sections[i].Results, sections[i].SameResult = nil, earlier
			} else if len(s.Results) > 1 {
				first[key] = s.Name
			}
		}
	}
}

// labelled returns a sentence that lists values, or none if there are none.
func labelled(label string, values ...string) []string {
	if len(values) == 0 || values[0] == "" {
		return nil
	}
	spans := make([]string, len(values))
	for i, value := range values {
		spans[i] = code(value)
	}
	return []string{label + ": " + strings.Join(spans, ", ") + "."}
}

var taskFacts = map[string]string{
	"optional": "Runs as a task if the client supports tasks.",
	"required": "Runs only as a task.",
	"manual":   "May go on as a task.",
}

func toolFacts(f *manifest.Feature) (facts []string) {
	add := func(holds bool, fact string) {
		if holds {
			facts = append(facts, fact)
		}
	}
	h := f.Hints
	add(h.ReadOnly, "Read-only.")
	add(h.Destructive != nil && *h.Destructive, "Destructive.")
	add(h.Destructive != nil && !*h.Destructive, "Not destructive.")
	add(h.Idempotent, "Idempotent.")
	add(h.OpenWorld != nil && *h.OpenWorld, "Reaches outside systems.")
	add(h.OpenWorld != nil && !*h.OpenWorld, "Reaches no outside system.")
	add(f.Strict, "Arguments are not repaired.")
	add(f.Timeout != "", fmt.Sprintf("Times out after %s.", line(f.Timeout)))
	add(f.Rate != "", fmt.Sprintf("Limited to %s for each caller.", code(f.Rate)))
	add(taskFacts[f.Task] != "", taskFacts[f.Task])
	return facts
}

// tokens estimates the size of what hosts may show a model of a tool: its name,
// its description and its schemas.
func tokens(f *manifest.Feature) int {
	if f.UI().NoModel {
		return 0
	}
	return (len(f.Name) + len(f.Description) + len(rawschema.Compact(f.InputSchema)) + len(rawschema.Compact(f.OutputSchema)) + 3) / 4
}
