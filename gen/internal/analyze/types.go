package analyze

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// A typeBuilder models Go types for one direction: decoding or encoding.
type typeBuilder struct {
	*analyzer
	decoding               bool
	jsonMethod, textMethod *types.Interface

	built typeutil.Map // of map[typeVariant]*model.Type
	// tagged holds, for each tags=KEY, whether it changes a type.
	tagged map[string]*typeutil.Map
	// keys and asked hold the types that differ from their usual selves, as map
	// keys and under a bare enum tag.
	keys     typeutil.Map
	asked    map[*model.Type]*model.Type
	all      []*model.Type
	faults   map[*model.Type]typeFault // to repeat at each later use
	firstUse map[*model.Type]typeUse
	full     bool // maxTypes has been reached
	// later holds work that needs whole types, which a cycle may not yet have.
	later      []func()
	depth      int // of calls to build
	hasHeaders bool

	conversions         typeutil.Map // of *conversion, by the type that handlers see
	declaredConversions []*conversion
	sqlNull             bool
	// requiredFields holds those that an argument must have, in either direction,
	// and statedRequired those of them whose tag says so.
	requiredFields, statedRequired map[*model.Field]bool
}

// A typeUse is a Go type, and the place that uses it.
type typeUse struct {
	t    types.Type
	site site
}

func newTypeBuilder(a *analyzer, decoding bool) *typeBuilder {
	b := &typeBuilder{
		analyzer: a, decoding: decoding, jsonMethod: marshalJSON, textMethod: marshalText,
		faults: map[*model.Type]typeFault{}, asked: map[*model.Type]*model.Type{}, firstUse: map[*model.Type]typeUse{},
		tagged:         map[string]*typeutil.Map{},
		requiredFields: map[*model.Field]bool{}, statedRequired: map[*model.Field]bool{},
	}
	if decoding {
		b.jsonMethod, b.textMethod = unmarshalJSON, unmarshalText
	}
	return b
}

// knownKinds are the defined types that have rules of their own.
var knownKinds = map[string]model.Kind{
	"time.Time":                    model.Time,
	"time.Duration":                model.Duration,
	"encoding/json.Number":         model.Number,
	"encoding/json.RawMessage":     model.Raw,
	"encoding/json/jsontext.Value": model.Raw,
	model.JSONPath + ".Raw":        model.Raw,
}

// build returns the model of t. It is of Kind Invalid if t cannot be used.
func (b *typeBuilder) build(t types.Type, s site) *model.Type {
	if !isValid(t) {
		b.unresolved = append(b.unresolved, s.pos)
		return new(model.Type)
	}
	if !b.fits(t, s) {
		return new(model.Type)
	}
	identical, _ := b.built.At(t).(map[typeVariant]*model.Type)
	if identical == nil {
		identical = map[typeVariant]*model.Type{}
		b.built.Set(t, identical)
	}
	variant := b.variantOf(t)
	if m := identical[variant]; m != nil {
		if f, faulty := b.faults[m]; faulty {
			s.path = slices.Concat(s.path, f.path)
			b.fault(s, f.remedy, "%s", f.message)
		}
		return m
	}
	if !b.hasRoomForType(s) {
		return new(model.Type)
	}
	m := b.named(t)
	b.firstUse[m] = typeUse{t, s}
	identical[variant] = m
	b.all = append(b.all, m)

	before := len(*s.faults)
	b.depth++
	b.fill(m, t, s)
	b.depth--
	b.setSpelling(m, t)
	b.warnIgnored(m, t, s)
	if len(*s.faults) > before {
		f := (*s.faults)[before]
		f.path = f.path[len(s.path):]
		b.faults[m] = f
	}
	if b.depth == 0 {
		for i := 0; i < len(b.later); i++ { // some work asks to be last
			b.later[i]()
		}
		b.later = nil
	}
	return m
}

// literalPos returns where the struct literal in a type is written, if it has
// one. Two literals may be identical types, and yet have different comments.
func literalPos(t types.Type) token.Pos {
	switch t := types.Unalias(t).(type) {
	case *types.Struct:
		if t.NumFields() > 0 {
			return t.Field(0).Pos()
		}
	case *types.Named:
		for arg := range t.TypeArgs().Types() {
			if pos := literalPos(arg); pos.IsValid() {
				return pos
			}
		}
	case interface{ Elem() types.Type }:
		return literalPos(t.Elem())
	}
	return token.NoPos
}

// named returns a model that has only t's name and doc comment.
func (b *typeBuilder) named(t types.Type) *model.Type {
	m := new(model.Type)
	if obj := typeName(t); obj != nil {
		m.Name, m.PkgPath, m.PkgName = obj.Name(), obj.Pkg().Path(), obj.Pkg().Name()
		if !b.IsStandard(m.PkgPath) && m.PkgPath != model.JSONPath {
			m.Doc = b.description(obj)
		}
	}
	return m
}

// typeName returns the declaration of a package's defined type, or nil.
func typeName(t types.Type) *types.TypeName {
	if named, ok := types.Unalias(t).(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj()
	}
	return nil
}

func (b *typeBuilder) fill(m *model.Type, t types.Type, s site) {
	name, obj := qualifiedName(t), typeName(t)
	switch conversion, indirect := b.conversionOf(t); {
	case conversion != nil:
		b.fillConverted(m, t, conversion, indirect)
	case b.optionalValue(t) != nil:
		b.fillOptional(m, t, s)
	case knownKinds[name] != model.Invalid:
		m.Kind = knownKinds[name]
	case name == "context.Context":
		b.fault(s, "take it as the handler's first parameter", "a context.Context cannot be sent as JSON")
	case obj != nil && (isProtocolType(runtimeShape(t)) || name == model.MCPPath+".Request"):
		b.fault(s, "it can only be a handler's whole result, so use a type of your own", "%s cannot be used here", b.typeString(t))
	case obj != nil && b.isEnum(obj, b.hasMarshaler(t)):
		b.fillEnum(m, obj)
	case b.hasMarshaler(t):
		b.fillMarshaler(m, t)
	case obj != nil && b.directive(obj, "union") != nil:
		b.fillUnion(m, obj, s)
	default:
		b.fillUnderlying(m, t, s)
	}
}

func (b *typeBuilder) fillUnderlying(m *model.Type, t types.Type, s site) {
	const useData = "use a type that holds data"
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if m.Kind, m.Basic, m.Bits = basicKind(u); m.Kind == model.Invalid {
			b.fault(s, "use a string, or a struct of numbers", "%s has no JSON form", b.typeString(t))
		}
	case *types.Pointer:
		// The Kind is set last, so that "type P *P" shows as a pointer to nothing.
		m.Elem = b.build(u.Elem(), s)
		if m.Elem.Deref() == m {
			b.fault(s, useData, "%s points only to itself", b.typeString(t))
			return
		}
		m.Kind = model.Pointer
	case *types.Slice:
		if elem := u.Elem(); types.Identical(elem, types.Typ[types.Byte]) {
			m.Kind = model.Bytes
			return
		}
		m.Kind = model.Slice
		if m.Elem = b.build(u.Elem(), s); m.Elem.Kind == model.Uint && m.Elem.Bits == 8 {
			m.Kind = model.Bytes // as in encoding/json
		}
	case *types.Array:
		m.Kind, m.Len = model.Array, u.Len()
		m.Elem = b.build(u.Elem(), s)
	case *types.Map:
		m.Kind = model.Map
		m.Key, m.Elem = b.mapKey(u.Key(), s), b.build(u.Elem(), s)
	case *types.Struct:
		m.Kind = model.Struct
		m.Fields = b.structFields(t, s)
		b.warnSQLNull(m, t, s)
	case *types.Interface:
		_, isParam := types.Unalias(t).(*types.TypeParam)
		switch {
		case isParam: // reported with the function
		case u.Empty():
			m.Kind = model.Any
		case isError(t):
			b.fault(s, "use a string for its text", "an error has no JSON form")
		case typeName(t) != nil && b.isOwn(typeName(t)):
			b.fault(s, "write //mcp:union above it", "interface %s does not say which types it can hold", b.typeString(t))
		default:
			b.fault(s, "use a concrete type", "interface %s does not say which types it can hold", b.typeString(t))
		}
	default:
		b.fault(s, useData, "%s has no JSON form", b.typeString(t))
	}
}

func basicKind(t *types.Basic) (kind model.Kind, name string, bits int) {
	name = types.Typ[t.Kind()].Name()
	switch t.Kind() {
	case types.Int8, types.Uint8:
		bits = 8
	case types.Int16, types.Uint16:
		bits = 16
	case types.Int32, types.Uint32, types.Float32:
		bits = 32
	case types.Int64, types.Uint64, types.Float64:
		bits = 64
	}
	switch info := t.Info(); {
	case info&types.IsBoolean != 0:
		kind = model.Bool
	case info&types.IsString != 0:
		kind = model.String
	case info&types.IsUnsigned != 0:
		kind = model.Uint
	case info&types.IsInteger != 0:
		kind = model.Int
	case info&types.IsFloat != 0:
		kind = model.Float
	}
	return kind, name, bits
}
