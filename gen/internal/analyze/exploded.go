package analyze

import (
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// allowEmptyLists makes a resource's slices empty by default, since RFC 6570
// writes an empty list as nothing at all: {/path*} at the root, for one. It
// leaves a slice required if its tag says so, or asks for items.
func (a *analyzer) allowEmptyLists(h *model.Handler) {
	// A tool may have the same struct, so the fields that change are copies.
	args := *h.Args
	args.Fields = slices.Clone(args.Fields)
	for i, f := range args.Fields {
		least := f.Constraints.MinItems
		if f.Required && f.Type.Deref().Kind == model.Slice && !a.decoded.statedRequired[f] && (least == nil || *least == 0) {
			list := *f
			list.Required, list.Default = false, "[]"
			args.Fields[i], a.fields[&list] = &list, a.fields[f]
		}
	}
	if slices.Equal(args.Fields, h.Args.Fields) {
		return
	}
	h.Args = &args
	if h.ConvertedArgs != nil {
		h.ConvertedArgs = rewrap(h.ConvertedArgs, &args)
	}
}

// rewrap returns a copy of t with another type behind its wrappers.
func rewrap(t, inner *model.Type) *model.Type {
	if !t.IsWrapper() {
		return inner
	}
	wrapper := *t
	wrapper.Elem = rewrap(t.Elem, inner)
	return &wrapper
}
