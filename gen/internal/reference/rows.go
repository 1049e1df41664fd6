package reference

import (
	"cmp"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// A row describes one place in a value. Its strings are Markdown for a table.
type row struct{ Path, Type, Required, Constraints, Description string }

// A table flattens a schema. A type that is shared or recursive is spelled out
// once, and referred to after that.
type table struct {
	rows  []row
	first map[*schema.Schema]*manifest.Path // where each body was spelled out
	*budget
}

// maxTableBytes limits a page's tables. A definition is described again at each
// reference to it, so they can far outgrow a manifest.
const maxTableBytes = 64 << 20

// rowCost is what a row counts for besides its text.
const rowCost = 256

// A budget is the bytes that a page's tables have taken.
type budget struct{ used int }

func (b *budget) exceeded() bool { return b.used > maxTableBytes }

func (b *budget) rows(s *schema.Schema) []row {
	if s == nil {
		return nil
	}
	t := &table{first: map[*schema.Schema]*manifest.Path{}, budget: b}
	if body := schema.Body(s); body.Type == "object" && schema.MapValues(body) == nil {
		t.members(nil, body, "")
	} else {
		t.add(nil, s, "", "")
	}
	return t.rows
}

// members adds an object's properties, but for its tag, if it is a union's
// variant: the path says what that is.
func (t *table) members(path *manifest.Path, object *schema.Schema, tag string) {
	required := schema.Required(object)
	for name, property := range schema.Properties(object) {
		switch {
		case name == tag && tag != "":
		case required[name]:
			t.add(path.Member(name), property, "yes", "")
		default:
			t.add(path.Member(name), property, "", "")
		}
	}
}

// add writes the row of a value, and those of its parts. The elements of an
// array or a map share its row.
func (t *table) add(path *manifest.Path, s *schema.Schema, required, tag string) {
	if t.exceeded() {
		return
	}
	r := row{Path: place(path), Required: required}
	var types, limits []string
	var body *schema.Schema // of the innermost element; nil if it has been shown
	description := ""
	for depth := 0; s != nil && !t.exceeded(); depth++ {
		body = schema.Body(s)
		description = cmp.Or(description, s.Description, s.Title)
		if first, seen := t.first[body]; seen {
			types, body = append(types, orNull(s, "the type of "+place(first))), nil
			break
		}
		if body.Properties.Len() > 0 || body.AnyOf != nil || element(body) != nil {
			t.first[body] = path
		}
		types = append(types, orNull(s, typeName(body)))
		for _, limit := range constraints(s) {
			limit = strings.Repeat("each: ", depth) + limit
			limits, t.used = append(limits, limit), t.used+len(limit)
		}
		if s = element(body); body.Items != nil {
			path = path.With("[]")
		} else if s != nil {
			path = path.With("{}")
		}
	}
	r.Type, r.Constraints, r.Description = strings.Join(types, " of "), strings.Join(limits, "; "), cell(description)
	t.rows = append(t.rows, r)
	t.used += rowCost + len(r.Path) + len(r.Type) + len(r.Description)
	if body == nil {
		return
	}
	t.members(path, body, tag)
	labels := schema.ObjectLabels(body.AnyOf)
	for _, v := range body.AnyOf {
		property, name := schema.Tag(schema.Body(v))
		t.add(path.With("("+cmp.Or(strings.Trim(property+"="+name, "="), labels[v], schema.Body(v).Type)+")"), v, "", property)
	}
}

// element returns the schema of an array's elements or a map's values, or nil.
func element(body *schema.Schema) *schema.Schema { return cmp.Or(body.Items, schema.MapValues(body)) }

func place(path *manifest.Path) string {
	if path == nil {
		return "the whole"
	}
	return cellCode(path.String())
}

func orNull(s *schema.Schema, name string) string {
	switch {
	case !schema.Nullable(s):
		return name
	case element(schema.Body(s)) != nil:
		return "null or " + name
	}
	return name + " or null"
}

func typeName(body *schema.Schema) string {
	switch {
	case body.AnyOf != nil:
		return "union"
	case schema.MapValues(body) != nil:
		return "map"
	case body.Format+body.ContentEncoding != "":
		return line(body.Type + " (" + body.Format + body.ContentEncoding + ")")
	}
	return line(cmp.Or(body.Type, "any"))
}

func constraints(s *schema.Schema) (limits []string) {
	body := schema.Body(s)
	if body.Enum != nil {
		limits = append(limits, "one of "+values(body.Enum))
	}
	limits = appendRange(limits, "", schema.Limit(body, schema.Lower), schema.Limit(body, schema.Upper))
	if body.MultipleOf != "" {
		limits = append(limits, "a multiple of "+body.MultipleOf.String())
	}
	limits = appendRange(limits, "length ", schema.Count(body.MinLength), schema.Count(body.MaxLength))
	if body.Pattern != "" {
		limits = append(limits, "matches "+cellCode(body.Pattern))
	}
	limits = appendRange(limits, "items: ", schema.Count(body.MinItems), schema.Count(body.MaxItems))
	if body.UniqueItems {
		limits = append(limits, "no repeats")
	}
	if body.PropertyNames != nil {
		keys := schema.Body(body.PropertyNames)
		for _, limit := range constraints(&schema.Schema{Enum: keys.Enum, Pattern: keys.Pattern}) {
			limits = append(limits, "keys: "+limit)
		}
	}
	if s.Default != nil {
		limits = append(limits, "default "+cellCode(schema.Show(s.Default)))
	}
	if s.Examples != nil {
		limits = append(limits, "for example "+values(s.Examples))
	}
	return limits
}

func values(all []any) string {
	spans := make([]string, len(all))
	for i, v := range all {
		spans[i] = cellCode(schema.Show(v))
	}
	return strings.Join(spans, ", ")
}

func appendRange(limits []string, label string, least, most schema.Bound) []string {
	if least.Number != "" && most.Number != "" && !least.Exclusive && !most.Exclusive {
		if least.Number == most.Number {
			return append(limits, label+"exactly "+least.Number.String())
		}
		return append(limits, label+least.Number.String()+" to "+most.Number.String())
	}
	add := func(b schema.Bound, inclusive, exclusive string) {
		if b.Exclusive {
			limits = append(limits, label+exclusive+b.Number.String())
		} else if b.Number != "" {
			limits = append(limits, label+inclusive+b.Number.String())
		}
	}
	add(least, "at least ", "over ")
	add(most, "at most ", "under ")
	return limits
}
