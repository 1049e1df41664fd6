package analyze

import (
	"go/types"
	"iter"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A few lines of Go can describe a type of any size. These limits, which
// docs/diagnostics.md states, keep the work and the output in proportion.
const (
	// maxParts limits a type once its aliases are written out, since go/types
	// walks all of that to compare or hash it.
	maxParts = 100_000
	// maxNesting limits how deep types hold one another, recursion aside.
	maxNesting = 512
	// maxEmbedding limits embedded structs within embedded structs. The code
	// for a promoted field checks each pointer on the way to it.
	maxEmbedding = 32
	// maxTypes limits the types of a package's arguments, and of its results.
	// Instances of generic types can double at each level.
	maxTypes = 50_000
)

// An extent is the size of a type as it would be written with no aliases.
type extent struct{ parts, depth int }

// measure returns a type's extent, in time linear in its source. A defined type
// is one part, with its type arguments. Parts are counted to just past maxParts.
func (p *program) measure(t types.Type) extent {
	t = types.Unalias(t)
	if e, known := p.extents[t]; known {
		return e
	}
	e := extent{parts: 1}
	p.extents[t] = e // an interface's methods may mention it
	for _, part := range partsOf(t) {
		inner := p.measure(part)
		e = extent{min(e.parts+inner.parts, maxParts+1), max(e.depth, inner.depth+1)}
	}
	p.extents[t] = e
	return e
}

func partsOf(t types.Type) (parts []types.Type) {
	add := func(vars iter.Seq[*types.Var]) {
		for v := range vars {
			parts = append(parts, v.Type())
		}
	}
	switch t := t.(type) {
	case *types.Named:
		return slices.Collect(t.TypeArgs().Types())
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		add(t.Fields())
	case *types.Signature:
		add(t.Params().Variables())
		add(t.Results().Variables())
	case *types.Interface:
		for method := range t.Methods() {
			parts = append(parts, method.Type())
		}
	}
	return parts
}

// fits reports whether t is within the limits, and says why not.
func (b *typeBuilder) fits(t types.Type, s site) bool {
	switch e := b.measure(t); {
	case e.parts > maxParts:
		b.fault(s, "declare the types within it as defined types, with no =", "this type has over %d parts once it is written out", maxParts)
	case e.depth > maxNesting:
		b.faultTooDeep(s)
	default:
		return true
	}
	return false
}

func (b *typeBuilder) faultTooDeep(s site) {
	b.fault(s, "make it flatter", "this type is nested over %d levels deep", maxNesting)
}

// hasRoomForType reports whether another type may be modelled, and says once why not.
func (b *typeBuilder) hasRoomForType(s site) bool {
	if len(b.all) >= maxTypes && !b.full {
		b.full = true
		b.fault(s, "use fewer, or split the package", "the package's features use over %d types", maxTypes)
	}
	return !b.full
}

// checkNesting reports the first type that is too deep. A recursive type
// is a reference in a schema, and so starts the count again.
func (b *typeBuilder) checkNesting() {
	depths := map[*model.Type]int{}
	var depth func(*model.Type) int
	depth = func(t *model.Type) int {
		if _, known := depths[t]; !known {
			depths[t] = 0
			for _, child := range t.Children() {
				below := 0
				if !child.Recursive {
					below = depth(child)
				}
				depths[t] = max(depths[t], below+1)
			}
		}
		return depths[t]
	}
	if i := slices.IndexFunc(b.all, func(t *model.Type) bool { return depth(t) > maxNesting }); i >= 0 {
		b.faultTooDeep(b.firstUse[b.all[i]].site)
	}
}
