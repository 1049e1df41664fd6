package analyze

import (
	"go/types"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// setSpelling says how generated code writes t, or that it cannot.
func (b *typeBuilder) setSpelling(m *model.Type, t types.Type) {
	spelling, hidden := b.spell(t)
	m.Go, m.Hidden = spelling, hidden != ""
	if m.Hidden && m.Basic != "" {
		m.Go = model.Spelling{{Text: m.Basic}}
	}
}

// requireName is spell for the places where nothing but a name will do.
func (b *typeBuilder) requireName(t types.Type, s site) model.Spelling {
	spelling, hidden := b.spell(t)
	if hidden != "" {
		b.fault(s, "export it or an alias of it", "generated code in package %s cannot refer to %s", b.pkg.Name, hidden)
	}
	return spelling
}

// maxInline limits the values in a hidden type, counting each use of the hidden
// types within it, since their code is repeated there.
const maxInline = 2000

// checkHidden reports the hidden types that contain themselves, or too much.
// Others are read and written in place, but these need a function, and so a name.
func (b *typeBuilder) checkHidden() {
	sizes := map[*model.Type]int{}
	var size func(*model.Type) int
	size = func(t *model.Type) int {
		if !t.Hidden || t.Recursive {
			return 1
		}
		if sizes[t] == 0 {
			n := 1
			for _, child := range t.Children() {
				n += size(child)
			}
			sizes[t] = n
			if use, built := b.firstUse[t]; built && n > maxInline {
				sizes[t] = 1 // so that only the innermost is reported
				b.requireName(use.t, use.site)
			}
		}
		return sizes[t]
	}
	for _, t := range b.all {
		if size(t); t.Hidden && t.Recursive {
			b.requireName(b.firstUse[t].t, b.firstUse[t].site)
		}
	}
}
