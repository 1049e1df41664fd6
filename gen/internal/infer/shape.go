package infer

import (
	"encoding/json"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// A shape sorts what a body allows by JSON type, through any unions within it.
type shape struct {
	kinds    []*kind // in the order first met
	nullable bool
	anything bool
	// unreadable is the keyword that leaves some alternative unknown, or "".
	unreadable string
}

// A kind is the alternatives that have one JSON type. Integers are numbers.
type kind struct {
	name         string
	alternatives []*schema.Schema
	fractions    bool // a number need not be an integer
}

func (b *builder) shapeOf(s *schema.Schema) *shape {
	body := schema.Body(s)
	if b.shapes[body] == nil {
		b.shapes[body] = new(shape)
		b.shapes[body].add(body, map[*schema.Schema]bool{})
	}
	return b.shapes[body]
}

func (b *builder) isNullable(s *schema.Schema) bool {
	return schema.Nullable(s) || b.shapeOf(s).nullable
}

func (sh *shape) add(s *schema.Schema, seen map[*schema.Schema]bool) {
	body := schema.Body(s)
	if sh.nullable = sh.nullable || schema.Nullable(s); seen[body] {
		return
	}
	seen[body] = true
	switch {
	case schema.Unreadable(body) != "":
		sh.unreadable = schema.Unreadable(body)
	case schema.Never(body):
	case body.AnyOf != nil:
		for _, v := range body.AnyOf {
			sh.add(v, seen)
		}
	case body.Type != "":
		sh.addTyped(s, body.Type)
	case body.Enum != nil:
		for _, value := range body.Enum {
			text := schema.JSON(value)
			if n := schema.Rational(json.Number(text)); schema.TypeOf(text) == "number" && n != nil && n.IsInt() {
				sh.addTyped(s, "integer")
			} else {
				sh.addTyped(s, schema.TypeOf(text))
			}
		}
	default:
		sh.anything = true
	}
}

func (sh *shape) addTyped(s *schema.Schema, typ string) {
	name := typ
	switch typ {
	case "null":
		sh.nullable = true
		return
	case "integer":
		name = "number"
	}
	i := slices.IndexFunc(sh.kinds, func(k *kind) bool { return k.name == name })
	if i < 0 {
		i, sh.kinds = len(sh.kinds), append(sh.kinds, &kind{name: name})
	}
	k := sh.kinds[i]
	k.fractions = k.fractions || typ == "number"
	if n := len(k.alternatives); n == 0 || k.alternatives[n-1] != s {
		k.alternatives = append(k.alternatives, s)
	}
}

// only returns the body of a kind's one alternative, or nil if it has several.
func (k *kind) only() *schema.Schema {
	if len(k.alternatives) > 1 {
		return nil
	}
	return schema.Body(k.alternatives[0])
}
