package model

import "strings"

// A Type is a Go type as it travels in one direction: types reached from
// arguments and forms are decoded, and those reached from results are encoded.
// A Go type that goes both ways has two Types, since its methods, and so its
// Kind, may differ between them.
//
// Within a direction, identical Go types (an alias and its target too) share
// one *Type, so pointers serve as map keys. The exceptions are struct literals,
// which each have their own comments, a map key that is sent otherwise than a
// value would be, and a type that a bare enum tag makes an enum of.
// Recursive types form cycles.
type Type struct {
	Kind Kind
	// Go spells the type in the generated file. Only Handler.Args under
	// ArgsPlain has none.
	Go Spelling
	// Hidden says that the generated file cannot name the type, as it is, or is
	// made of, another package's unexported or internal one. Go then spells
	// Basic, if there is one, and is otherwise not to be used. A hidden type is
	// never Recursive, a union's variant or a Renamed key.
	Hidden bool
	// Name is the bare name of a defined type, without package or type
	// arguments, and PkgPath and PkgName are its package's. All are "" for a
	// predeclared type and for a type literal.
	Name, PkgPath, PkgName string
	// AliasOf is set on a client's type that is another name for one like it.
	AliasOf *Type
	// Doc is the doc comment of a defined type outside the standard library.
	Doc string
	// Recursive says that the type can contain itself. It is set on the defined
	// types of a cycle, so every cycle has at least one. For a Converted or an
	// Optional it is set on the type behind it instead.
	Recursive bool

	// Basic is the underlying predeclared type of a Bool, String, Int, Uint,
	// Float or Enum, such as "int32". It is never "byte" or "rune".
	Basic string
	// Bits is the width of an Int, Uint, Float or integer Enum; 0 for int, uint
	// and uintptr.
	Bits int

	Elem *Type // of a wrapper, Slice, Array or Map, and of Bytes of a defined type
	Key  *Type // of a Map: a String, Int, Uint, Text or Enum, or Converted to one
	Len  int64 // of an Array

	Fields []*Field    // of a Struct, with embedded structs flattened
	Values []EnumValue // of an Enum, no two with one Wire or one Go value

	UnionKey string    // of a Union: the property that names the variant, or "" if it is untagged
	Variants []Variant // of a Union

	// Conversion leads between a Converted and its Elem, which is never Hidden.
	Conversion *Conversion

	// ValueField names the field that holds an Optional's value if Valid is set.
	ValueField string
	// HasNull says that an Optional is package mcp's, which also has a field Null.
	HasNull bool
	// UsesStandardJSON says that the annotated package imports encoding/json,
	// and may give it this mcp.Optional.
	UsesStandardJSON bool

	// JSONType is what a JSON type is known to be: "string" if it has the text
	// method too, "integer" for big.Int, and otherwise "".
	JSONType string
	// Under is the Kind that a Text, JSON or Converted type would otherwise have,
	// as far as omitempty cares: Bool, String, Int, Uint, Float, Slice, Array
	// (see Len), Map, Struct, Pointer, or Any for whatever else can be nil.
	Under Kind
}

// A Kind is the way that a type is read and written.
type Kind int

// The kinds. All but Time, Duration, Number and Raw may be defined types.
const (
	Invalid Kind = iota
	Bool
	String
	Int  // signed, any width
	Uint // unsigned, any width
	Float
	Bytes    // a slice of byte: base64
	Time     // time.Time
	Duration // time.Duration
	Number   // json.Number
	Raw      // json.RawMessage or mcpjson.Raw
	Any      // an interface with no methods
	Text     // UnmarshalText when decoded, MarshalText when encoded
	JSON     // UnmarshalJSON when decoded, MarshalJSON when encoded
	Enum     // a string or integer type, always a string on the wire
	Union    // an interface under //mcp:union
	Struct
	Pointer // methods are found on Elem, never on the pointer
	Slice
	Array
	Map
	Converted // it travels as Elem, by //mcp:convert
	Optional  // mcp.Optional or, under sqlnull, a Null type of database/sql
)

// Children returns the types of the values that t holds directly.
func (t *Type) Children() []*Type {
	var held []*Type
	if t.Elem != nil {
		held = append(held, t.Elem)
	}
	for _, f := range t.Fields {
		held = append(held, f.Type)
	}
	for _, v := range t.Variants {
		held = append(held, v.Type)
	}
	return held
}

// A Spelling is Go source, in pieces to be written one after another. The
// spelling of map[string]*pkg.T is {Text: "map[string]*"}, {Text: "T", PkgPath:
// "example.com/pkg", PkgName: "pkg"}. Everything in it is accessible from the
// generated file.
type Spelling []Piece

// A Piece is literal source or, if PkgPath is set, a name in another package.
// Names in the annotated package itself are literal.
type Piece struct {
	Text             string
	PkgPath, PkgName string
}

// String returns the source, with each package under its own name.
func (s Spelling) String() string {
	var b strings.Builder
	for _, p := range s {
		if p.PkgPath != "" {
			b.WriteString(p.PkgName + ".")
		}
		b.WriteString(p.Text)
	}
	return b.String()
}

// An EnumValue is one constant of an enum.
type EnumValue struct {
	Wire    string // the string on the wire, unquoted
	Literal string // the Go value as an untyped constant: `"open"` or `2`
	// Constant names the value. It is nil if the generated file cannot refer to
	// the constant on every platform, and must use Literal.
	Constant Spelling
	Title    string // for display, or ""
	Doc      string
}

// A Variant is one of the types that a union can hold.
type Variant struct {
	Wire  string // the value of the union's key, if it has one
	Title string
	// Type is a Struct with no field named as the key. It may also be used
	// outside the union, where it has no key. In an untagged union it is any
	// type that is never null.
	Type *Type
	// JSONType is set in an untagged union: "boolean", "number", "string",
	// "array" or "object". Variants that share one are structs, of which no
	// object can be two.
	JSONType string
	// Pointer says that only *T implements the interface. Otherwise decoding
	// stores a T, and encoding may meet both T and *T.
	Pointer bool
}

// A Field is a property of an object.
type Field struct {
	Name string // on the wire
	// The field is v.Via[0].GoName.Via[1].GoName...GoName.
	GoName string
	Via    []Embedded
	Type   *Type

	Title string
	// Description is from the tag or else the field's comment. It is never
	// filled in from Type.Doc.
	Description string

	// Required says, when decoded, that the argument must be sent. It is not
	// set on encoded fields.
	Required bool
	// Unadvertised says, when decoded, that the argument is accepted but is in no
	// schema or list. It is never Required.
	Unadvertised bool
	// Nullable says that null is a valid value: by the tag or, when decoded,
	// because the type is an mcp.Optional.
	Nullable bool
	// Quoted is the json tag's ",string", where encoding/json honours it:
	// Type, or its Elem if it is a Pointer, is a Bool, String, Int, Uint, Float
	// or Number.
	Quoted    bool
	OmitEmpty bool
	// OmitZero is ZeroNever without the omitzero option.
	OmitZero ZeroTest
	// ZeroParts is set for ZeroEachField.
	ZeroParts []ZeroPart

	// Default is valid JSON as a client would send it (so a string if Quoted),
	// and satisfies the constraints; "" means none.
	Default  string
	Examples []string // likewise
	// Header is the name for x-mcp-header, or "".
	Header string

	// Constraints apply to Type.Deref().
	Constraints Constraints
}

// An Embedded is an embedded struct on the way to a promoted field. One that
// the generated file cannot name is left out, as Go promotes through it.
type Embedded struct {
	GoName string
	// Pointer is T for an embedded *T, with only Go and Hidden set, and nil
	// otherwise. Decoding allocates it; encoding leaves its fields out when it
	// is nil.
	Pointer *Type
}

// A ZeroTest says how omitzero finds that a field is zero.
type ZeroTest int

// The tests.
const (
	ZeroNever     ZeroTest = iota
	ZeroNil                // v == nil, or an Optional is absent
	ZeroCompare            // v == the zero value of its type, which is comparable
	ZeroMethod             // v.IsZero(); v must be addressable
	ZeroNilOrCall          // v == nil || v.IsZero(), for a pointer or an interface
	ZeroEachField          // every one of Field.ZeroParts is zero
)

// A ZeroPart is a part of a struct that cannot be compared as a whole.
type ZeroPart struct {
	Selector string // from the field, such as ".Meta.Tags"
	// Type is set if the part is compared with its type's zero value, and is
	// nil if it is compared with nil.
	Type Spelling
}

// Constraints are the limits that a tag puts on a value. Each suits the type.
type Constraints struct {
	// Type is the tag's type= on a JSON, Raw or Any: "string", "integer",
	// "number", "boolean", "object" or "array". The other constraints then suit
	// that type. On every other Kind it is "".
	Type string
	// Enum lists the allowed values, as JSON. On an Enum they are a subset.
	Enum []string

	// Bounds are JSON numbers, or "". On an Int or Uint they are plain integers
	// within the Go type's range.
	Minimum, Maximum                   string
	ExclusiveMinimum, ExclusiveMaximum string
	MultipleOf                         string

	MinLength, MaxLength *int   // in code points
	Pattern              string // compiles with package regexp
	// Format is one of formats.Names. On a Time it is "date" or "".
	Format string

	MinItems, MaxItems *int
	UniqueItems        bool
	// Elem applies to Elem.Deref() of a Slice or Array, or is nil.
	Elem *Constraints
}
