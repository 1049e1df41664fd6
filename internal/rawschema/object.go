// Package rawschema reads and edits JSON Schemas as JSON text, with no
// reflection. It is the runtime's only representation of a schema.
//
// A schema is opened one level at a time, and keeps the order of its keywords
// and properties, because models write arguments in that order. Malformed parts
// read as absent. Opening a level scans all that is below it, so a caller that
// descends must bound its depth.
//
// Every server links this code, and no request waits on it. So its small
// functions are kept from being inlined, which would add over 80 KB.
package rawschema

import (
	"slices"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An Object is one level of a schema, or of a keyword such as "properties" that
// maps names to schemas. Its values share memory with the text it came from.
type Object []Member

// A Member is a keyword or a name, with its value.
type Member struct {
	Name  string
	Value mcpjson.Raw
}

// Open returns the members of a JSON object. Any other value has none.
//
//go:noinline
func Open(raw mcpjson.Raw) Object {
	var o Object
	for name, value := range raw.Members() {
		o = append(o, Member{name, value})
	}
	return o
}

// Get returns the first value with that name, or nil.
//
//go:noinline
func (o Object) Get(name string) mcpjson.Raw {
	for _, m := range o {
		if m.Name == name {
			return m.Value
		}
	}
	return nil
}

// Text returns the named value if it is a string, and otherwise "".
//
//go:noinline
func (o Object) Text(name string) string {
	text, _ := o.Get(name).Text()
	return text
}

// Texts returns the strings of the named array.
//
//go:noinline
func (o Object) Texts(name string) []string {
	var texts []string
	for _, element := range o.List(name) {
		if text, ok := element.Text(); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// List returns the elements of the named array.
//
//go:noinline
func (o Object) List(name string) []mcpjson.Raw { return elements(o.Get(name)) }

//go:noinline
func elements(array mcpjson.Raw) []mcpjson.Raw { return slices.Collect(array.Elements()) }

// Set replaces the named value in its place, or adds it at the end.
//
//go:noinline
func (o *Object) Set(name string, value mcpjson.Raw) {
	for i := range *o {
		if (*o)[i].Name == name {
			(*o)[i].Value = value
			return
		}
	}
	*o = append(*o, Member{name, value})
}

// Take removes the named members, and returns them in the order they had.
//
//go:noinline
func (o *Object) Take(names ...string) Object {
	var kept, taken Object
	for _, m := range *o {
		if slices.Contains(names, m.Name) {
			taken = append(taken, m)
		} else {
			kept = append(kept, m)
		}
	}
	*o = kept
	return taken
}

// Raw returns the object as JSON, which is compact if its values are.
//
//go:noinline
func (o Object) Raw() mcpjson.Raw {
	out := mcpjson.Raw{'{'}
	for i, m := range o {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(mcpjson.AppendString(out, m.Name), ':'), m.Value...)
	}
	return append(out, '}')
}

// Array returns a JSON array of values.
//
//go:noinline
func Array(values []mcpjson.Raw) mcpjson.Raw {
	out := mcpjson.Raw{'['}
	for i, value := range values {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(out, value...)
	}
	return append(out, ']')
}

// String returns text as a JSON string.
//
//go:noinline
func String(text string) mcpjson.Raw { return mcpjson.AppendString(nil, text) }

// Strings returns a JSON array of strings.
//
//go:noinline
func Strings(texts []string) mcpjson.Raw {
	values := make([]mcpjson.Raw, len(texts))
	for i, text := range texts {
		values[i] = String(text)
	}
	return Array(values)
}
