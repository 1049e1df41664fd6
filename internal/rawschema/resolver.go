package rawschema

import (
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Resolver follows references within one schema. It opens each level once,
// however many references lead through it.
type Resolver struct {
	value    mcpjson.Raw
	children map[string]*Resolver
}

// NewResolver returns a resolver for the references in root.
func NewResolver(root mcpjson.Raw) *Resolver { return &Resolver{value: root} }

// Resolve returns the target of a JSON pointer such as "#/$defs/Point". It
// returns nil if there is none, and for an anchor or another document.
func (r *Resolver) Resolve(ref string) mcpjson.Raw {
	steps := strings.Split(ref, "/")
	if steps[0] != "#" {
		return nil
	}
	for _, step := range steps[1:] {
		step = strings.ReplaceAll(strings.ReplaceAll(unescape(step), "~1", "/"), "~0", "~")
		if r = r.child(step); r == nil {
			return nil
		}
	}
	return r.value
}

func (r *Resolver) child(name string) *Resolver {
	if r.children == nil {
		r.children = map[string]*Resolver{}
		for _, m := range Open(r.value) {
			r.children[m.Name] = NewResolver(m.Value)
		}
		for i, element := range elements(r.value) {
			r.children[strconv.Itoa(i)] = NewResolver(element)
		}
	}
	return r.children[name]
}

// unescape decodes %20 and its like. Package url would add to every server.
func unescape(s string) string {
	var out []byte
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
