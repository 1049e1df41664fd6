package analyze

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A variant is a type that implements a union, before it has a direction.
type variant struct {
	model.Variant
	obj *types.TypeName
}

// variants returns the types that an interface under //mcp:union can hold.
func (p *program) variants(union *types.TypeName) []variant {
	if found, ok := p.unions[union]; ok {
		return found
	}
	p.unions[union] = nil
	errorf := discard
	if p.isOwn(union) {
		errorf = p.Errorf
	}
	d := p.directive(union, "union")
	untagged := d.Options.Flag("untagged")
	if key := d.Options.Get("key"); key != nil && untagged {
		errorf(key.Pos, "an untagged union has no key").Hint("remove one of the two")
	} else if key != nil && !isPropertyName(key.Value) {
		errorf(key.ValuePos, "hosts refuse a property named %q", key.Value).Hint(propertyRule)
	}
	iface, _ := union.Type().Underlying().(*types.Interface)
	switch {
	case iface == nil || !iface.IsMethodSet() || isGeneric(union):
		errorf(d.Pos, "%s is not a plain interface", union.Name()).Hint("//mcp:union belongs above an interface of methods, with no type parameters")
		return nil
	case iface.NumMethods() == 0:
		errorf(d.Pos, "%s has no methods, so every type implements it", union.Name()).Hint("add one, such as is%s(), to it and to each variant", union.Name())
		return nil
	}

	var found []variant
	for _, member := range p.members(union.Pkg()) {
		obj, ok := member.(*types.TypeName)
		if !ok || obj.IsAlias() || types.IsInterface(obj.Type()) || !hasMethod(obj.Type(), iface) || wrapsInterface(obj.Type(), iface) {
			continue
		}
		v := variant{model.Variant{Wire: snakeCase(obj.Name()), Pointer: !implements(obj.Type(), iface)}, obj}
		pos := obj.Pos()
		if value := p.directive(obj, "value"); value != nil {
			v.Wire, v.Title, pos = value.Operand, value.Options.Value("title"), value.OperandPos
		}
		_, isStruct := obj.Type().Underlying().(*types.Struct)
		switch i := slices.IndexFunc(found, func(other variant) bool { return other.Wire == v.Wire }); {
		case untagged && isGeneric(obj):
			errorf(obj.Pos(), "%s implements union %s, but is generic", obj.Name(), union.Name()).Hint("remove its type parameters")
		case !untagged && !isStruct || isGeneric(obj):
			errorf(obj.Pos(), "%s implements union %s, but is not a plain struct", obj.Name(), union.Name()).
				Hint("make it a struct with no type parameters: each variant is a JSON object, unless the union is untagged")
		case i >= 0:
			errorf(pos, "%s and %s would both be sent as %q", found[i].obj.Name(), obj.Name(), v.Wire).Hint("give one another name with //mcp:value NAME")
		default:
			found = append(found, v)
		}
	}
	if len(found) == 0 {
		errorf(d.Pos, "no struct in this package implements %s", union.Name()).Hint("give each variant the interface's methods")
	}
	p.unions[union] = found
	return found
}

func isGeneric(obj *types.TypeName) bool {
	named, ok := obj.Type().(*types.Named)
	return ok && named.TypeParams().Len() > 0
}

// wrapsInterface reports whether t has the union's methods only because it
// embeds the interface, and so holds a variant rather than being one.
func wrapsInterface(t types.Type, iface *types.Interface) bool {
	for want := range iface.Methods() {
		if got, _, _ := types.LookupFieldOrMethod(t, true, want.Pkg(), want.Name()); got != want {
			return false
		}
	}
	return true
}

func (b *typeBuilder) fillUnion(m *model.Type, union *types.TypeName, s site) {
	variants := b.variants(union)
	if len(variants) == 0 {
		b.fault(s, "mend its declaration", "union %s has no variants", union.Name())
		return
	}
	m.Kind = model.Union
	if opts := b.directive(union, "union").Options; !opts.Flag("untagged") {
		m.UnionKey = cmp.Or(opts.Value("key"), "type")
	}
	for _, v := range variants {
		v.Type = b.build(v.obj.Type(), s)
		b.requireName(v.obj.Type(), s)
		m.Variants = append(m.Variants, v.Variant)
		if m.UnionKey != "" {
			b.later = append(b.later, func() { b.checkRoomForKey(v, union, m.UnionKey, s) })
		}
	}
	if m.UnionKey == "" {
		// This needs every tag applied, and a cycle may yet add more to the queue.
		b.later = append(b.later, func() {
			b.later = append(b.later, func() { b.checkUntagged(m, union, variants, s) })
		})
	}
}

func (b *typeBuilder) checkRoomForKey(v variant, union *types.TypeName, key string, s site) {
	pos := s.pos
	if b.isOwn(v.obj) {
		pos = v.obj.Pos()
	}
	switch v.Type.Kind {
	case model.Struct:
	case model.Converted:
		b.Errorf(pos, "variant %s is converted by %s, which leaves no place for the key %q", v.obj.Name(), v.Type.Conversion.Func, key).
			Hint("convert the type of a field instead, or make the union untagged")
	default:
		b.Errorf(pos, "variant %s has a marshal method, which leaves no place for the key %q", v.obj.Name(), key).
			Hint("remove the method, or move it to the type of a field")
	}
	for _, f := range v.Type.Fields {
		if f.Name == key {
			b.Errorf(pos, "variant %s has a field named %q, which is the key of union %s", v.obj.Name(), f.Name, union.Name()).
				Hint("rename the field, or choose another key with //mcp:union key=NAME")
		}
	}
}
