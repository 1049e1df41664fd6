package model

import (
	"encoding/json"
	"slices"
	"strconv"
)

// The methods here hold the rules that a schema and its codec must share.

// CanBeNil reports whether an encoded t may have no value: whether it is a
// pointer, an interface or an Optional, or converts to one.
func (t *Type) CanBeNil() bool {
	if t.Kind == Converted {
		return t.ConvertsNilable() || t.Elem.CanBeNil()
	}
	return t.IsWrapper() || t.Kind == Union || t.Kind == Any
}

// Renamed reports whether an enum's values differ from their names on the wire.
func (t *Type) Renamed() bool {
	return slices.ContainsFunc(t.Values, func(v EnumValue) bool {
		text, err := strconv.Unquote(v.Literal)
		return err != nil || text != v.Wire
	})
}

// Allowed returns the values of an Enum that the constraints leave.
func (t *Type) Allowed(c *Constraints) []EnumValue {
	if c.Enum == nil {
		return t.Values
	}
	names := c.EnumTexts()
	return slices.DeleteFunc(slices.Clone(t.Values), func(v EnumValue) bool { return !slices.Contains(names, v.Wire) })
}

// EnumTexts returns Enum with its strings unquoted.
func (c *Constraints) EnumTexts() []string {
	texts := slices.Clone(c.Enum)
	for i, value := range c.Enum {
		var text string
		if json.Unmarshal([]byte(value), &text) == nil {
			texts[i] = text
		}
	}
	return texts
}

// OmitsNil reports whether an encoded field is left out when it is nil.
func (f *Field) OmitsNil() bool {
	return f.Type.CanBeNil() && (!f.Nullable || f.OmitEmpty || f.OmitZero != ZeroNever)
}

// CanBeNull reports whether a nil within an encoded field may be written as null.
func (f *Field) CanBeNull() bool {
	switch t := f.Type; {
	case !f.OmitsNil():
		return t.CanBeNil()
	case t.Kind == Converted:
		return f.AfterConversion().CanBeNull()
	default:
		return t.HasNull || t.IsWrapper() && t.Elem.CanBeNil()
	}
}

// AlwaysWritten reports whether an encoded field is in every result.
func (f *Field) AlwaysWritten() bool {
	return !f.OmitEmpty && f.OmitZero == ZeroNever && !f.OmitsNil() &&
		!slices.ContainsFunc(f.Via, func(e Embedded) bool { return e.Pointer != nil })
}

// IsNeverWritten reports whether an encoded field is an omitempty array of no length.
func (f *Field) IsNeverWritten() bool {
	if t := f.Type; f.OmitEmpty && t.Shape() == Array && t.Len == 0 {
		return true
	}
	return f.Type.Kind == Converted && f.AfterConversion().IsNeverWritten()
}

// Shape sorts types by what their zero and empty values look like in Go: Bool,
// String, Int for every number, Slice for maps too, Pointer for interfaces too,
// Array or Struct.
func (t *Type) Shape() Kind {
	kind := t.Kind
	if kind == Text || kind == JSON || kind == Converted {
		kind = t.Under
	}
	switch kind {
	case Enum:
		if t.Basic == "string" {
			return String
		}
		return Int
	case Number:
		return String
	case Uint, Float, Duration:
		return Int
	case Bytes, Raw, Map:
		return Slice
	case Any, Union:
		return Pointer
	case Time, Optional:
		return Struct
	}
	return kind
}

// ReadsAsExpression reports whether one Go expression decodes a value of t.
// Other types are filled in place, by statements.
func (t *Type) ReadsAsExpression() bool {
	switch t.Kind {
	case Pointer:
		return !t.Hidden && !t.Recursive && t.Elem.ReadsAsExpression()
	case Bytes:
		return !t.Hidden && t.Elem == nil
	case Bool, String, Int, Uint, Float, Enum, Time, Duration, Number, Raw, Any:
		return !t.Hidden
	}
	return false
}
