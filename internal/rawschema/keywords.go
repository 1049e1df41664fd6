package rawschema

import "github.com/mcpgen/mcpgen/runtime/mcpjson"

// Types returns the names that "type" gives, as a string or as an array.
func (o Object) Types() []string {
	if name := o.Text("type"); name != "" {
		return []string{name}
	}
	return o.Texts("type")
}

// Properties returns the schemas of an object's properties, by name.
//
//go:noinline
func (o Object) Properties() Object { return Open(o.Get("properties")) }

// Required returns the set of properties that an object must have.
//
//go:noinline
func (o Object) Required() map[string]bool {
	required := map[string]bool{}
	for _, name := range o.Texts("required") {
		required[name] = true
	}
	return required
}

// A Choice is a value that a schema allows, with its title if it has one.
type Choice struct {
	Value mcpjson.Raw
	Title string
}

// Choices returns the values that a form's field offers, in any of the ways
// that forms have listed them: branches with "const" and "title", or "enum"
// with "enumNames".
func (o Object) Choices() []Choice {
	var choices []Choice
	for _, raw := range append(o.List("oneOf"), o.List("anyOf")...) {
		if branch := Open(raw); branch.Get("const") != nil {
			choices = append(choices, Choice{branch.Get("const"), branch.Text("title")})
		}
	}
	titles := o.Texts("enumNames")
	for i, value := range o.List("enum") {
		choice := Choice{Value: value}
		if i < len(titles) {
			choice.Title = titles[i]
		}
		choices = append(choices, choice)
	}
	return choices
}

// AddDescription appends a paragraph to the schema's description.
func (o *Object) AddDescription(text string) {
	if before := o.Text("description"); before != "" {
		text = before + "\n" + text
	}
	o.Set("description", String(text))
}
