package compat

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// scalars compares the constraints on numbers and strings.
func (c *comparison) scalars(at *manifest.Path, a, b *schema.Schema) {
	c.keyword(at, "format", a.Format, b.Format, func(inner, outer string) bool { return inner == "uri" && outer == "uri-reference" })
	c.keyword(at, "encoding", a.ContentEncoding, b.ContentEncoding, func(string, string) bool { return false })
	if a.Enum != nil || b.Enum != nil {
		c.enums(at, a, b)
		return
	}
	c.bound(at, "minimum", schema.Lower, effective(a, schema.Lower), effective(b, schema.Lower))
	c.bound(at, "maximum", schema.Upper, effective(a, schema.Upper), effective(b, schema.Upper))
	if x, y := schema.Rational(a.MultipleOf), schema.Rational(b.MultipleOf); (x == nil) != (y == nil) || x != nil && x.Cmp(y) != 0 {
		e := effectOf(divides(step(b), step(a)), divides(step(a), step(b)))
		c.notef(at, e, "%s", transition("multipleOf", a.MultipleOf.String(), b.MultipleOf.String()))
	}
	c.bound(at, "minLength", schema.Lower, atLeast(a.MinLength), atLeast(b.MinLength))
	c.bound(at, "maxLength", schema.Upper, schema.Count(a.MaxLength), schema.Count(b.MaxLength))
	c.keyword(at, "pattern", a.Pattern, b.Pattern, c.patternWithin)
}

// effectOf is the effect of a change, given whether the new schema allows all
// that the old did, and the old all that the new does.
func effectOf(keepsAll, addsNone bool) (e effect) {
	if !keepsAll {
		e |= narrows
	}
	if !addsNone {
		e |= widens
	}
	return e
}

// keyword compares a constraint that is text, or "" if absent.
func (c *comparison) keyword(at *manifest.Path, name, a, b string, within func(inner, outer string) bool) {
	if a != b {
		c.notef(at, effectOf(b == "" || within(a, b), a == "" || within(b, a)), "%s", transition(name, a, b))
	}
}

// enums compares two bodies of which at least one lists its values, so that
// each value can be tried against the other body.
func (c *comparison) enums(at *manifest.Path, a, b *schema.Schema) {
	inA, inB := allows(a), allows(b)
	lost, gained := only(a.Enum, inA, inB), only(b.Enum, inB, inA)
	if a.Enum == nil {
		c.notef(at, narrows, "now limited to %s", list(b.Enum))
	} else if lost != nil {
		c.notef(at, narrows, "no longer allows %s", list(lost))
	}
	if b.Enum == nil {
		c.notef(at, widens, "no longer limited to %s", list(a.Enum))
	} else if gained != nil {
		c.notef(at, widens, "now allows %s", list(gained))
	}
}

func only(values []any, here, there func(any) bool) (found []any) {
	for _, v := range values {
		if here(v) && !there(v) {
			found = append(found, v)
		}
	}
	return found
}

func list(values []any) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = schema.Show(v)
	}
	return strings.Join(texts, ", ")
}

// allows returns a test of a value against a body's enum, bounds and pattern.
func allows(s *schema.Schema) func(value any) bool {
	listed := map[string]bool{}
	for _, v := range s.Enum {
		listed[schema.Canonical(v)] = true
	}
	pattern, err := regexp.Compile(s.Pattern)
	return func(value any) bool {
		if s.Enum != nil && !listed[schema.Canonical(value)] {
			return false
		}
		raw := schema.JSON(value)
		if text, isText := raw.Text(); isText {
			length := schema.Count(new(uint64(utf8.RuneCountInString(text))))
			return between(length, schema.Count(s.MinLength), schema.Count(s.MaxLength)) && err == nil && pattern.MatchString(text)
		}
		if n := schema.Rational(json.Number(raw)); n != nil {
			return between(schema.Bound{Number: json.Number(raw)}, schema.Limit(s, schema.Lower), schema.Limit(s, schema.Upper)) && divides(step(s), n)
		}
		return true
	}
}

// step returns what all of a body's numbers are multiples of, or nil.
func step(s *schema.Schema) *big.Rat {
	multiple := schema.Rational(s.MultipleOf)
	switch {
	case s.Type != "integer":
		return multiple
	case multiple != nil:
		return new(big.Rat).SetInt(multiple.Num())
	}
	return big.NewRat(1, 1)
}

// divides reports whether n is a multiple of a step. Every number is one of nil.
func divides(step, n *big.Rat) bool {
	return step == nil || n != nil && new(big.Rat).Quo(n, step).IsInt()
}

func between(n, least, most schema.Bound) bool {
	return !least.Stricter(n, schema.Lower) && !most.Stricter(n, schema.Upper)
}

func (c *comparison) bound(at *manifest.Path, name string, side schema.Side, a, b schema.Bound) {
	if e := effectOf(!b.Stricter(a, side), !a.Stricter(b, side)); e != neither {
		c.notef(at, e, "%s", transition(name, spell(a), spell(b)))
	}
}

func spell(b schema.Bound) string {
	if b.Exclusive {
		return b.Number.String() + " (exclusive)"
	}
	return b.Number.String()
}

// effective returns a body's bound. On an integer it is the last one allowed.
func effective(s *schema.Schema, side schema.Side) schema.Bound {
	b := schema.Limit(s, side)
	exact := schema.Rational(b.Number)
	if s.Type != "integer" || exact == nil || exact.IsInt() && !b.Exclusive {
		return b
	}
	n := new(big.Int).Div(exact.Num(), exact.Denom()) // rounds down
	if side == schema.Lower || exact.IsInt() {
		n.Add(n, big.NewInt(int64(side)))
	}
	if rounded := json.Number(n.String()); schema.Rational(rounded) != nil {
		return schema.Bound{Number: rounded}
	}
	return b // too long to write out
}

// atLeast returns a lower bound on a size, where zero is no bound.
func atLeast(n *uint64) schema.Bound {
	if n != nil && *n == 0 {
		return schema.Bound{}
	}
	return schema.Count(n)
}
