package compat

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// An effect is what a change does to the set of values that a schema allows.
type effect int

const (
	widens effect = 1 << iota
	narrows
	neither effect = 0
	both           = widens | narrows
)

// A direction is the way that values travel.
type direction struct {
	whole, part string // names the root, and a place below it
	breaks      effect
}

var (
	arguments = direction{"arguments", "argument", narrows}
	results   = direction{"result", "result field", widens}
)

var (
	anything  = &schema.Schema{}
	anyString = &schema.Schema{Type: "string"}
)

// A comparison walks two schemas side by side. It visits each pair of bodies
// once and never backtracks, so the changes of a type that is shared or
// recursive are reported where it is first met.
type comparison struct {
	*report
	direction
	seen map[[2]*schema.Schema]bool
}

func newComparison(r *report, d direction) *comparison {
	return &comparison{r, d, map[[2]*schema.Schema]bool{}}
}

func (c *comparison) notef(at *manifest.Path, e effect, format string, args ...any) {
	if c.budget < 0 {
		return
	}
	place := c.whole
	if at != nil {
		place = c.part + " " + at.String()
	}
	message := place + ": " + fmt.Sprintf(format, args...)
	if c.spend(len(c.subject) + len(message)) {
		c.addf(e&c.breaks != 0, "%s", message)
	}
}

// schemas compares what two places say of themselves, and then their bodies.
func (c *comparison) schemas(at *manifest.Path, a, b *schema.Schema) {
	c.depth++
	defer func() { c.depth-- }()
	if !c.spend(placeCost(a) + placeCost(b)) {
		return
	}
	c.descriptions(at, a, b)
	if schema.Canonical(a.Default) != schema.Canonical(b.Default) {
		c.notef(at, neither, "%s", transition("default", schema.Show(a.Default), schema.Show(b.Default)))
	}
	if before, after := schema.Header(a), schema.Header(b); before != after {
		c.notef(at, neither, "%s", transition("header", before, after))
	}
	switch {
	case schema.Nullable(a) == schema.Nullable(b) || schema.AllowsAny(schema.Body(a)) || schema.AllowsAny(schema.Body(b)):
	case schema.Nullable(b):
		c.notef(at, widens, "may now be null")
	default:
		c.notef(at, narrows, "may no longer be null")
	}
	c.bodies(at, schema.Body(a), schema.Body(b))
}

func (c *comparison) bodies(at *manifest.Path, a, b *schema.Schema) {
	pair := [2]*schema.Schema{a, b}
	if c.seen[pair] || !c.spend(bodyCost(a)+bodyCost(b)) {
		return
	}
	c.seen[pair] = true

	unknownA, unknownB := schema.Unknown(a), schema.Unknown(b)
	keywords := slices.AppendSeq(slices.Collect(maps.Keys(unknownA)), maps.Keys(unknownB))
	slices.Sort(keywords)
	for _, key := range slices.Compact(keywords) {
		if unknownA[key] != unknownB[key] {
			c.notef(at, both, "keyword %q changed, with unknown effect", key)
		}
	}

	switch {
	case schema.AllowsAny(a) && !schema.AllowsAny(b):
		c.notef(at, narrows, "type changed from any to %s", typeName(b))
	case schema.AllowsAny(b) && !schema.AllowsAny(a):
		c.notef(at, widens, "type changed from %s to any", typeName(a))
	case a.AnyOf != nil || b.AnyOf != nil:
		c.unions(at, a, b)
	case a.Type == b.Type:
		c.parts(at, a, b)
	case a.Type == "integer" && b.Type == "number":
		c.notef(at, widens, "type changed from integer to number")
		c.parts(at, a, b)
	case a.Type == "number" && b.Type == "integer":
		c.notef(at, narrows, "type changed from number to integer")
		c.parts(at, a, b)
	default:
		c.notef(at, both, "type changed from %s to %s", typeName(a), typeName(b))
	}
}

func typeName(s *schema.Schema) string {
	switch {
	case s.AnyOf != nil:
		return "union"
	case schema.AllowsAny(s):
		return "any"
	}
	return cmp.Or(s.Type, "enum")
}

// parts compares two bodies of one type.
func (c *comparison) parts(at *manifest.Path, a, b *schema.Schema) {
	c.scalars(at, a, b)
	switch a.Type {
	case "array":
		c.bound(at, "minItems", schema.Lower, atLeast(a.MinItems), atLeast(b.MinItems))
		c.bound(at, "maxItems", schema.Upper, schema.Count(a.MaxItems), schema.Count(b.MaxItems))
		switch {
		case b.UniqueItems && !a.UniqueItems:
			c.notef(at, narrows, "items must now be unique")
		case a.UniqueItems && !b.UniqueItems:
			c.notef(at, widens, "items may now repeat")
		}
		c.schemas(at.With("[]"), cmp.Or(a.Items, anything), cmp.Or(b.Items, anything))
	case "object":
		c.objects(at, a, b)
	}
}

// unions pairs each variant that may be sent with the one that must take it. A
// body that is no union counts as a union of one.
func (c *comparison) unions(at *manifest.Path, a, b *schema.Schema) {
	sent, taken := variants(a), variants(b)
	lost, gained := "removed", "added"
	if c.direction == results {
		sent, taken, lost, gained = taken, sent, gained, lost
	}
	sentNames, takenNames := variantNames(sent), variantNames(taken)
	takers := map[string]*schema.Schema{}
	for i, v := range taken {
		takers[takenNames[i]] = v
	}
	used := map[*schema.Schema]bool{}
	for i, v := range sent {
		name, typ := sentNames[i], schema.Body(v).Type
		taker := takers[name]
		if taker == nil || name == typ {
			taker = cmp.Or(c.closestObject(schema.Body(v), taken), taker)
		}
		taker = cmp.Or(taker, takers[typ], takers[strings.Replace(typ, "integer", "number", 1)])
		if taker == nil {
			c.notef(at, c.breaks, "variant %s %s", name, lost)
			continue
		}
		if used[taker] = true; c.direction == results {
			v, taker = taker, v
		}
		c.schemas(at.With("("+name+")"), v, taker)
	}
	for i, v := range taken {
		if !used[v] {
			c.notef(at, neither, "variant %s %s", takenNames[i], gained)
		}
	}
}

func variants(s *schema.Schema) []*schema.Schema {
	if s.AnyOf == nil {
		return []*schema.Schema{{AllOf: []*schema.Schema{s}}}
	}
	return s.AnyOf
}

// variantNames names each variant by its tag, or else its type and, among several
// objects, what it requires. Namesakes are numbered, and so pair up in order.
func variantNames(variants []*schema.Schema) []string {
	names, uses := make([]string, len(variants)), map[string]int{}
	labels := schema.ObjectLabels(variants)
	for i, v := range variants {
		name := cmp.Or(labels[v], typeName(schema.Body(v)))
		if property, value := schema.Tag(schema.Body(v)); property != "" {
			name = property + "=" + value
		}
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, uses[name])
		}
		names[i] = name
	}
	return names
}
