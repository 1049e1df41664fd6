package schema

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// Describe returns the description of an argument that has no schema to say
// what its values are, such as a prompt's.
func Describe(f *model.Field) string {
	t := f.Type.Deref()
	text := (&builder{view: view{output: true}}).describe(cmp.Or(f.Description, f.Type.WireDoc()), t, &f.Constraints)
	if f.Default != "" {
		text = paragraphs(text, "Default: "+f.Default+".")
	}
	return text
}

// describe adds to doc what the schema's keywords cannot say about t.
func (b *builder) describe(doc string, t *model.Type, c *model.Constraints) string {
	switch t.Kind {
	case model.Duration:
		return paragraphs(doc, `A duration such as "90s" or "1h30m".`)
	case model.Enum:
		var names, lines []string
		for _, v := range t.Allowed(c) {
			names = append(names, strconv.Quote(v.Wire))
			if text := cmp.Or(v.Doc, v.Title); text != "" {
				lines = append(lines, "- "+strconv.Quote(v.Wire)+": "+text)
			}
		}
		if b.output && len(lines) < len(names) {
			lines = slices.Insert(lines, 0, "One of "+strings.Join(names, ", ")+".")
		}
		return paragraphs(doc, strings.Join(lines, "\n"))
	}
	if b.output && c.Enum != nil {
		return paragraphs(doc, "One of "+strings.Join(c.Enum, ", ")+".")
	}
	return doc
}

// describedValue matches a value as describe writes it.
const describedValue = `"(?:[^"\\\n]|\\.)*"|-?\d[\d.eE+-]*`

var (
	valueList    = regexp.MustCompile(`(?m)(?:\A|\n\n)One of ((?:` + describedValue + `)(?:, (?:` + describedValue + `))*)\.$`)
	valueComment = regexp.MustCompile(`(?m)^- (` + describedValue + `): `)
	valueItem    = regexp.MustCompile(describedValue)
)

// Described is the description of a result's enum, taken apart. An output
// schema lists an enum's values only there, since a handler may return others.
type Described struct {
	Doc      string
	Values   []string          // quoted, if they are strings
	Comments map[string]string // by value
}

// ReadDescription undoes describe. Values is nil if the text lists none.
func ReadDescription(text string) Described {
	d := Described{Doc: text, Comments: map[string]string{}}
	commented := text
	if lists := valueList.FindAllStringSubmatchIndex(text, -1); lists != nil {
		at := lists[len(lists)-1]
		d.Doc, d.Values, commented = text[:at[0]], valueItem.FindAllString(text[at[2]:at[3]], -1), text[at[1]:]
	}
	listed := d.Values != nil
	comments := valueComment.FindAllStringSubmatchIndex(commented, -1)
	rest := commented // what is neither the list nor a value's comment
	for i, at := range comments {
		end := len(commented)
		if i+1 < len(comments) {
			end = comments[i+1][0]
		}
		if i == 0 {
			rest = commented[:at[0]]
		}
		value := commented[at[2]:at[3]]
		d.Comments[value] = strings.TrimSpace(commented[at[1]:end])
		if !listed { // every value has a comment
			d.Values = append(d.Values, value)
		}
	}
	if listed {
		rest = d.Doc + rest
	}
	d.Doc = strings.TrimSpace(rest)
	return d
}

// describeLimits puts constraints in words, for a schema that cannot hold them.
func describeLimits(c *model.Constraints) string {
	var parts []string
	add := func(before, value, after string) {
		if value != "" {
			parts = append(parts, before+value+after)
		}
	}
	add("be one of ", strings.Join(c.Enum, ", "), "")
	add("be at least ", c.Minimum, "")
	add("be at most ", c.Maximum, "")
	add("be greater than ", c.ExclusiveMinimum, "")
	add("be less than ", c.ExclusiveMaximum, "")
	add("be a multiple of ", c.MultipleOf, "")
	if c.MinLength != nil {
		add("have at least ", strconv.Itoa(*c.MinLength), " characters")
	}
	if c.MaxLength != nil {
		add("have at most ", strconv.Itoa(*c.MaxLength), " characters")
	}
	add("have the format ", c.Format, "")
	add("match ", c.Pattern, "")
	if parts == nil {
		return ""
	}
	return "Must " + strings.Join(parts, " and ") + "."
}

func paragraphs(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + "\n\n" + b
}
