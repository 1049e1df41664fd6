package schema

import (
	"cmp"
	"slices"

	"github.com/invopop/jsonschema"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Form returns the schema of a form, in the subset that elicitation allows.
// Constraints that the subset lacks are put in words; the decoder enforces them.
func Form(form *model.Form) mcpjson.Raw {
	s := &Schema{Type: "object", Properties: jsonschema.NewProperties()}
	for _, f := range form.Type.Fields {
		if !f.Unadvertised {
			s.Properties.Set(f.Name, control(f))
		}
		if f.Required {
			s.Required = append(s.Required, f.Name)
		}
	}
	return marshal(s)
}

// control is the schema of one field of a form.
func control(f *model.Field) *Schema {
	t, c := f.Type.Deref(), f.Constraints
	var s *Schema
	var unsaid model.Constraints
	doc := cmp.Or(f.Description, f.Type.WireDoc())
	switch {
	case f.Quoted:
		s, unsaid = &Schema{Type: "string"}, c
	case t.Kind == model.Slice:
		s = &Schema{Type: "array", MinItems: size(c.MinItems), MaxItems: size(c.MaxItems)}
		if s.Items = choice(t.Elem.Deref(), cmp.Or(c.Elem, &model.Constraints{})); s.Items.OneOf != nil {
			s.Items = &Schema{AnyOf: s.Items.OneOf}
		}
	case t.Kind == model.Enum || t.Kind == model.String && c.Enum != nil:
		s = choice(t, &c)
	default:
		unsaid = model.Constraints{
			Enum: c.Enum, Pattern: c.Pattern, MultipleOf: c.MultipleOf,
			ExclusiveMinimum: c.ExclusiveMinimum, ExclusiveMaximum: c.ExclusiveMaximum,
		}
		if !slices.Contains([]string{"date", "date-time", "email", "uri"}, c.Format) {
			unsaid.Format, c.Format = c.Format, ""
		}
		b := new(builder)
		full := b.inline(t, &c)
		s = &Schema{
			Type: full.Type, Format: full.Format, Minimum: full.Minimum, Maximum: full.Maximum,
			MinLength: full.MinLength, MaxLength: full.MaxLength,
		}
		doc = b.describe(doc, t, &c)
	}
	s.Title, s.Description = f.Title, paragraphs(doc, describeLimits(&unsaid))
	if f.Default != "" {
		s.Default = mcpjson.Raw(f.Default)
	}
	return s
}

// choice is a single select, which is titled if any of its values is.
func choice(t *model.Type, c *model.Constraints) *Schema {
	s := &Schema{Type: "string"}
	if t.Kind != model.Enum {
		s.Enum = rawValues(c.Enum)
		return s
	}
	values := t.Allowed(c)
	titled := slices.ContainsFunc(values, func(v model.EnumValue) bool { return v.Title != "" })
	for _, v := range values {
		if titled {
			s.OneOf = append(s.OneOf, &Schema{Const: v.Wire, Title: cmp.Or(v.Title, v.Wire)})
		} else {
			s.Enum = append(s.Enum, v.Wire)
		}
	}
	return s
}
