package profile

import (
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxDepth bounds the passes over a schema, as each level takes one. What lies
// deeper is quoted in a description.
const maxDepth = 48

const everyType = `[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"},{"type":"array","items":{}},{"type":"null"}]`

// A converter makes one pass over a schema. It writes the portable form unless
// strict is set.
type converter struct {
	root   rawschema.Object
	strict *strictState
	references

	rules     []string // what was said in words, by argument
	hintBytes int      // taken by keywords that Codex does not count
}

//go:noinline
func newConverter(schema mcpjson.Raw) *converter {
	return &converter{root: rawschema.Open(schema), references: newReferences(schema)}
}

// A place is where in the arguments a schema applies.
type place struct {
	path    string // such as filter.tags[]; empty at the root
	depth   int    // in schemas
	objects int    // how many are around it
}

//go:noinline
func (p place) deeper(step string) place {
	return place{strings.TrimPrefix(p.path+wire.Cut(step, 100), "."), p.depth + 1, p.objects}
}

func (p place) String() string {
	if p.path == "" {
		return "the arguments"
	}
	return p.path
}

// A node is a schema on its way through the converter. Each step takes keywords
// from source, and either keeps them in out or says them in notes. What no step
// takes is quoted as JSON.
type node struct {
	place
	source, out rawschema.Object
	notes       []string
}

func (c *converter) convertRoot() rawschema.Object {
	n := &node{source: slices.Clone(c.root)}
	c.merge(n)
	n.source.Rewrite(func(step rawschema.Step, child mcpjson.Raw) mcpjson.Raw {
		if step.Keyword == "anyOf" || step.Keyword == "oneOf" {
			return c.withTarget(child)
		}
		return child
	})
	if n.source.FlattenRoot() {
		c.notStrict(n.place, "must satisfy a combinator")
	}
	c.build(n)
	if c.strict != nil {
		c.addDefinitions(n)
	}
	return n.out
}

func (c *converter) convert(raw mcpjson.Raw, at place) rawschema.Object {
	n := &node{place: at, source: rawschema.Open(raw)}
	if string(raw) == "false" {
		n.source.Set("not", mcpjson.Raw("{}"))
	}
	open := len(c.open)
	c.merge(n)
	c.build(n)
	c.closeReferences(open)
	return n.out
}

func (c *converter) build(n *node) {
	normalize(&n.source)
	annotations := n.source.Take("title", "description", "default", "examples", "x-mcp-header")
	reference := n.source.Take("$ref")
	n.out = n.source.Take("type")
	kind := n.out.Text("type")
	if title := annotations.Text("title"); title != "" {
		c.hint(n, "title", rawschema.String(title))
	}
	if description := annotations.Text("description"); description != "" {
		n.out.Set("description", rawschema.String(description))
	}

	c.choices(n, kind)
	pattern := n.source.Take("pattern").Text("pattern")
	c.constraints(n, kind, pattern)
	c.annotations(n, annotations)
	switch {
	case n.depth > maxDepth:
		c.notStrict(n.place, "is nested too deeply")
		if kind == "array" {
			n.out.Set("items", mcpjson.Raw("{}"))
		}
	case reference != nil && c.strict != nil:
		c.refer(n, reference.Text("$ref"))
	case kind == "object":
		c.object(n)
	case kind == "array":
		c.array(n)
	case kind == "" && n.source.Get("anyOf") != nil:
		c.union(n)
	case kind == "" && c.strict != nil:
		c.notStrict(n.place, "can be any value")
	case kind == "" && n.depth == 1: // hosts send an argument that has no type as a string
		n.out.Set("anyOf", mcpjson.Raw(everyType))
	}

	if rest := assertions(n.source); rest != nil {
		c.notStrict(n.place, "needs the keyword "+rest[0].Name)
		n.notes = append(n.notes, "Must also satisfy "+string(c.quote(rest.Raw(), n.place))+".")
	}
	if pattern != "" { // last, so that no full stop seems a part of it
		n.notes = append(n.notes, "Pattern: "+pattern)
	}
	c.describe(n)
}

// describe adds the notes to the description, unless an earlier server did.
func (c *converter) describe(n *node) {
	if len(n.notes) == 0 {
		return
	}
	notes := strings.Join(n.notes, " ")
	if !strings.HasSuffix(n.out.Text("description"), notes) {
		n.out.AddDescription(notes)
	}
	c.rules = append(c.rules, "- "+n.String()+": "+notes)
}
