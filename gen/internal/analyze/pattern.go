package analyze

import (
	"regexp/syntax"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/internal/jspattern"
)

// checkPatternForHosts warns of a pattern that Go compiles and JavaScript, with
// the u flag that validators give it, does not.
func (b *typeBuilder) checkPatternForHosts(o directive.Option) {
	if _, err := syntax.Parse(o.Value, syntax.Perl); err != nil {
		return // reported as an error
	}
	part := jspattern.Rejected(o.Value)
	if part == "" {
		return
	}
	warning := b.Warnf(o.ValuePos, "%s in this pattern is Go's own syntax, which hosts that read it as JavaScript refuse", part)
	if equal, ok := jspattern.Portable(o.Value); ok {
		warning.Hint("this means the same to both, and is what schemas=portable lists: %s", equal)
	} else {
		warning.Hint("do without it, or use schemas=portable, which gives such a pattern in words only")
	}
}
