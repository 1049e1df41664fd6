package analyze

import (
	"cmp"
	"go/constant"
	"go/types"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// isEnum reports whether a type is an enum. A directive decides; without one,
// a type with its own marshal method is left to that.
func (p *program) isEnum(obj *types.TypeName, hasMarshaler bool) bool {
	basic, ok := obj.Type().Underlying().(*types.Basic)
	if !ok || basic.Info()&(types.IsString|types.IsInteger) == 0 || p.IsStandard(obj.Pkg().Path()) {
		return false
	}
	if d := p.directive(obj, "enum"); d != nil {
		return !d.Options.Flag("off")
	}
	return !hasMarshaler && basic.Info()&types.IsString != 0 && p.isOwn(obj) && len(p.enumValues(obj)) >= 2
}

func (b *typeBuilder) fillEnum(m *model.Type, obj *types.TypeName) {
	_, m.Basic, m.Bits = basicKind(obj.Type().Underlying().(*types.Basic))
	m.Kind = model.Enum
	for _, v := range b.enumValues(obj) {
		if b.canName(obj) && b.canName(v.constant) && b.isInEveryBuild(v.constant) {
			s := speller{analyzer: b.analyzer}
			s.name(v.constant, nil)
			v.Constant = s.spelling()
		}
		m.Values = append(m.Values, v.EnumValue)
	}
}

// An enumValue is a value of an enum, before any package spells it.
type enumValue struct {
	model.EnumValue
	constant *types.Const
}

// askedEnum returns t with the string type inside it made an enum, for a bare
// enum tag. It returns nil if there is no such type with constants.
func (b *typeBuilder) askedEnum(t types.Type, usual *model.Type) *model.Type {
	if m := b.asked[usual]; m != nil {
		return m
	}
	m := *usual
	switch obj := typeName(t); {
	case usual.Kind == model.Enum:
		return usual
	case usual.Kind == model.String && obj != nil && len(b.enumValues(obj)) > 0:
		b.fillEnum(&m, obj)
	case usual.Kind == model.Converted || usual.Kind == model.Optional:
		if m.Elem = b.askedEnum(b.unwrap(t), usual.Elem); m.Elem == nil {
			return nil
		}
	case obj == nil && (usual.Kind == model.Pointer || usual.Kind == model.Slice || usual.Kind == model.Array):
		if m.Elem = b.askedEnum(t.Underlying().(interface{ Elem() types.Type }).Elem(), usual.Elem); m.Elem == nil {
			return nil
		}
	default:
		return nil
	}
	b.asked[usual] = &m
	return &m
}

// constantsOf returns the constants of a type in its own package.
func (p *program) constantsOf(obj *types.TypeName) []*types.Const {
	byType := p.constants[obj.Pkg()]
	if byType == nil {
		byType = map[*types.TypeName][]*types.Const{}
		p.constants[obj.Pkg()] = byType
		for _, member := range p.members(obj.Pkg()) {
			if c, ok := member.(*types.Const); ok && c.Val().Kind() != constant.Unknown {
				byType[typeName(c.Type())] = append(byType[typeName(c.Type())], c)
			}
		}
	}
	return byType[obj]
}

// members returns what a package declares, in source order.
func (p *program) members(pkg *types.Package) []types.Object {
	objs, known := p.declared[pkg]
	if known {
		return objs
	}
	for _, name := range pkg.Scope().Names() {
		if obj := pkg.Scope().Lookup(name); !p.omitted.omits(obj.Pos()) {
			objs = append(objs, obj)
		}
	}
	slices.SortStableFunc(objs, func(x, y types.Object) int {
		if p.Fset.File(x.Pos()) == p.Fset.File(y.Pos()) {
			return cmp.Compare(x.Pos(), y.Pos()) // far cheaper than finding their lines
		}
		a, b := p.Fset.PositionFor(x.Pos(), false), p.Fset.PositionFor(y.Pos(), false)
		return cmp.Or(cmp.Compare(a.Filename, b.Filename), a.Line-b.Line, a.Column-b.Column)
	})
	p.declared[pkg] = objs
	return objs
}

func (p *program) enumValues(obj *types.TypeName) []enumValue {
	if values, ok := p.enums[obj]; ok {
		return values
	}
	errorf := discard
	if p.isOwn(obj) {
		errorf = p.Errorf
	}
	var values []enumValue
	byLiteral, byWire := map[string]*types.Const{}, map[string]*types.Const{}
	for _, c := range p.constantsOf(obj) {
		if p.directive(c, "enum") != nil {
			continue
		}
		v := model.EnumValue{Wire: enumName(c.Name(), obj.Name()), Literal: c.Val().ExactString(), Doc: p.description(c)}
		if c.Val().Kind() == constant.String {
			v.Wire = constant.StringVal(c.Val())
			v.Literal = strconv.Quote(v.Wire)
		}
		pos, d := c.Pos(), p.directive(c, "value")
		if d != nil {
			v.Wire, v.Title, pos = d.Operand, d.Options.Value("title"), d.OperandPos
		}
		switch {
		case byLiteral[v.Literal] != nil:
			// A second name for a value, such as a default, adds nothing.
			if d != nil {
				errorf(d.Pos, "%s is the same value as %s, which gives it its name", c.Name(), byLiteral[v.Literal].Name()).Hint("move the directive there")
			}
		case byWire[v.Wire] != nil:
			errorf(pos, "%s and %s would both be sent as %q", byWire[v.Wire].Name(), c.Name(), v.Wire).Hint("give one another name with //mcp:value NAME")
		case !utf8.ValidString(v.Wire):
			errorf(pos, "the value of %s is not valid UTF-8", c.Name()).Hint("name it with //mcp:value NAME, or write //mcp:enum off above its type")
		default:
			byLiteral[v.Literal], byWire[v.Wire] = c, c
			values = append(values, enumValue{v, c})
		}
	}
	p.enums[obj] = values
	return values
}

// checkEnum checks an //mcp:enum, whether or not anything uses its type.
func (a *analyzer) checkEnum(m mark) {
	obj, isType := m.obj.(*types.TypeName)
	basic, _ := m.obj.Type().Underlying().(*types.Basic)
	switch {
	case !isType && (!m.Options.Flag("off") || typeName(m.obj.Type()) == nil):
		a.Errorf(m.Pos, "//mcp:enum belongs above a type").Hint("on a constant of an enum, //mcp:enum off leaves it out")
	case !isType || !isValid(obj.Type()):
	case basic == nil || basic.Info()&(types.IsString|types.IsInteger) == 0:
		a.Errorf(m.Pos, "%s is not a string or integer type", obj.Name()).Hint("for a choice of structs, use an interface under //mcp:union")
	case !m.Options.Flag("off") && len(a.enumValues(obj)) == 0:
		a.Errorf(m.Pos, "enum %s has no constants", obj.Name()).Hint("declare them in this package, with the type: const Name %s = ...", obj.Name())
	}
}

// checkValue checks that an //mcp:value is on something that takes its name.
func (a *analyzer) checkValue(m mark, marks []mark) {
	if first := a.directive(m.obj, "value"); first != m.Directive {
		a.Errorf(m.Pos, "%s is already named %q", m.obj.Name(), first.Operand).Hint("remove one of the two")
		return
	}
	if _, isConst := m.obj.(*types.Const); isConst {
		obj := typeName(m.obj.Type())
		if obj == nil || obj.Pkg() != a.pkg.Types || a.directive(m.obj, "enum") != nil ||
			!a.isEnum(obj, a.decoded.hasMarshaler(obj.Type()) && a.encoded.hasMarshaler(obj.Type())) {
			a.Errorf(m.Pos, "%s is not a value of an enum", m.obj.Name()).Hint("give it a type of this package that is under //mcp:enum")
		}
		return
	}
	for _, other := range marks {
		if other.Name == "union" && slices.ContainsFunc(a.variants(other.obj.(*types.TypeName)), func(v variant) bool { return v.obj == m.obj }) {
			return
		}
	}
	a.Errorf(m.Pos, "%s is not a variant of a union", m.obj.Name()).Hint("make it implement an interface of this package that is under //mcp:union")
}

// applyBareEnum makes an enum of a field of type t, if an enum option with no
// value asks for that.
func (b *typeBuilder) applyBareEnum(f *model.Field, t types.Type, opts directive.Options) {
	if slices.ContainsFunc(opts, func(o directive.Option) bool { return o.Name == "enum" && o.Bare }) {
		f.Type = cmp.Or(b.askedEnum(t, f.Type), f.Type)
	}
}
