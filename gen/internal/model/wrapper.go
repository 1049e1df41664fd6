package model

// A Pointer, a Converted and an Optional are wrappers: each travels as its
// Elem does, or as null, or not at all.

// A Conversion is a function under //mcp:convert. It takes the type on the wire
// when decoding, and returns it when encoding.
type Conversion struct {
	Func  string // Go name
	Error bool   // its last result is an error
	// Indirect says that the function has *T where the value is a T.
	Indirect bool
}

// A ResultConversion is applied to the whole of a handler's result.
type ResultConversion struct {
	Conversion
	// CanBeNil says that the value is a pointer or an interface. The function is
	// not called for nil, which becomes the zero value of Wire.
	CanBeNil bool
	Deref    bool // the function takes T where the value is a *T
	Wire     Spelling
}

// IsWrapper reports whether t is a Pointer, a Converted or an Optional.
func (t *Type) IsWrapper() bool {
	return t.Kind == Pointer || t.Kind == Converted || t.Kind == Optional
}

// Deref returns the type behind any wrappers.
func (t *Type) Deref() *Type {
	for t.IsWrapper() {
		t = t.Elem
	}
	return t
}

// WireDoc returns the comment that describes a value of t to a client: that of
// the type behind any wrappers or, if that has none, of a conversion's own type.
func (t *Type) WireDoc() string {
	if !t.IsWrapper() {
		return t.Doc
	}
	if doc := t.Elem.WireDoc(); doc != "" || t.Kind != Converted {
		return doc
	}
	return t.Doc
}

// IsObject reports whether t is a Struct, a Map or a pointer to one.
func (t *Type) IsObject() bool {
	return t.Kind == Struct || t.Kind == Map || t.Kind == Pointer && t.Elem.IsObject()
}

// IsOptional reports whether an argument of this type may be left out.
func (t *Type) IsOptional() bool {
	if t.Kind == Converted {
		return t.Under == Pointer || t.Elem.IsOptional()
	}
	return t.IsWrapper()
}

// KeepsNull reports whether t is an mcp.Optional, or wraps one.
func (t *Type) KeepsNull() bool {
	return t.HasNull || t.IsWrapper() && t.Elem.KeepsNull()
}

// ReadsNull reports whether a nullable field of this type is given the null. A
// field of any other type is left at its zero value.
func (t *Type) ReadsNull() bool {
	return t.KeepsNull() || t.Kind == Raw || t.Kind == JSON || t.Kind == Converted && t.Under != Pointer && t.Elem.ReadsNull()
}

// ConvertsNilable reports whether t is a Converted pointer or interface. Its
// nil is sent as any other nil is, without a call of the function.
func (t *Type) ConvertsNilable() bool { return t.Kind == Converted && t.Shape() == Pointer }

// AfterConversion returns what an encoded field of a Converted type becomes.
func (f *Field) AfterConversion() *Field {
	after := *f
	after.Type, after.Via = f.Type.Elem, nil
	after.Nullable = f.Nullable && f.OmitZero == ZeroNever
	after.OmitZero, after.ZeroParts = ZeroNever, nil
	return &after
}
