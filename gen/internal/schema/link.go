package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// null marks the second alternative of a nullable schema.
var null = &Schema{Type: "null"}

// Nullable reports whether a parsed schema allows null besides its body.
func Nullable(s *Schema) bool { return len(s.AnyOf) == 2 && s.AnyOf[1] == null }

// Body returns what a value of a parsed schema must be, unless it is null. All
// references to one definition have the same body, unless they add constraints.
// The title, description, default, examples and header are those of s itself.
func Body(s *Schema) *Schema {
	switch {
	case Nullable(s):
		return s.AnyOf[0]
	case s.AllOf != nil:
		return s.AllOf[0]
	}
	return s
}

// A linker rewrites each part of a schema, in place, into one of three forms: a
// body, {allOf: [body]} for a reference, or {anyOf: [body, null]}.
type linker struct {
	parts    []*Schema
	finished map[*Schema]bool // false while a schema waits for another
	joined   map[[2]*Schema]*Schema
	budget   int   // what merging may still copy
	err      error // the first fault
}

const (
	// maxChain limits the references that lead straight to another.
	maxChain = 10_000
	// Merging can grow exponentially. It may copy this many keywords, properties
	// and variants, and mergesPerPart more for each part of the schema.
	baseMerges    = 100_000
	mergesPerPart = 20
)

func (l *linker) fail(err error) { l.err = cmp.Or(l.err, err) }

// part adds a schema to those that are to be linked.
func (l *linker) part(s *Schema) *Schema {
	l.parts = append(l.parts, s)
	return s
}

func (l *linker) linkAll() {
	l.finished, l.joined = map[*Schema]bool{null: true}, map[[2]*Schema]*Schema{}
	l.budget = baseMerges + mergesPerPart*len(l.parts)
	for i := 0; i < len(l.parts); i++ { // merging adds more
		l.link(l.parts[i], 0)
	}
	for _, s := range l.parts {
		switch body := Body(s); {
		case !AllowsAny(body):
		case body.Properties != nil || body.AdditionalProperties != nil:
			body.Type = "object"
		case body.Items != nil:
			body.Type = "array"
		}
	}
}

// unreadable stands for what has a fault that leaves its type unknown.
func (l *linker) unreadable(err error) *Schema {
	l.fail(err)
	return &Schema{Extras: map[string]any{"$ref": mcpjson.Raw(`"#"`)}}
}

// link returns s in its final form, or a stand-in if that would have no end.
func (l *linker) link(s *Schema, depth int) *Schema {
	switch finished, begun := l.finished[s]; {
	case finished:
		return s
	case begun:
		return l.unreadable(errors.New("a $ref leads only to itself"))
	case depth > maxChain:
		return l.unreadable(fmt.Errorf("over %d references lead one to the next", maxChain))
	}
	l.finished[s] = false
	defer func() { l.finished[s] = true }()

	bases, nullable := l.basesOf(s, depth)
	if bases == nil && !nullable && (s.AnyOf == nil || !narrowsVariants(s)) {
		return s
	}
	own := *s
	*s = Schema{Title: own.Title, Description: own.Description, Default: own.Default, Examples: own.Examples}
	if header := Header(&own); header != "" {
		setExtra(s, headerKeyword, header)
	}
	delete(own.Extras, headerKeyword)
	if len(own.Extras) == 0 {
		own.Extras = nil
	}
	name := own.Anchor
	own.Title, own.Description, own.Default, own.Examples, own.Anchor = "", "", nil, nil, ""
	if own.AnyOf != nil {
		bases, own.AnyOf = append(bases, &Schema{AnyOf: own.AnyOf}), nil
	}

	body := &own
	for _, base := range slices.Backward(bases) {
		s.Title, s.Description = cmp.Or(s.Title, base.Title), cmp.Or(s.Description, base.Description)
		nullable = nullable || Nullable(base)
		body = l.merge(Body(base), body)
	}
	if name != "" && body.Anchor == "" {
		body.Anchor = name
	}
	if nullable {
		s.AnyOf = []*Schema{body, null}
	} else {
		s.AllOf = []*Schema{body}
	}
	return s
}

// basesOf takes from s the schemas that it adds to, and the ways in which it
// allows null. If it leaves alternatives, there are several.
func (l *linker) basesOf(s *Schema, depth int) (bases []*Schema, nullable bool) {
	for _, base := range s.AllOf {
		bases = append(bases, l.link(base, depth+1))
	}
	var left []*Schema
	for _, v := range s.AnyOf {
		v = l.link(v, depth+1)
		if Body(v).Type == "null" {
			nullable = true
		} else if !Never(v) {
			left = append(left, v)
		}
	}
	switch {
	case len(left) == 1:
		bases, left = append(bases, left[0]), nil
	case len(left) == 0 && nullable:
		s.Type, nullable = "null", false
	case len(left) == 0 && s.AnyOf != nil:
		setExtra(s, "not", mcpjson.Raw("{}"))
	}
	s.AllOf, s.AnyOf = nil, left

	isNull := func(value any) bool { return JSON(value).Kind() == mcpjson.Null }
	if len(s.Enum) > 1 && slices.ContainsFunc(s.Enum, isNull) {
		s.Enum, nullable = slices.DeleteFunc(s.Enum, isNull), true
	}
	return bases, nullable
}
