package mcpschema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/internal/suggest"
)

// faults flattens the validator's tree of errors about root.
func (s *schema) faults(e *jsonschema.ValidationError, root any) (faults []fault) {
	at := e.InstanceLocation
	members := func(names []string, problem func(name string) string) []fault {
		// No more are shown, and each may cost a search for a suggestion.
		for _, name := range slices.Sorted(slices.Values(names))[:min(len(names), maxFaults)] {
			faults = append(faults, fault{append(slices.Clip(at), name), problem(name)})
		}
		return faults
	}
	requiredWith := func(other string) func(string) string {
		return func(string) string { return "is required when " + strconv.Quote(other) + " is given" }
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.AllOf, *kind.Reference:
		for _, cause := range e.Causes {
			if faults = append(faults, s.faults(cause, root)...); len(faults) > 4*maxFaults {
				faults = firstFaults(faults)
			}
		}
		return faults
	case *kind.Required:
		return members(k.Missing, func(string) string { return "is required" })
	case *kind.DependentRequired:
		return members(k.Missing, requiredWith(k.Prop))
	case *kind.Dependency:
		return members(k.Missing, requiredWith(k.Prop))
	case *kind.AdditionalProperties:
		known := s.propertyNames(e.SchemaURL)
		return members(k.Properties, func(name string) string { return unknown(name, known, len(at) == 0) })
	case *kind.PropertyNames:
		// The validator's path is not to be trusted here: it shares it with later values.
		return []fault{{nil, "the key " + show(k.Property) + " is not allowed"}}
	case *kind.AnyOf:
		return s.noAlternative(e, root)
	case *kind.OneOf:
		if k.Subschemas == nil {
			return s.noAlternative(e, root)
		}
	}
	return []fault{{at, problem(e.ErrorKind, valueAt(root, at))}}
}

func valueAt(value any, path []string) any {
	for _, step := range path {
		value = child(value, step)
	}
	return value
}

// propertyNames returns those of the schema at a URL, or nil if it has other ways
// to allow a name, or an address of its own.
func (s *schema) propertyNames(url string) []string {
	object := rawschema.Open(rawschema.NewResolver(s.text).Resolve(strings.TrimPrefix(url, address)))
	if object == nil || object.Get("patternProperties") != nil {
		return nil
	}
	names := []string{}
	for _, property := range object.Properties() {
		names = append(names, property.Name)
	}
	return names
}

func unknown(name string, known []string, isArgument bool) string {
	problem := "unknown field"
	if isArgument {
		problem = "unknown argument"
	}
	switch i := suggest.NearestKey(name, known); {
	case i >= 0:
		return problem + "; did you mean " + strconv.Quote(known[i]) + "?"
	case known == nil:
		return problem
	case len(known) == 0:
		return problem + "; none are accepted"
	}
	return problem + "; must be " + oneOf(known)
}

// noAlternative explains a value that fits no alternative of an anyOf or a oneOf.
// Those of another type are no help, unless there are no others.
func (s *schema) noAlternative(e *jsonschema.ValidationError, root any) []fault {
	var (
		at     = e.InstanceLocation
		types  []string
		values []any
		others [][]fault
	)
	for _, cause := range e.Causes {
		inner := cause
		for _, isRef := inner.ErrorKind.(*kind.Reference); isRef && len(inner.Causes) == 1; _, isRef = inner.ErrorKind.(*kind.Reference) {
			inner = inner.Causes[0]
		}
		here := len(inner.InstanceLocation) == len(at)
		if k, ok := inner.ErrorKind.(*kind.Type); ok && here {
			types = append(types, k.Want...)
		} else if k, ok := inner.ErrorKind.(*kind.Const); ok && here {
			values = append(values, k.Want)
		} else {
			others = append(others, s.faults(cause, root))
		}
	}
	if len(values) > 0 {
		others = append(others, []fault{{at, problem(&kind.Enum{Want: values}, valueAt(root, at))}})
	}
	switch len(others) {
	case 0:
		return []fault{{at, problem(&kind.Type{Want: types}, valueAt(root, at))}}
	case 1:
		return others[0]
	}
	const most = 5
	var reasons []string
	for _, faults := range others[:min(len(others), most)] {
		first := firstFaults(faults)[0]
		if below := first.path[min(len(at), len(first.path)):]; len(below) > 0 {
			first.problem = show(strings.Join(below, ".")) + " " + first.problem
		}
		reasons = append(reasons, cut(first.problem, 200))
	}
	return []fault{{at, "must fit one of " + strconv.Itoa(len(others)) + " alternatives: " + strings.Join(reasons, "; or ")}}
}
