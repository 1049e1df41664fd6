package profile

import (
	"slices"

	"github.com/mcpgen/mcpgen/internal/jspattern"
	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// hint keeps a keyword that some hosts strip.
func (c *converter) hint(n *node, keyword string, value mcpjson.Raw) {
	if n.out.Get(keyword) == nil {
		c.hintBytes += len(keyword) + len(value) + len(`"":,`)
	}
	n.out.Set(keyword, value)
}

// choices keeps an enum, which Gemini takes only of strings that are not empty.
func (c *converter) choices(n *node, kind string) {
	values := n.source.Take("enum").List("enum")
	plain := kind == "string" && !slices.ContainsFunc(values, func(v mcpjson.Raw) bool {
		return v.Kind() != mcpjson.String || len(v) == len(`""`)
	})
	switch {
	case len(values) == 0 || kind == "null":
	case c.strict != nil:
		c.countChoices(n.place, len(values))
		fallthrough
	case plain:
		n.out.Set("enum", rawschema.Array(values))
	default:
		n.notes = append(n.notes, "One of "+list(values)+".")
	}
}

// strictFormats are the formats of OpenAI's strict mode. Gemini takes the first.
var strictFormats = []string{"date-time", "date", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

// constraints says a value's format and bounds, and keeps those that it may.
func (c *converter) constraints(n *node, kind, pattern string) {
	taken := n.source.Take("format", "contentEncoding", "contentMediaType",
		"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "minItems", "maxItems", "uniqueItems")
	n.notes = append(n.notes, constraintNotes(taken)...)
	if kind == "" {
		return
	}
	for _, m := range taken {
		keep := m.Value.Kind() == mcpjson.Number
		switch m.Name {
		case "format":
			i := slices.Index(strictFormats, taken.Text("format"))
			keep = kind == "string" && (i == 0 || i > 0 && c.strict != nil)
		case "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
			keep = keep && c.strict != nil
		}
		if keep {
			c.hint(n, m.Name, m.Value)
		}
	}
	if c.strict == nil {
		c.inclusive(n, "minimum", taken.Get("exclusiveMinimum"), +1)
		c.inclusive(n, "maximum", taken.Get("exclusiveMaximum"), -1)
	}
	if portable, ok := jspattern.Portable(pattern); ok && pattern != "" {
		c.hint(n, "pattern", rawschema.String(portable))
	}
}

// inclusive states an exclusive bound as the nearest inclusive one that refuses
// no valid value.
func (c *converter) inclusive(n *node, keyword string, bound mcpjson.Raw, inward int64) {
	own := n.out.Get(keyword)
	whole, isWhole := bound.Int()
	next := whole + inward
	if isWhole && n.out.Text("type") == "integer" && (next > whole) == (inward > 0) {
		if ownWhole, ok := own.Int(); own == nil || ok && (next > ownWhole) == (inward > 0) {
			c.hint(n, keyword, integer(next))
		}
	} else if own == nil && bound.Kind() == mcpjson.Number {
		c.hint(n, keyword, bound)
	}
}

func (c *converter) annotations(n *node, annotations rawschema.Object) {
	if value := annotations.Get("default"); value != nil && value.Kind() != mcpjson.Null {
		n.notes = append(n.notes, "Default: "+string(value)+".")
		if c.strict == nil {
			c.hint(n, "default", value)
		}
	}
	if examples := annotations.List("examples"); len(examples) > 0 {
		n.notes = append(n.notes, "For example "+list(examples)+".")
	}
	// No API knows this keyword, but a client that did not see it could not call.
	if header := annotations.Get("x-mcp-header"); header != nil {
		c.hint(n, "x-mcp-header", header)
	}
}
