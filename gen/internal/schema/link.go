package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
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

// link rewrites each part of a schema, in place, into one of three forms: a
// body, {allOf: [body]} for a reference, or {anyOf: [body, null]}.
func link(root *Schema, parts []*Schema) error {
	l := &linker{targets: map[string]*Schema{"#": root}, finished: map[*Schema]bool{}}
	escape := strings.NewReplacer("~", "~0", "/", "~1")
	for name, definition := range root.Definitions {
		l.targets["#/$defs/"+escape.Replace(name)] = definition
	}
	for _, s := range parts {
		if err := l.link(s, 0); err != nil {
			return err
		}
	}
	return nil
}

type linker struct {
	targets  map[string]*Schema // by reference
	finished map[*Schema]bool   // false while a schema waits for another
}

// maxChain limits the references that lead straight to another.
const maxChain = 10_000

func (l *linker) link(s *Schema, depth int) error {
	if depth > maxChain {
		return fmt.Errorf("over %d references lead one to the next", maxChain)
	}
	if finished, begun := l.finished[s]; finished {
		return nil
	} else if begun {
		return errors.New("a $ref leads only to itself")
	}
	l.finished[s] = false
	defer func() { l.finished[s] = true }()

	var base *Schema // what s adds to
	if s.Ref != "" {
		if base = l.targets[s.Ref]; base == nil {
			return fmt.Errorf("$ref %q leads nowhere", s.Ref)
		}
	}
	alternatives := len(s.AnyOf)
	s.AnyOf = slices.DeleteFunc(s.AnyOf, func(v *Schema) bool { return v.Type == "null" })
	nullable := len(s.AnyOf) < alternatives
	if len(s.AnyOf) == 1 {
		base, s.AnyOf = s.AnyOf[0], nil
	}
	s.Ref, s.Definitions = "", nil
	if base == nil && !nullable {
		return nil
	}

	body := *s
	*s = Schema{Title: body.Title, Description: body.Description, Default: body.Default, Examples: body.Examples}
	if header := Header(&body); header != "" {
		setExtra(s, headerKeyword, header)
	}
	delete(body.Extras, headerKeyword)
	if len(body.Extras) == 0 {
		body.Extras = nil
	}
	body.Title, body.Description, body.Default, body.Examples = "", "", nil, nil
	target := &body
	if base != nil {
		if err := l.link(base, depth+1); err != nil {
			return err
		}
		nullable = nullable || Nullable(base)
		s.Title, s.Description = cmp.Or(s.Title, base.Title), cmp.Or(s.Description, base.Description)
		target = extend(Body(base), target)
	}
	if nullable {
		s.AnyOf = []*Schema{target, null}
	} else {
		s.AllOf = []*Schema{target}
	}
	return nil
}

// extend returns a definition with the keywords that stand beside a reference
// to it. Of two limits the stricter holds.
func extend(base, added *Schema) *Schema {
	if reflect.ValueOf(*added).IsZero() {
		return base
	}
	s := *base
	for field, value := range reflect.ValueOf(added).Elem().Fields() {
		if !value.IsZero() {
			reflect.ValueOf(&s).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
	s.Minimum, s.Maximum = stricterNumber(s.Minimum, base.Minimum, Lower), stricterNumber(s.Maximum, base.Maximum, Upper)
	s.ExclusiveMinimum = stricterNumber(s.ExclusiveMinimum, base.ExclusiveMinimum, Lower)
	s.ExclusiveMaximum = stricterNumber(s.ExclusiveMaximum, base.ExclusiveMaximum, Upper)
	s.MinLength, s.MaxLength = stricterCount(s.MinLength, base.MinLength, Lower), stricterCount(s.MaxLength, base.MaxLength, Upper)
	s.MinItems, s.MaxItems = stricterCount(s.MinItems, base.MinItems, Lower), stricterCount(s.MaxItems, base.MaxItems, Upper)
	return &s
}

func stricterNumber(a, b json.Number, side Side) json.Number {
	if (Bound{Number: b}).Stricter(Bound{Number: a}, side) {
		return b
	}
	return a
}

func stricterCount(a, b *uint64, side Side) *uint64 {
	if Count(b).Stricter(Count(a), side) {
		return b
	}
	return a
}
