package analyze

import (
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// markRecursive marks the defined types of every cycle, which it finds as
// Tarjan's strongly connected components.
func markRecursive(all []*model.Type) {
	const finished = 1 << 30
	index := map[*model.Type]int{}
	var stack []*model.Type
	var visit func(*model.Type) int
	visit = func(t *model.Type) (lowest int) {
		if i, ok := index[t]; ok {
			return i
		}
		own, start := len(index), len(stack)
		index[t], lowest = own, own
		stack = append(stack, t)
		held := t.Children()
		for _, child := range held {
			lowest = min(lowest, visit(child))
		}
		if lowest < own {
			return lowest
		}
		component := stack[start:]
		stack = stack[:start]
		cyclic := len(component) > 1 || slices.Contains(held, t)
		// Embedding can close a cycle that passes through no defined type.
		unnamed := !slices.ContainsFunc(component, func(t *model.Type) bool { return t.Name != "" })
		for _, member := range component {
			index[member] = finished
			member.Recursive = cyclic && (member.Name != "" || unnamed && member.Kind == model.Struct)
		}
		// A schema has no place for a wrapper, so what it wraps is defined instead.
		for _, member := range component {
			if member.IsWrapper() && (member.Recursive || cyclic && member.Kind == model.Converted) {
				member.Recursive, member.Deref().Recursive = member.Kind == model.Pointer, true
			}
		}
		return finished
	}
	for _, t := range all {
		visit(t)
	}
}
