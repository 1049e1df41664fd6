package analyze

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A fieldSource says where a model's field was declared.
type fieldSource struct {
	pos    token.Pos
	own    bool      // in the user's source
	header token.Pos // of its header= option
	tag    *fieldTag // nil for a parameter
	// Its Go type and what its tag says, for an //mcp:param to add to.
	goType   types.Type
	options  directive.Options
	optional bool
}

// A candidate is a field of a struct, or of one embedded in it, that may be a
// property.
type candidate struct {
	*fieldTag
	via   []*types.Var // the embedded fields on the way to it
	index []int
}

// properties returns the fields that encoding/json would use, in its order.
func (b *typeBuilder) properties(t types.Type, at site) []candidate {
	var found []candidate
	var visited typeutil.Map
	type embedding struct {
		t types.Type
		candidate
	}
	for level := []embedding{{t: t}}; len(level) > 0; {
		var next []embedding
		var uses typeutil.Map // how often each struct is embedded at this depth
		for _, e := range level {
			if !b.fits(e.t, at) {
				return nil
			}
			n, _ := uses.At(e.t).(int)
			uses.Set(e.t, n+1)
		}
		for _, e := range level {
			if visited.Set(e.t, true) != nil {
				continue
			}
			if len(e.via) > maxEmbedding {
				b.fault(at, "make some of them named fields", "structs are embedded over %d levels deep in %s", maxEmbedding, b.typeString(t))
				return nil
			}
			// Embedded twice at one depth, a struct's fields hide each other.
			copies := uses.At(e.t).(int)
			s := e.t.Underlying().(*types.Struct)
			for i := range s.NumFields() {
				c := candidate{b.readTag(s.Field(i), s.Tag(i)), e.via, append(slices.Clone(e.index), i)}
				switch {
				case c.skipped:
				case c.flattened:
					b.warnFlattened(c.field, at)
					elem, _ := pointee(c.field.Type())
					c.via = append(slices.Clone(e.via), c.field)
					next = append(next, embedding{elem, c})
				default:
					found = append(found, slices.Repeat([]candidate{c}, min(copies, 2))...)
				}
			}
		}
		level = next
	}

	rank := func(c candidate) int {
		if c.renamed {
			return 2 * len(c.index)
		}
		return 2*len(c.index) + 1
	}
	slices.SortStableFunc(found, func(x, y candidate) int { return cmp.Or(cmp.Compare(x.name, y.name), rank(x)-rank(y)) })
	var kept []candidate
	for i, c := range found {
		switch {
		case i > 0 && found[i-1].name == c.name:
		case i+1 < len(found) && found[i+1].name == c.name && rank(found[i+1]) == rank(c):
			b.reportClash(t, c, found[i+1], at)
		default:
			kept = append(kept, c)
		}
	}
	slices.SortFunc(kept, func(x, y candidate) int { return slices.Compare(x.index, y.index) })
	return kept
}

func (b *typeBuilder) reportClash(owner types.Type, first, second candidate, at site) {
	const message = "two fields are named %q in JSON, so both are left out"
	switch {
	case len(second.via) == 0 && b.isOwn(second.field):
		b.Errorf(second.field.Pos(), message, first.name).Hint("rename one")
	case len(second.via) > 0 && b.isOwn(second.via[0]):
		b.Warnf(second.via[0].Pos(), message, first.name).Hint("declare a field of that name in this struct, or rename one")
	default:
		at.report(b.Warnf, fmt.Sprintf("in %s, "+message, b.typeString(owner), first.name)).
			Hint("use a type of your own, with //mcp:convert, if you need one of them")
	}
}

func (b *typeBuilder) structFields(t types.Type, outer site) []*model.Field {
	var fields []*model.Field
	for _, c := range b.properties(t, outer) {
		s, owner := outer, t
		for _, embedded := range c.via {
			s = b.enter(s, owner, embedded)
			owner, _ = pointee(embedded.Type())
		}
		fields = append(fields, b.field(t, c, b.enter(s, owner, c.field)))
	}
	if len(fields) == 0 && len(*outer.faults) == 0 {
		b.warnOpaque(t, outer)
	}
	return fields
}

// warnOpaque reports a struct that has data, but none that JSON would carry.
func (b *typeBuilder) warnOpaque(t types.Type, s site) {
	obj, fields := typeName(t), t.Underlying().(*types.Struct)
	hasData := false
	for i := range fields.NumFields() {
		f := fields.Field(i)
		hasData = hasData || f.Name() != "_" && !f.Exported() && fields.Tag(i) == ""
	}
	const message = "%s has no exported fields, so it is always {} in JSON"
	switch {
	case obj == nil || !hasData:
	case b.isOwn(obj):
		b.Warnf(obj.Pos(), message, obj.Name()).Hint("export its fields, or give it marshal methods")
	case len(s.path) == 0:
		s.report(b.Warnf, fmt.Sprintf(message, b.typeString(t))).Hint("use a string or a type of your own, and convert it in the handler")
	}
}

func (b *typeBuilder) field(owner types.Type, c candidate, s site) *model.Field {
	t, own := c.field.Type(), b.isOwn(c.field)
	f := &model.Field{
		Name: c.name, GoName: c.field.Name(), Via: b.selector(owner, c, s),
		Type: b.build(t, s), Description: b.description(c.field), OmitEmpty: c.omitEmpty,
	}
	b.fields[f] = fieldSource{pos: c.field.Pos(), tag: c.fieldTag, own: own}
	if own && b.decoding && !isPropertyName(f.Name) {
		b.oddNames[f] = true
	}
	if c.omitZero && b.measure(t).parts <= maxParts {
		b.zeroTest(f, t, s)
	}
	b.later = append(b.later, func() { b.applyTag(f, c.fieldTag, s) })
	return f
}

// applyTag applies the parts of a tag that depend on the field's whole type.
func (b *typeBuilder) applyTag(f *model.Field, c *fieldTag, s site) {
	t := c.field.Type()
	if c.quoted {
		kind := f.Type.Kind
		if kind == model.Pointer && f.Type.Name == "" {
			kind = f.Type.Elem.Kind
		}
		f.Quoted = slices.Contains([]model.Kind{model.Bool, model.String, model.Int, model.Uint, model.Float, model.Number}, kind)
		if !f.Quoted && b.isOwn(c.field) && kind != model.Invalid {
			b.Warnf(c.locate(",string")+1, "the string option has no effect on %s", b.typeString(t)).Hint("remove it")
		}
	}

	errorf := b.tagReporter(c, s)
	opts := c.options(errorf)
	b.applyBareEnum(f, t, opts)
	if c.marked("hidden") {
		opts = append(opts, directive.Option{Name: "hidden", Value: "true", Pos: c.locateAfter("mcp:", "hidden")})
	}
	source := b.fields[f]
	source.goType, source.options, source.optional = t, opts, c.omitEmpty || c.omitZero
	b.fields[f] = source
	b.applyOptions(f, opts, source.optional, errorf)
}

// selector returns the embedded fields that generated code passes through to
// reach a field.
func (b *typeBuilder) selector(t types.Type, c candidate, s site) []model.Embedded {
	var via []model.Embedded
	promoted := false // the step is not a field of t itself
	for _, step := range append(slices.Clone(c.via), c.field) {
		elem, isPointer := pointee(step.Type())
		if step != c.field && !b.canName(step) && !isPointer {
			promoted = true // Go promotes what is inside it
			continue
		}
		reachable := b.canName(step)
		if promoted {
			found, _, _ := types.LookupFieldOrMethod(t, true, b.pkg.Types, step.Name())
			reachable = found == step
		}
		if !reachable {
			b.fault(s, "export "+step.Name(), "generated code in package %s cannot reach the field %s", b.pkg.Name, step.Name())
			return nil
		}
		if step == c.field {
			break
		}
		e := model.Embedded{GoName: step.Name()}
		if isPointer {
			e.Pointer = new(model.Type)
			b.setSpelling(e.Pointer, elem)
		}
		via, t, promoted = append(via, e), elem, false
	}
	return via
}
