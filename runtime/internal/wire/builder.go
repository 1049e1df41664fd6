package wire

import (
	"encoding/base64"
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Builder appends JSON to B. Keys are written as they are, so they must need
// no escapes; the empty key stands for none, as in an array or after Name.
//
// Its short methods have hundreds of callers. Inlining them would add to every
// server's size far more than it takes from a request's time.
type Builder struct {
	B   []byte
	Err error // the first value that could not be written
}

func (b *Builder) comma() {
	if n := len(b.B); n > 0 && b.B[n-1] != '{' && b.B[n-1] != '[' && b.B[n-1] != ':' {
		b.B = append(b.B, ',')
	}
}

func (b *Builder) key(key string) {
	b.comma()
	if key != "" {
		b.B = append(append(append(b.B, '"'), key...), '"', ':')
	}
}

// Name writes a key that may hold any text.
func (b *Builder) Name(name string) {
	b.comma()
	b.B = append(mcpjson.AppendString(b.B, name), ':')
}

// Object opens an object.
//
//go:noinline
func (b *Builder) Object(key string) { b.key(key); b.B = append(b.B, '{') }

// End closes an object.
//
//go:noinline
func (b *Builder) End() { b.B = append(b.B, '}') }

// Array opens an array.
//
//go:noinline
func (b *Builder) Array(key string) { b.key(key); b.B = append(b.B, '[') }

// EndArray closes an array.
//
//go:noinline
func (b *Builder) EndArray() { b.B = append(b.B, ']') }

// Literal writes constant JSON: a value, or members.
//
//go:noinline
func (b *Builder) Literal(json string) { b.comma(); b.B = append(b.B, json...) }

// Append writes JSON as it is, with no comma. It is for the few results that nearly
// every request has, where one call does the work of several.
func (b *Builder) Append(json string) { b.B = append(b.B, json...) }

// String writes a string.
func (b *Builder) String(key, v string) { b.key(key); b.B = mcpjson.AppendString(b.B, v) }

// Quoted writes bytes as a string, without copying them first.
//
//go:noinline
func (b *Builder) Quoted(key string, v []byte) {
	b.String(key, unsafe.String(unsafe.SliceData(v), len(v)))
}

// Optional writes a string unless it is empty.
//
//go:noinline
func (b *Builder) Optional(key, v string) {
	if v != "" {
		b.String(key, v)
	}
}

// Strings writes an array of strings.
func (b *Builder) Strings(key string, values []string) {
	b.Array(key)
	for _, v := range values {
		b.String("", v)
	}
	b.EndArray()
}

// Base64 writes bytes as a base64 string.
func (b *Builder) Base64(key string, v []byte) {
	b.key(key)
	b.B = append(base64.StdEncoding.AppendEncode(append(b.B, '"'), v), '"')
}

// Int writes an integer.
func (b *Builder) Int(key string, v int64) { b.key(key); b.B = strconv.AppendInt(b.B, v, 10) }

// Bool writes a boolean.
func (b *Builder) Bool(key string, v bool) { b.key(key); b.B = strconv.AppendBool(b.B, v) }

// Float writes a finite number.
func (b *Builder) Float(key string, v float64) {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		b.Fail(key, "is not a finite number")
	}
	b.key(key)
	b.B = strconv.AppendFloat(b.B, v, 'f', -1, 64)
}

// Trusted writes JSON that is known to be compact and valid UTF-8.
//
//go:noinline
func (b *Builder) Trusted(key string, v mcpjson.Raw) { b.key(key); b.B = append(b.B, v...) }

// Raw checks and writes JSON from elsewhere.
func (b *Builder) Raw(key string, v mcpjson.Raw) {
	b.key(key)
	out, err := mcpjson.AppendCompact(b.B, v)
	if err != nil {
		b.Fail(key, "is not valid JSON: "+err.Error())
		return
	}
	b.B = out
}

// Map writes an object of trusted values, with its keys sorted.
func (b *Builder) Map(key string, members map[string]mcpjson.Raw) {
	b.Object(key)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		b.Name(name)
		b.Trusted("", members[name])
	}
	b.End()
}

// Fail records that a value is wrong.
//
//go:noinline
func (b *Builder) Fail(key, problem string) {
	if b.Err == nil {
		b.Err = errors.New(key + " " + problem)
	}
}

// ID writes a request id or progress token exactly as it came.
func (b *Builder) ID(key string, id mcpjson.Raw) {
	if len(id) > 0 && id[0] != '"' || utf8.Valid(id) { // only a string can hold bad bytes
		b.Trusted(key, id)
	} else {
		b.Raw(key, id)
	}
}

// Envelope opens a message, with an id unless that is nil.
func (b *Builder) Envelope(id mcpjson.Raw) {
	if id == nil {
		b.Literal(`{"jsonrpc":"2.0"`)
		return
	}
	b.Literal(`{"jsonrpc":"2.0","id":`)
	b.ID("", id)
}

// Notification returns a whole notification.
func Notification(method string, params func(*Builder)) ([]byte, error) {
	var b Builder
	b.Envelope(nil)
	b.String("method", method)
	b.Object("params")
	params(&b)
	b.End()
	b.End()
	return b.B, b.Err
}

// Error writes an error object. Data that is not JSON is left out.
func (b *Builder) Error(key string, code int, message string, data mcpjson.Raw) {
	b.Object(key)
	b.Int("code", int64(code))
	b.String("message", message)
	if compact, err := mcpjson.AppendCompact(nil, data); len(data) > 0 && err == nil {
		b.Trusted("data", compact)
	}
	b.End()
}

// Cut shortens a client's text to at most n bytes and an ellipsis.
//
//go:noinline
func Cut(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:n], "") + "…"
}

// Quote returns a client's text as it is shown in an error.
func Quote(text string) string { return strconv.Quote(Cut(text, 200)) }

// Size returns a limit in bytes as it is shown in an error.
func Size[N int | int64](n N) string {
	if n%(1<<20) == 0 {
		return strconv.FormatInt(int64(n>>20), 10) + " MiB"
	}
	return strconv.FormatInt(int64(n), 10) + " bytes"
}
