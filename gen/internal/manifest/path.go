package manifest

import (
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// A Path is a place in a value, such as items[].name; nil is the whole value.
// Extending one costs the same at any depth.
type Path struct {
	parent   *Path
	property string
	suffix   string // if set, in place of a property
}

// Member returns the path of an object's property.
func (p *Path) Member(name string) *Path { return &Path{parent: p, property: name} }

// With returns the path of a part that is no property, such as "[]".
func (p *Path) With(suffix string) *Path { return &Path{parent: p, suffix: suffix} }

// maxSteps is the most of a path that is shown.
const maxSteps = 32

// String spells the path's last steps. It is "" for the whole value.
func (p *Path) String() string { return p.spell(maxSteps) }

func (p *Path) spell(steps int) string {
	switch {
	case p == nil:
		return ""
	case steps == 0:
		return "…"
	}
	switch before := p.parent.spell(steps - 1); {
	case p.suffix != "":
		return before + p.suffix
	case p.property == "" || strings.ContainsAny(p.property, ".[]{}()* \t\r\n"):
		return before + "[" + schema.Show(p.property) + "]"
	case before == "":
		return p.property
	default:
		return before + "." + p.property
	}
}
