package analyze

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/diag"
)

// A site is the place in the user's source that a type is reached from, which
// is where its faults are reported.
type site struct {
	pos    token.Pos
	field  string   // the user's field at pos, or "" for a parameter or result
	path   []string // the fields of other modules' types since then
	faults *[]typeFault
}

// A typeFault is a reason that a type cannot be used.
type typeFault struct {
	path    []string
	message string
	remedy  string // besides leaving the field out
}

func newSite(pos token.Pos) site { return site{pos: pos, faults: new([]typeFault)} }

// enter returns the site of a field that is reached from s.
func (p *program) enter(s site, owner types.Type, field *types.Var) site {
	if p.isOwn(field) {
		s = newSite(field.Pos())
		s.field = field.Name()
		return s
	}
	step := field.Name()
	if named, ok := types.Unalias(owner).(*types.Named); ok {
		step = named.Obj().Pkg().Name() + "." + named.Obj().Name() + "." + step
	}
	const maxSteps = 32 // of a path in a message
	if len(s.path) == maxSteps {
		step = "…"
	}
	if len(s.path) <= maxSteps {
		s.path = append(slices.Clip(s.path), step)
	}
	return s
}

// fault reports a type that cannot be used. One reason for each site is enough,
// since the cure for all is the same.
func (p *program) fault(s site, remedy, format string, args ...any) {
	f := typeFault{s.path, fmt.Sprintf(format, args...), remedy}
	*s.faults = append(*s.faults, f)
	if len(*s.faults) > 1 {
		return
	}
	d := s.report(p.Errorf, f.message)
	if len(s.path) > 0 {
		remedy = "use a type of your own with just the fields that you need"
	}
	if p.exposedAt[s.pos] {
		remedy = "make it travel as a type of your own, with a function under //mcp:convert"
	}
	if s.field != "" {
		remedy += `, or exclude the field with json:"-"`
	}
	d.Hint("%s", remedy)
}

func (s site) report(errorf func(token.Pos, string, ...any) *diag.Diagnostic, message string) *diag.Diagnostic {
	if len(s.path) > 0 {
		message += ", at " + strings.Join(s.path, " > ")
	}
	if s.field != "" {
		message = "field " + s.field + ": " + message
	}
	return errorf(s.pos, "%s", message)
}
