package profile

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The limits that OpenAI documents for one schema in strict mode.
const (
	strictMaxNesting    = 10
	strictMaxProperties = 5000
	strictMaxChoices    = 1000
)

// strictState is what a converter gathers on its way to OpenAI's strict mode.
type strictState struct {
	obstacle            string // the first thing that cannot be said
	properties, choices int
	nulls               map[string]nullUse // by property name

	definitions []definition
	names       map[string]string // in $defs, by the reference in the source
	taken       map[string]bool   // those names
}

// A nullUse says what null is for a property.
type nullUse uint8

const (
	nullRefused nullUse = iota
	nullAbsent
	nullValue
)

type definition struct {
	name, ref string
	path      string // of its first use
}

func newStrictState() *strictState {
	return &strictState{nulls: map[string]nullUse{}, names: map[string]string{}, taken: map[string]bool{}}
}

// notStrict records why strict mode cannot state the tool.
func (c *converter) notStrict(at place, problem string) {
	if c.strict != nil && c.strict.obstacle == "" {
		subject := "its input"
		if at.path != "" {
			subject = strconv.Quote(at.path)
		}
		c.strict.obstacle = subject + " " + problem
	}
}

func (c *converter) limit(at place, n, most int, things string) {
	if n > most {
		c.notStrict(at, "passes the limit of "+strconv.Itoa(most)+" "+things)
	}
}

func (c *converter) countChoices(at place, n int) {
	c.strict.choices += n
	c.limit(at, c.strict.choices, strictMaxChoices, "enum values")
}

// strictProperty returns a property's converted schema, which takes null too if
// the property is optional.
func (c *converter) strictProperty(p rawschema.Member, schema rawschema.Object, required bool, at place) rawschema.Object {
	use := nullRefused
	switch nullable := slices.Contains(c.typesIn(p.Value, 0), "null"); {
	case nullable && !required:
		c.notStrict(at, "tells null from absent")
	case nullable:
		use = nullValue
	case !required:
		use = nullAbsent
	}
	// Nulls are removed by name, in one pass that need not follow the schema.
	if other := c.strict.nulls[p.Name]; other == nullRefused {
		c.strict.nulls[p.Name] = use
	} else if use != nullRefused && use != other {
		c.notStrict(at, "has a name that is optional in one object and nullable in another")
	}
	c.strict.properties++
	c.limit(at, c.strict.properties, strictMaxProperties, "properties")
	c.limit(at, at.objects, strictMaxNesting, "levels")
	if use != nullAbsent {
		return schema
	}
	if schema.Get("x-mcp-header") != nil { // which must be on a schema of one type
		c.notStrict(at, "is an optional header")
	}
	either := schema.Take("title", "description")
	branches := schema.List("anyOf")
	if branches == nil {
		branches = append(branches, schema.Raw())
	}
	either.Set("anyOf", rawschema.Array(append(branches, mcpjson.Raw(`{"type":"null"}`))))
	return either
}

// refer writes a reference. Its target moves to $defs, as a pointer into the
// source would not survive the conversion.
func (c *converter) refer(n *node, ref string) {
	s := c.strict
	if c.resolver.Resolve(ref) == nil {
		c.notStrict(n.place, "refers to a schema that is not there")
	}
	if s.names[ref] == "" {
		name := ref[strings.LastIndexAny(ref, "#/")+1:]
		if name == "" || strings.ContainsAny(name, "~% ") {
			name = "Type"
		}
		for s.taken[name] {
			name += strconv.Itoa(len(s.definitions))
		}
		s.names[ref], s.taken[name] = name, true
		s.definitions = append(s.definitions, definition{name, ref, n.path})
	}
	// The API takes no keyword beside a reference, not even a description.
	reference := rawschema.Object{{Name: "$ref", Value: rawschema.String("#/$defs/" + s.names[ref])}}
	if n.out.Get("enum") != nil {
		n.notes = append(n.notes, "One of "+list(n.out.List("enum"))+".")
	}
	if n.out = n.out.Take("title", "description"); n.out == nil && n.notes == nil {
		n.out = reference
	} else {
		n.out.Set("anyOf", rawschema.Array([]mcpjson.Raw{reference.Raw()}))
	}
}

// addDefinitions converts each target of a reference once.
func (c *converter) addDefinitions(root *node) {
	var all rawschema.Object
	for i := 0; i < len(c.strict.definitions) && c.strict.obstacle == ""; i++ { // converting one can add more
		d := c.strict.definitions[i]
		schema := c.convert(c.resolver.Resolve(d.ref), place{path: d.path, depth: 1})
		all = append(all, rawschema.Member{Name: d.name, Value: schema.Raw()})
	}
	if all != nil {
		root.out.Set("$defs", all.Raw())
	}
}

// nullIsAbsent says of each property's name whether null stands for absence. It
// returns nil if it never does.
func (s *strictState) nullIsAbsent() map[string]bool {
	names, some := map[string]bool{}, false
	for name, use := range s.nulls {
		names[name] = use == nullAbsent
		some = some || use == nullAbsent
	}
	if !some {
		return nil
	}
	return names
}
