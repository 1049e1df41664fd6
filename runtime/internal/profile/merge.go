package profile

import (
	"bytes"
	"slices"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxKeywords is more than JSON Schema has. Merging compares each with each.
const maxKeywords = 100

// merge folds into a schema the target of its $ref and the parts of its allOf.
// What cannot be folded in stays under allOf. Strict mode takes references, so
// there only the root's is followed.
func (c *converter) merge(n *node) {
	var left []mcpjson.Raw
	parts := n.source.Take("allOf").List("allOf")
	for steps := 0; n.depth <= maxDepth && steps < maxDepth; steps++ {
		var part rawschema.Object
		if n.source.Get("$ref") != nil && (c.strict == nil || n.depth == 0) {
			part = c.expand(n.source.Take("$ref").Text("$ref"), n.place)
		} else if len(parts) > 0 {
			part, parts = rawschema.Open(parts[0]), parts[1:]
		} else {
			break
		}
		parts = append(parts, part.Take("allOf").List("allOf")...)
		combine(&n.source, part)
		left = append(left, n.source.Take("allOf").List("allOf")...)
	}
	if c.strict == nil && n.source.Get("$ref") != nil {
		left = append(left, n.source.Take("$ref").Raw())
	}
	if left = append(left, parts...); len(left) > 0 {
		n.source.Set("allOf", rawschema.Array(left))
	}
}

// combine makes schema require all that part does. Keywords on which they
// differ go under allOf.
func combine(schema *rawschema.Object, part rawschema.Object) {
	var clashes rawschema.Object
	// These mean something only together, so they never join another's.
	if schema.Get("if") != nil {
		clashes = part.Take("if", "then", "else")
	}
	if len(part) > maxKeywords {
		clashes, part = append(clashes, part...), nil
	}
	for _, m := range part {
		switch own := schema.Get(m.Name); {
		case own == nil:
			schema.Set(m.Name, m.Value)
		case bytes.Equal(own, m.Value):
		case m.Name == "description":
			schema.AddDescription(part.Text("description"))
		case m.Name == "required":
			schema.Set("required", rawschema.Strings(append(schema.Texts("required"), part.Texts("required")...)))
		case m.Name == "properties":
			schema.Set("properties", combineProperties(rawschema.Open(own), rawschema.Open(m.Value)).Raw())
		case !slices.Contains([]string{"title", "default", "examples", "$defs", "definitions", "$id", "$anchor", "$schema", "$comment"}, m.Name):
			clashes = append(clashes, m)
		}
	}
	if clashes != nil {
		schema.Set("allOf", rawschema.Array(append(schema.List("allOf"), clashes.Raw())))
	}
}

func combineProperties(own, more rawschema.Object) rawschema.Object {
	index := map[string]int{}
	for i, p := range own {
		index[p.Name] = i
	}
	for _, p := range more {
		if i, both := index[p.Name]; both {
			own[i].Value = rawschema.Object{{Name: "allOf", Value: rawschema.Array([]mcpjson.Raw{own[i].Value, p.Value})}}.Raw()
		} else {
			own = append(own, p)
		}
	}
	return own
}
