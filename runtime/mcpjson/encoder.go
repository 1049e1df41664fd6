package mcpjson

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"strconv"
	"time"
)

// Generated code calls most of these methods once for each field. Inlined, they
// would be much of the compiler's work on it, so they are marked go:noinline, and
// have quick paths that make up for the call. Field is not: inlined, it copies a
// constant, which no call can match.

// An Encoder writes one compact JSON value and puts in the commas. Its caller
// pairs each Begin with an End, and in an object gives each value a key. The
// first error is kept for [Encoder.Err]. The zero Encoder is ready to use.
type Encoder struct {
	// Every value is followed by a comma, which a closing bracket overwrites.
	buf      []byte
	depth    int
	opened   bool  // Variant has opened the next object
	quotedAt int   // where BeginQuoted was called
	visiting []any // the values between Enter and Leave
	err      error
}

// Reset empties the encoder and keeps its buffer.
func (e *Encoder) Reset() {
	clear(e.visiting)
	*e = Encoder{buf: e.buf[:0], visiting: e.visiting[:0]}
}

// Bytes returns the value, which is valid until the next write or Reset. If Err
// is nil it is compact JSON in valid UTF-8, or empty if nothing was written.
//
//go:noinline
func (e *Encoder) Bytes() Raw {
	if n := len(e.buf); n > 0 {
		return e.buf[:n-1]
	}
	return nil
}

// Err returns the first error, which names the path of the value at fault.
//
//go:noinline
func (e *Encoder) Err() error {
	if e.err == nil && e.depth != 0 {
		return errors.New("cannot encode the result: an array or object is not closed")
	}
	return e.err
}

// Fail records that the next value cannot be written.
func (e *Encoder) Fail(err error) {
	if e.err == nil {
		e.err = &encodeError{pathAfter(e.buf), err}
	}
}

// BeginObject opens an object.
//
//go:noinline
func (e *Encoder) BeginObject() {
	if e.opened {
		e.opened = false
		return
	}
	e.buf = append(e.buf, '{')
	e.depth++
}

// EndObject closes an object.
//
//go:noinline
func (e *Encoder) EndObject() { e.end('}') }

// BeginArray opens an array.
//
//go:noinline
func (e *Encoder) BeginArray() {
	e.buf = append(e.buf, '[')
	e.depth++
}

// EndArray closes an array.
//
//go:noinline
func (e *Encoder) EndArray() { e.end(']') }

func (e *Encoder) end(closer byte) {
	if n := len(e.buf); n > 0 && e.buf[n-1] == ',' {
		e.buf = e.buf[:n-1]
	}
	e.buf = append(e.buf, closer, ',')
	e.depth--
}

// Key writes the name of an object's next member.
func (e *Encoder) Key(name string) { e.buf = append(AppendString(e.buf, name), ':') }

// Field is Key for a name that is known in advance. It takes the JSON text, with
// the quotes and the colon, and does not check it:
//
//	e.Field(`"id":`)
func (e *Encoder) Field(literal string) { e.buf = append(e.buf, literal...) }

// Variant gives the next object a first member that names its variant of a union.
func (e *Encoder) Variant(key, name string) {
	e.BeginObject()
	e.Key(key)
	e.String(name)
	e.opened = true
}

// Null writes null.
//
//go:noinline
func (e *Encoder) Null() { e.buf = append(e.buf, "null,"...) }

// Bool writes a boolean.
//
//go:noinline
func (e *Encoder) Bool(v bool) {
	if v {
		e.buf = append(e.buf, "true,"...)
	} else {
		e.buf = append(e.buf, "false,"...)
	}
}

// String writes a string.
//
//go:noinline
func (e *Encoder) String(v string) {
	// This is AppendString, with one call less, and a way out for short ASCII.
	var buf []byte
	var seen uint64
	if len(v) < longText {
		buf, seen = appendPlain(e.buf, v)
		if n := len(buf); n > len(e.buf) && n < cap(e.buf) && seen&highBits == 0 {
			e.buf = e.buf[:n+1]
			e.buf[n] = ','
			return
		}
	}
	if len(buf) <= len(e.buf) {
		buf, seen = appendEscaped(e.buf, v)
	}
	if seen&highBits != 0 {
		buf = checkWide(buf, len(e.buf), v)
	}
	e.buf = append(buf, ',')
}

// Int writes an integer.
//
//go:noinline
func (e *Encoder) Int(v int64) {
	if uint64(v) < shortLimit {
		e.buf = append(appendShort(e.buf, uint32(v)), ',')
	} else {
		e.buf = append(strconv.AppendInt(e.buf, v, 10), ',')
	}
}

// Uint writes an unsigned integer.
//
//go:noinline
func (e *Encoder) Uint(v uint64) {
	if v < shortLimit {
		e.buf = append(appendShort(e.buf, uint32(v)), ',')
	} else {
		e.buf = append(strconv.AppendUint(e.buf, v, 10), ',')
	}
}

// shortLimit is the first number with more than eight digits.
const shortLimit = 100_000_000

// appendShort appends the digits of v, which is under shortLimit. It divides all
// the parts of one word at once: into halves, then quarters, then digits.
func appendShort(dst []byte, v uint32) []byte {
	w := uint64(v/10000) | uint64(v%10000)<<32
	hundreds := w * 10486 >> 20 & 0x7f_0000007f // n*10486>>20 is n/100 below 10,000
	w = hundreds | (w-100*hundreds)<<16
	tens := w * 103 >> 10 & 0x000f_000f_000f_000f // n*103>>10 is n/10 below 100
	w = tens | (w-10*tens)<<8
	zeros := bits.TrailingZeros64(w|1<<56) / 8 // the last digit stays
	return binary.LittleEndian.AppendUint64(dst, (w|0x30303030_30303030)>>(8*zeros))[:len(dst)+8-zeros]
}

// Float64 writes a number as encoding/json does. NaN and infinity are errors.
func (e *Encoder) Float64(v float64) {
	abs := math.Abs(v)
	// Most numbers have few decimals. No two of under 16 digits give one float,
	// so those that give v are its shortest form.
	const scale = 10000
	if n := uint64(abs*scale + 0.5); abs > 0 && abs < 1e10 && float64(n)/scale == abs {
		if v < 0 {
			e.buf = append(e.buf, '-')
		}
		var buf []byte
		switch whole := n / scale; {
		case whole < 10:
			buf = append(e.buf, '0'+byte(whole))
		case whole < shortLimit:
			buf = appendShort(e.buf, uint32(whole))
		default:
			buf = strconv.AppendUint(e.buf, whole, 10)
		}
		if n %= scale; n != 0 {
			buf = append(buf, '.', '0'+byte(n/1000), '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10))
			for buf[len(buf)-1] == '0' {
				buf = buf[:len(buf)-1]
			}
		}
		e.buf = append(buf, ',')
		return
	}
	e.float(v, 64, abs != 0 && (abs < 1e-6 || abs >= 1e21))
}

// Float32 is Float64 with the fewest digits that give back a float32.
func (e *Encoder) Float32(v float32) {
	abs := max(v, -v)
	e.float(float64(v), 32, abs != 0 && (abs < 1e-6 || abs >= 1e21))
}

func (e *Encoder) float(v float64, size int, exponent bool) {
	switch {
	case math.IsNaN(v) || math.IsInf(v, 0):
		e.Fail(errors.New(strconv.FormatFloat(v, 'g', -1, 64) + " is not a JSON number"))
	case exponent:
		e.buf = strconv.AppendFloat(e.buf, v, 'e', -1, size)
		if n := len(e.buf); string(e.buf[n-3:n-1]) == "-0" {
			e.buf = append(e.buf[:n-2], e.buf[n-1]) // e-07 is written e-7
		}
	default:
		e.buf = strconv.AppendFloat(e.buf, v, 'f', -1, size)
	}
	e.buf = append(e.buf, ',')
}

// Number writes the text of a JSON number, or 0 for "".
func (e *Encoder) Number(text string) {
	switch {
	case text == "":
		e.Int(0)
	case isNumber(text):
		e.buf = append(append(e.buf, text...), ',')
	default:
		e.Fail(errors.New(describeText(text) + " is not a JSON number"))
	}
}

// Base64 writes bytes as a base64 string.
func (e *Encoder) Base64(v []byte) {
	e.buf = append(base64.StdEncoding.AppendEncode(append(e.buf, '"'), v), '"', ',')
}

// Time writes an RFC 3339 string. A time that it cannot express is an error.
func (e *Encoder) Time(v time.Time) {
	buf, err := v.AppendText(append(e.buf, '"'))
	if err != nil {
		e.Fail(err)
		return
	}
	e.buf = append(buf, '"', ',')
}

// Date writes the date of v in its own zone, such as "2026-01-31".
func (e *Encoder) Date(v time.Time) {
	if year := v.Year(); year < 0 || year > 9999 {
		e.Fail(errors.New("the year " + strconv.Itoa(year) + " is outside 0 to 9999"))
		return
	}
	e.buf = append(v.AppendFormat(append(e.buf, '"'), time.DateOnly), '"', ',')
}

// Duration writes a string such as "1h30m0s".
func (e *Encoder) Duration(v time.Duration) { e.String(v.String()) }

// BeginQuoted starts a number, boolean or string that is written inside a
// string, as under the json tag's ",string".
func (e *Encoder) BeginQuoted() { e.quotedAt = len(e.buf) }

// EndQuoted ends what BeginQuoted started.
func (e *Encoder) EndQuoted() {
	if e.err == nil {
		var small [32]byte
		text := append(small[:0], e.buf[e.quotedAt:len(e.buf)-1]...)
		e.buf = e.buf[:e.quotedAt]
		e.String(view(text))
	}
}
