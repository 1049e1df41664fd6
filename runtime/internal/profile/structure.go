package profile

import (
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// object converts an object's properties. Gemini refuses additionalProperties,
// so a map's keys and values are said in words.
func (c *converter) object(n *node) {
	taken := n.source.Take("properties", "required", "propertyNames", "additionalProperties")
	required := taken.Required()
	var properties rawschema.Object
	var names []string
	for _, p := range taken.Properties() {
		if string(p.Value) == "false" {
			continue
		}
		at := n.deeper("." + p.Name)
		at.objects++
		schema := c.convert(p.Value, at)
		if c.strict != nil {
			schema = c.strictProperty(p, schema, required[p.Name], at)
		}
		if required[p.Name] || c.strict != nil {
			names = append(names, p.Name)
		}
		delete(required, p.Name)
		properties = append(properties, rawschema.Member{Name: p.Name, Value: schema.Raw()})
	}
	if len(required) > 0 { // Gemini refuses to require what is not declared
		n.source.Set("required", taken.Get("required"))
	}
	if taken.Get("properties") != nil || c.strict != nil {
		n.out.Set("properties", properties.Raw())
	}
	if names != nil || c.strict != nil {
		n.out.Set("required", rawschema.Strings(names))
	}

	others := taken.Get("additionalProperties")
	isMap := others != nil && string(others) != "false"
	if c.strict != nil {
		// An object that only fails to forbid other keys loses nothing by closing.
		if isMap || others == nil && properties == nil && n.depth > 0 {
			c.notStrict(n.place, "is a map")
		}
		n.out.Set("additionalProperties", mcpjson.Raw("false"))
		return
	}
	if keys := taken.Get("propertyNames"); keys != nil {
		n.notes = append(n.notes, "Keys: "+string(c.quote(keys, n.place))+".")
	}
	if isMap {
		values := "any JSON"
		if len(rawschema.Open(others)) > 0 {
			values = string(c.quote(others, n.deeper(".*")))
		}
		if properties == nil {
			n.notes = append(n.notes, "A map. Values: "+values+".")
		} else {
			n.notes = append(n.notes, "Values of other keys: "+values+".")
		}
	}
}

// array gives every array one schema for its items. A tuple's is any of its
// positions' schemas, and its order is left to be quoted.
func (c *converter) array(n *node) {
	items := n.source.Get("items")
	positions := append(n.source.List("prefixItems"), n.source.List("items")...)
	if len(positions) == 0 {
		n.source.Take("items")
	} else {
		if items.Kind() == mcpjson.Object {
			positions = append(positions, items)
		}
		items = nil
		// Both forms are written out, so a tuple in a tuple would double each time.
		if !c.inTuple {
			c.inTuple = true
			defer func() { c.inTuple = false }()
			items = rawschema.Object{{Name: "anyOf", Value: rawschema.Array(positions)}}.Raw()
		}
	}
	n.out.Set("items", c.convert(items, n.deeper("[]")).Raw())
}

func (c *converter) union(n *node) {
	var branches []mcpjson.Raw
	for _, branch := range n.source.Take("anyOf").List("anyOf") {
		if string(branch) == "false" {
			continue
		}
		converted := c.convert(branch, n.deeper(""))
		if len(converted) == 1 && converted[0].Name == "anyOf" {
			branches = append(branches, converted.List("anyOf")...)
		} else {
			branches = append(branches, converted.Raw())
		}
	}
	if branches == nil {
		n.source.Set("not", mcpjson.Raw("{}"))
		return
	}
	n.out.Set("anyOf", rawschema.Array(branches))
}
