package infer

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

func paragraphs(texts ...string) string {
	texts = slices.DeleteFunc(texts, func(text string) bool { return strings.TrimSpace(text) == "" })
	return strings.Join(texts, "\n\n")
}

// fieldDoc is a property's description, and what its type does not say of it.
func fieldDoc(name string, s *schema.Schema, t *model.Type) string {
	doc := s.Description
	if doc == "" && !strings.EqualFold(camel(s.Title), camel(name)) {
		doc = s.Title
	}
	var facts []string
	add := func(label, value string) {
		if value != "" {
			facts = append(facts, label+" "+value+".")
		}
	}
	bounds := func(least, most schema.Bound, unit string) {
		for _, b := range []struct {
			schema.Bound
			inclusive, exclusive string
		}{{least, "At least", "Over"}, {most, "At most", "Under"}} {
			// Some libraries bound every integer by what JavaScript can hold.
			if b.Number == "" || strings.HasSuffix(b.Number.String(), "9007199254740991") {
				continue
			}
			if b.Exclusive {
				b.inclusive = b.exclusive
			}
			if b.Number == "1" {
				add(b.inclusive, "1"+strings.TrimSuffix(unit, "s"))
			} else {
				add(b.inclusive, b.Number.String()+unit)
			}
		}
	}
	body := schema.Body(s)
	if t = t.Deref(); t.Values == nil {
		var values []string
		for _, value := range body.Enum {
			values = append(values, schema.Show(value))
		}
		add("One of", strings.Join(values, ", "))
	}
	bounds(schema.Limit(body, schema.Lower), schema.Limit(body, schema.Upper), "")
	bounds(schema.Count(body.MinLength), schema.Count(body.MaxLength), " characters")
	bounds(schema.Count(body.MinItems), schema.Count(body.MaxItems), " items")
	if t.Kind == model.String {
		add("Format:", body.Format)
		if body.Format == "" && body.Pattern != "" {
			add("Pattern:", schema.Show(body.Pattern))
		}
	}
	if value := schema.Show(s.Default); value != "null" {
		add("Default:", value)
	}
	return strings.TrimSpace(strings.TrimSpace(doc) + "\n" + strings.Join(facts, " "))
}
