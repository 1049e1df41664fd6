package mcp

import (
	"encoding"
	"errors"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An Optional is an argument, or a field of a result, that is absent, null or a
// value. The zero Optional is absent. A tool that edits something can use it to
// tell "leave this as it is" from "clear this".
//
// Under encoding/json, tag the field omitzero, or an absent one is written as
// null. See [SetOptionalCodec] for the types that work there.
type Optional[T any] struct {
	// Value counts only if Valid is true.
	Value T
	// Valid says that there is a value.
	Valid bool
	// Null says that there is a null. It counts only if Valid is false.
	Null bool
}

// Some returns an Optional that holds v.
func Some[T any](v T) Optional[T] { return Optional[T]{Value: v, Valid: true} }

// IsZero reports whether o is absent.
func (o Optional[T]) IsZero() bool { return !o.Valid && !o.Null }

type jsonCodec struct {
	marshal   func(any) ([]byte, error)
	unmarshal func([]byte, any) error
}

var optionalCodec atomic.Pointer[jsonCodec]

// SetOptionalCodec gives the JSON methods of every [Optional] the functions to
// use for its value, which are usually json.Marshal and json.Unmarshal. This
// package cannot import those, since every server would then link them.
//
// It is mainly for generated code, which calls it in a package that imports
// encoding/json; importing mcpclient or mcptest calls it too. Call it yourself only
// if one of the methods returns an error that says to. The last call holds for the
// whole program, and neither function may be nil.
//
// Until it is called the methods handle a string, bool, int, int32, int64, float64,
// []string, or a type with JSON or text methods. Generated decoders and encoders
// use neither the methods nor these functions.
func SetOptionalCodec(marshal func(any) ([]byte, error), unmarshal func([]byte, any) error) {
	optionalCodec.Store(&jsonCodec{marshal, unmarshal})
}

const noOptionalCodec = "an mcp.Optional of this type needs mcp.SetOptionalCodec(json.Marshal, json.Unmarshal) to be called first"

// MarshalJSON returns the value, or null if there is none.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if !o.Valid {
		return []byte("null"), nil
	}
	if codec := optionalCodec.Load(); codec != nil {
		return codec.marshal(&o.Value)
	}
	var e mcpjson.Encoder
	switch v := any(&o.Value).(type) {
	case interface{ MarshalJSON() ([]byte, error) }:
		return v.MarshalJSON()
	case encoding.TextMarshaler:
		e.Text(v)
	case *string, *bool, *int, *int32, *int64, *float64, *[]string:
		e.Any(o.Value, nil)
	default:
		return nil, errors.New(noOptionalCodec)
	}
	return e.Bytes(), e.Err()
}

// UnmarshalJSON sets o to null, or to a value. After an error o is unchanged.
func (o *Optional[T]) UnmarshalJSON(data []byte) error {
	if mcpjson.Raw(data).Kind() == mcpjson.Null {
		*o = Optional[T]{Null: true}
		return nil
	}
	unmarshal := unmarshalPlain
	if codec := optionalCodec.Load(); codec != nil {
		unmarshal = codec.unmarshal
	}
	var value T
	if err := unmarshal(data, &value); err != nil {
		return err
	}
	*o = Some(value)
	return nil
}

// unmarshalPlain reads the types that need no reflection.
func unmarshalPlain(data []byte, into any) error {
	var d mcpjson.Decoder
	d.Reset(data, mcpjson.Strict)
	switch v := into.(type) {
	case interface{ UnmarshalJSON([]byte) error }:
		return v.UnmarshalJSON(data)
	case encoding.TextUnmarshaler:
		d.Text(v)
	case *string:
		*v = d.String()
	case *bool:
		*v = d.Bool()
	case *int:
		*v = mcpjson.Int[int](&d)
	case *int32:
		*v = mcpjson.Int[int32](&d)
	case *int64:
		*v = mcpjson.Int[int64](&d)
	case *float64:
		*v = mcpjson.Float[float64](&d)
	case *[]string:
		*v = []string{}
		for items := d.Array(); items.Next(); {
			*v = append(*v, d.String())
		}
	default:
		return errors.New(noOptionalCodec)
	}
	return d.Err()
}
