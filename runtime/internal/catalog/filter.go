package catalog

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

// A Verdict is what filters say of a feature. The zero value offers it to all.
type Verdict uint8

// The parts of a verdict.
const (
	// Hidden means that the sender must not learn that the feature exists.
	Hidden Verdict = 1 << iota
	// Forbidden means that it is not listed, and that using it is refused in a
	// way that lets the client ask for more scopes.
	Forbidden
	// Personal means that another sender might get another verdict, so that no
	// shared cache may keep the answer.
	Personal
)

// Has reports whether the verdict has any of the parts.
func (v Verdict) Has(parts Verdict) bool { return v&parts != 0 }

// Offered reports whether the sender may see and use the feature.
func (v Verdict) Offered() bool { return !v.Has(Hidden | Forbidden) }

// A Filter judges a feature for the sender of a request. With no sender, it
// says only what holds for everyone.
type Filter[F any] func(ctx context.Context, from *core.Origin, feature F) Verdict

// Judge combines the filters' verdicts. Those after one that hides are not asked.
func Judge[F any](ctx context.Context, filters []Filter[F], from *core.Origin, feature F) (v Verdict) {
	for _, filter := range filters {
		if v |= filter(ctx, from, feature); v.Has(Hidden) {
			break
		}
	}
	return v
}
