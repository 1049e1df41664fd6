package analyze

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// headerToken is RFC 9110's grammar for a field name.
var headerToken = regexp.MustCompile("^[A-Za-z0-9!#$%&'*+.^_`|~-]+$")

// checkHeaders checks that each header= under a tool's arguments names one
// value, which a client can find by following properties alone.
func (a *analyzer) checkHeaders(m mark, args *model.Type) {
	if !a.decoded.hasHeaders {
		return
	}
	var order []*model.Type
	seen := map[*model.Type]bool{}
	var visit func(*model.Type)
	visit = func(t *model.Type) {
		if !seen[t] {
			seen[t] = true
			for _, child := range t.Children() {
				visit(child)
			}
			order = append(order, t)
		}
	}
	visit(args)

	// A type that is reached twice, or through a collection, is no one value.
	repeated := map[*model.Type]bool{}
	var repeat func(*model.Type)
	repeat = func(t *model.Type) {
		if !repeated[t] {
			repeated[t] = true
			for _, child := range t.Children() {
				repeat(child)
			}
		}
	}
	reached := map[*model.Type]bool{args: true}
	for _, t := range order {
		for _, child := range t.Children() {
			if reached[child] || t.Kind != model.Struct && !t.IsWrapper() {
				repeat(child)
			}
			reached[child] = true
		}
	}

	// A nullable value is one alternative of its schema, and a hidden one is not in
	// it, so neither is a plain property. The order has each type after all that
	// it holds.
	within := map[*model.Type]*model.Field{}
	obstacle := func(t *model.Type, f *model.Field) *model.Field {
		if f.Nullable || f.Unadvertised {
			return f
		}
		return within[t]
	}
	for _, t := range slices.Backward(order) {
		for _, f := range t.Fields {
			within[f.Type.Deref()] = cmp.Or(within[f.Type.Deref()], obstacle(t, f))
		}
	}

	names := map[string]string{}
	for _, t := range order {
		for _, f := range t.Fields {
			if f.Header == "" {
				continue
			}
			pos, key := a.argumentPos(f, m), strings.ToLower(f.Header)
			a.headers[a.fields[f].header] = true
			switch outer := obstacle(t, f); {
			case repeated[t]:
				a.Errorf(pos, "header %s could have several values in a call to %s", f.Header, m.obj.Name()).
					Hint("a header cannot be inside an array, a map or a union, or in a type that is used twice")
			case outer != nil && outer.Unadvertised:
				a.Errorf(pos, "header %s is inside a hidden argument of %s, so no client is told to send it", f.Header, m.obj.Name()).
					Hint("remove the header, or do not hide %s", outer.GoName)
			case outer != nil && outer.Type.KeepsNull():
				a.Errorf(pos, "header %s is on or inside an mcp.Optional of %s, and a header cannot say null", f.Header, m.obj.Name()).
					Hint("remove the header, or make %s a pointer", outer.GoName)
			case outer != nil:
				a.Errorf(pos, "header %s is on or inside a nullable argument of %s", f.Header, m.obj.Name()).
					Hint("remove nullable: an optional argument can be left out")
			case names[key] != "":
				a.Errorf(pos, "header %s is also used by argument %q", f.Header, names[key]).Hint("give each its own; letter case does not count")
			}
			names[key] = f.Name
		}
	}
}
