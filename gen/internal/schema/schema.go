// Package schema is the tooling's one home for JSON Schema, which it holds in
// invopop's type. It describes the model's types as compact JSON, within the
// subset that every host accepts, and [Parse] reads schemas back.
//
// An input schema accepts just what the generated decoder does when strict. An
// output schema states only shapes, which the generated encoder cannot break.
package schema

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/invopop/jsonschema"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Schema is invopop's. The values of its enum, const, default and examples,
// and those of unknown keywords in Extras, are strings or [mcpjson.Raw], so that
// no number passes through floating point.
type Schema = jsonschema.Schema

// headerKeyword names the HTTP header that mirrors an argument.
const headerKeyword = "x-mcp-header"

// maxInline is the size past which repeated types move to $defs.
const maxInline = 16 << 10

// Input returns the schema of a handler's arguments.
func Input(h *model.Handler) mcpjson.Raw { return document(h.Args, view{}) }

// Accepted is Input with the hidden arguments. It is nil if there are none.
func Accepted(h *model.Handler) mcpjson.Raw {
	if all := document(h.Args, view{withHidden: true}); !bytes.Equal(all, Input(h)) {
		return all
	}
	return nil
}

// Output returns the schema of a tool's structured result, or nil if it has none.
func Output(h *model.Handler) mcpjson.Raw {
	switch result := h.Result; {
	case result.Kind != model.ResultValue || result.TextOnly:
		return nil
	case result.Object:
		return document(result.Type.Deref(), view{output: true})
	default:
		wrapper := &model.Type{Kind: model.Struct, Fields: []*model.Field{
			{Name: "result", Type: result.Type, Nullable: true},
		}}
		return document(wrapper, view{output: true})
	}
}

// Content returns the schema of a resource that is JSON, or nil if it is not.
func Content(h *model.Handler) mcpjson.Raw {
	if h.Result.Kind != model.ResultValue {
		return nil
	}
	return document(h.Result.Type.Deref(), view{output: true})
}

// document inlines every type that it can, unless that makes too much.
func document(root *model.Type, v view) mcpjson.Raw {
	// The budget counts only bytes that are sure to be written, so running out
	// proves the result too big, before inlining can grow exponentially.
	b := &builder{view: v, budget: maxInline}
	if s := b.root(root); b.budget >= 0 {
		if text := marshal(s); len(text) <= maxInline {
			return text
		}
	}
	b = &builder{view: v, uses: map[*model.Type]int{}}
	b.countParts(root)
	return marshal(b.root(root))
}

// A view says what a schema is of.
type view struct {
	output     bool
	withHidden bool
}

type builder struct {
	view
	budget int                 // bytes left to write, while uses is nil
	uses   map[*model.Type]int // if not nil, types used twice go in $defs
	names  map[*model.Type]string
	defs   jsonschema.Definitions
	// namesakes counts the definitions that needed a number after each name.
	namesakes map[string]int
}

func (b *builder) root(t *model.Type) *Schema {
	b.names, b.defs = map[*model.Type]string{}, jsonschema.Definitions{}
	b.namesakes = map[string]int{}
	s := b.inline(t, &model.Constraints{})
	if s.Properties == nil {
		s.Properties = jsonschema.NewProperties()
	}
	s.Description, s.Definitions = t.Doc, b.defs
	return s
}

// countParts counts the mentions of each type below t, were each written once.
func (b *builder) countParts(t *model.Type) {
	for _, f := range t.Fields {
		if !f.Unadvertised || b.withHidden {
			b.count(f.Type)
		}
	}
	for _, v := range t.Variants {
		if t.UnionKey == "" {
			b.count(v.Type)
		} else {
			b.countParts(v.Type)
		}
	}
	if t.Elem != nil {
		b.count(t.Elem)
	}
}

func (b *builder) count(t *model.Type) {
	if t.Recursive || t.Kind == model.Struct || t.Kind == model.Union || t.Kind == model.Enum {
		if b.uses[t]++; b.uses[t] > 1 {
			return
		}
	}
	b.countParts(t)
}

// of returns the schema of t, with the type's own description.
func (b *builder) of(t *model.Type, c *model.Constraints) *Schema {
	if c == nil {
		c = &model.Constraints{}
	}
	doc, t := t.WireDoc(), t.Deref()
	const leastBytes = 3 // of a schema or an enum's value, with its comma
	b.budget -= leastBytes * (1 + len(t.Allowed(c)))
	if b.uses == nil && b.budget < 0 {
		return anything()
	}
	if !t.Recursive && b.uses[t] < 2 || c.Elem != nil || c.Enum != nil {
		s := b.inline(t, c)
		s.Description = b.describe(doc, t, c)
		return s
	}
	s := &Schema{Ref: "#/$defs/" + b.define(t)}
	if !b.output {
		constrain(s, c)
	}
	return s
}

// define puts t in $defs and returns its name there.
func (b *builder) define(t *model.Type) string {
	if name, ok := b.names[t]; ok {
		return name
	}
	base := asciiName(t.Name)
	name := base
	if b.defs[name] != nil && t.PkgName != "" {
		name = asciiName(t.PkgName) + "." + base
	}
	for b.defs[name] != nil {
		b.namesakes[base]++
		name = base + strconv.Itoa(b.namesakes[base]+1)
	}
	b.names[t], b.defs[name] = name, anything()
	none := &model.Constraints{}
	s := b.inline(t, none)
	s.Description = b.describe(t.Doc, t, none)
	b.defs[name] = s
	return name
}

// asciiName keeps the part of a Go name that a $ref can hold unescaped.
func asciiName(name string) string {
	var kept []byte
	for _, c := range []byte(name) {
		if c < 0x80 {
			kept = append(kept, c)
		}
	}
	return cmp.Or(string(kept), "Type")
}

// anything returns {}. A zero Schema would be written as true, which some hosts
// refuse.
func anything() *Schema { return &Schema{Extras: map[string]any{}} }
