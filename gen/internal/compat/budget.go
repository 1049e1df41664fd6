package compat

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// References let a small schema stand for a large one, and two recursive ones
// can pair up in as many ways as the product of their sizes. So a comparison
// has a budget, in bytes read and written, that grows with the manifests.
const (
	baseBudget    = 64 << 20
	budgetPerByte = 16
	pairCost      = 128 // of comparing two schemas, besides their text
	// maxDepth limits a path through references, which costs stack.
	maxDepth = 100_000
)

func budgetFor(manifests ...*manifest.Manifest) int64 {
	budget := int64(baseBudget)
	for _, m := range manifests {
		for _, f := range slices.Concat(m.Tools, m.Resources, m.Templates, m.Prompts) {
			budget += budgetPerByte * int64(len(f.InputSchema)+len(f.OutputSchema)+len(f.ArgumentSchema)+len(f.ContentSchema))
		}
	}
	return budget
}

// spend takes from the budget, and reports whether the comparison may go on.
// Running out is a breaking change, as the rest cannot be shown to be safe.
func (r *report) spend(cost int) bool {
	if r.budget < 0 {
		return false
	}
	r.budget -= int64(cost)
	if r.budget < 0 || r.depth > maxDepth {
		r.budget = -1
		message := fmt.Sprintf("too intricate to compare within %d MiB and %d times the schemas' size; no later schema was compared", baseBudget>>20, budgetPerByte)
		r.changes = append(r.changes, Change{true, r.subject, message})
	}
	return r.budget >= 0
}

// placeCost is the work of comparing what a place says of itself.
func placeCost(s *schema.Schema) int {
	return pairCost/2 + len(s.Title) + len(s.Description) + len(schema.Body(s).Description) + valuesCost(s.Examples...) + len(schema.JSON(s.Default))
}

// bodyCost is the work of comparing a body, apart from the schemas within it.
func bodyCost(s *schema.Schema) int {
	cost := len(s.Pattern) + len(s.Format) + len(s.ContentEncoding) + valuesCost(s.Enum...) + pairCost*len(s.AnyOf)
	for _, n := range []json.Number{s.Minimum, s.Maximum, s.ExclusiveMinimum, s.ExclusiveMaximum, s.MultipleOf} {
		cost += len(n)
	}
	for _, name := range s.Required {
		cost += 1 + len(name)
	}
	for name := range schema.Properties(s) {
		cost += 1 + len(name)
	}
	for key, value := range s.Extras {
		cost += len(key) + valuesCost(value)
	}
	for _, variant := range s.AnyOf {
		cost += len(schema.Body(variant).Required) // searched for its tag
	}
	return cost
}

func valuesCost(values ...any) (cost int) {
	for _, v := range values {
		cost += budgetPerByte + len(schema.JSON(v))
	}
	return cost
}
