package ship

import (
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/install"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A field is a setting as a host's form shows it.
type field struct {
	install.Setting
	schema      rawschema.Object
	kind        string // "string", "number" or "boolean"
	description string
	fallback    string // its default as its variable would hold it, or ""
	choices     []string
}

func (r *Release) fields() (fields []field) {
	for _, s := range r.settings {
		schema := rawschema.Open(s.Schema)
		f := field{Setting: s, schema: schema, kind: "string", description: oneLine(schema.Text("description")), fallback: textOf(schema.Get("default"))}
		switch schema.Text("type") {
		case "string":
		case "integer", "number":
			f.kind = "number"
		case "boolean":
			f.kind = "boolean"
		case "array":
			f.explain("Separate values with commas, or give a JSON array.")
		default:
			f.explain("Give it as JSON.")
		}
		for _, choice := range schema.Choices() {
			f.choices = append(f.choices, textOf(choice.Value))
		}
		fields = append(fields, f)
	}
	return fields
}

// needed reports whether the user must give a value.
func (f field) needed() bool { return f.Required && f.fallback == "" }

func (f *field) explain(sentence string) {
	f.description = strings.TrimSpace(f.description + " " + sentence)
}

// textOf returns a string's text, and any other value as JSON.
func textOf(value mcpjson.Raw) string {
	if text, ok := value.Text(); ok {
		return text
	}
	return rawschema.Compact(value)
}
