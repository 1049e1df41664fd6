package wire

import (
	"errors"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// PlainForm rewrites a compact form schema for a revision without RichForms.
// Titled choices become enumNames, and only booleans keep their defaults. A
// multiple choice is left out, which is an error if it is required.
func PlainForm(form mcpjson.Raw) (mcpjson.Raw, error) {
	schema := rawschema.Open(form)
	required := schema.Required()
	var b Builder
	b.Literal(`{"type":"object"`)
	b.Object("properties")
	for _, p := range schema.Properties() {
		if field := rawschema.Open(p.Value); field.Text("type") != "array" {
			b.Name(p.Name)
			b.plainField(field)
		} else if required[p.Name] {
			return nil, errors.New("this needs a client whose forms have multiple choices (revision " + RichForms.first.String() + ")")
		}
	}
	b.End()
	if len(required) > 0 {
		b.Strings("required", schema.Texts("required"))
	}
	b.End()
	return b.B, nil
}

func (b *Builder) plainField(field rawschema.Object) {
	b.Object("")
	for _, keyword := range field {
		switch {
		case keyword.Name == "oneOf":
			var values, titles []string
			for _, choice := range (rawschema.Object{keyword}).Choices() {
				values, titles = append(values, Text(choice.Value)), append(titles, choice.Title)
			}
			b.Strings("enum", values)
			b.Strings("enumNames", titles)
		case keyword.Name != "default" || keyword.Value.Kind() == mcpjson.Bool:
			b.Name(keyword.Name)
			b.Trusted("", keyword.Value)
		}
	}
	b.End()
}
