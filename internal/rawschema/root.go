package rawschema

import "github.com/mcpgen/mcpgen/runtime/mcpjson"

// FlattenRoot makes an input schema a plain object with properties, as models'
// APIs refuse a whole request if one tool's root has a combinator. Combinators
// move into the description, and the properties of their branches join the
// root's. It reports whether there were any.
func (o *Object) FlattenRoot() bool {
	moved := o.Take("oneOf", "anyOf", "allOf", "enum", "not")
	o.Set("type", String("object"))
	o.Set("properties", withBranchProperties(o.Properties(), moved).Raw())
	if moved != nil {
		o.AddDescription("The arguments must also satisfy this JSON Schema: " + string(moved.Raw()))
	}
	return moved != nil
}

// withBranchProperties adds the properties that only the branches of
// combinators have. Where branches differ, any of them will do.
func withBranchProperties(properties, combinators Object) Object {
	own := map[string]bool{}
	for _, p := range properties {
		own[p.Name] = true
	}
	var names []string
	variants := map[string][]mcpjson.Raw{}
	for step, branch := range combinators.Subschemas() {
		if step.Keyword == "not" {
			continue
		}
		for _, p := range Open(branch).Properties() {
			if !own[p.Name] && variants[p.Name] == nil {
				names = append(names, p.Name)
			}
			variants[p.Name] = append(variants[p.Name], p.Value)
		}
	}
	for _, name := range names {
		value := variants[name][0]
		if len(variants[name]) > 1 {
			value = Object{{"anyOf", Array(variants[name])}}.Raw()
		}
		properties = append(properties, Member{name, value})
	}
	return properties
}
