package mcpjson

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/internal/formats"
)

// Base64 reads a base64 string.
func (d *Decoder) Base64() []byte {
	const want = "a base64 string"
	start, text, ok := d.exactText(want)
	if !ok {
		return nil
	}
	b, err := base64.StdEncoding.AppendDecode([]byte{}, bytesOf(text))
	if err != nil {
		d.reject(start, want)
		return nil
	}
	return b
}

// exactText reads a string for which no number can stand.
func (d *Decoder) exactText(want string) (start int, text string, ok bool) {
	if d.s.Peek() != String {
		d.mismatch(want)
		return 0, "", false
	}
	start = d.s.pos
	text, ok = d.text(want)
	return start, text, ok
}

// Time reads an RFC 3339 date and time, which has a zone.
func (d *Decoder) Time() time.Time { return d.time(formats.WantDateTime, formats.ParseDateTime) }

// Date reads a plain date such as "2026-01-31", as midnight UTC.
func (d *Decoder) Date() time.Time { return d.time(formats.WantDate, formats.ParseDate) }

func (d *Decoder) time(want string, parse func(string) (time.Time, bool)) (t time.Time) {
	if start, text, ok := d.exactText(want); ok {
		if t, ok = parse(text); !ok && d.mode == Tolerant {
			t, ok = parse(text + "Z") // as Python writes a naive time
		}
		if !ok {
			d.reject(start, want)
		} else if t.Location() != time.UTC {
			d.s.spent += zoneSize
		}
	}
	return t
}

// Duration reads a string such as "1h30m". A bare number is a fault, since its
// unit would be a guess.
func (d *Decoder) Duration() time.Duration {
	start := d.start()
	if d.s.Peek() == String {
		text, _ := d.text("")
		if len(text) <= formats.MaxTimeLength {
			if v, err := time.ParseDuration(text); err == nil {
				return v
			}
		}
	} else {
		d.s.skip()
	}
	example := "30s"
	if text := view(bytes.Trim(d.s.data[start:d.s.pos], `"`)); len(text) < 10 && allDigits(text) {
		example = text + "s"
	}
	d.reject(start, `a duration with a unit, such as "`+example+`" or "1h30m"`)
	return 0
}

// Text reads a string into v.
func (d *Decoder) Text(v encoding.TextUnmarshaler) {
	start := d.start()
	if text, ok := d.text("a string"); ok && d.spend(len(text)+stringRounding) {
		// A copy, since not every method keeps the rule against retaining it.
		d.refuse(start, v.UnmarshalText([]byte(text)))
	}
}

// JSON reads a value into v. For typ, see [Decoder.Raw]. What the method
// allocates cannot be seen, so the value counts against MaxBytes as if it were
// read by [Decoder.Any].
func (d *Decoder) JSON(v interface{ UnmarshalJSON([]byte) error }, typ string) {
	start := d.start()
	if raw := d.Raw(typ); raw != nil && d.spend(treeSize(raw)) {
		d.refuse(start, v.UnmarshalJSON(raw))
	}
}

// refuse records the error of an unmarshal method.
func (d *Decoder) refuse(start int, err error) {
	if err != nil {
		d.Fail("is not valid (" + shorten(err.Error(), 200) + "), got " + describe(d.s.data[start:d.s.pos]))
		d.last.kind = Invalid
	}
}

// Raw reads a value and returns it compacted, or nil after a fault. If typ is
// not "", the value must have that JSON Schema type: "string", "integer",
// "number", "boolean", "array" or "object".
func (d *Decoder) Raw(typ string) (raw Raw) {
	start := d.start()
	switch typ {
	case "string":
		text, _ := d.text("a string")
		raw = AppendString(nil, text)
	case "integer":
		raw = d.integer()
	case "number":
		raw = Raw(d.Number())
	case "boolean":
		raw = strconv.AppendBool(nil, d.Bool())
	case "array":
		raw = d.container(Array, "an array")
	case "object":
		raw = d.container(Object, "an object")
	default:
		raw, _ = AppendCompact(nil, d.s.Value())
		d.last.kind = Null // there is nothing to check
	}
	// Reset has counted the text once, but not a small allocation's rounding.
	if !d.spend(max(cap(raw)-(d.s.pos-start), 0)) || d.last.kind == Invalid || d.s.err != nil {
		d.last.kind = Invalid
		return nil
	}
	return raw
}

// integer reads a large integer and writes it as plain digits.
func (d *Decoder) integer() (raw Raw) {
	const (
		maxZeros  = 400   // an exponent must not turn a few bytes into many
		maxDigits = 20000 // math/big takes quadratic time to read them
	)
	start := d.start()
	text, ok := d.number(true)
	if !ok {
		return nil
	}
	x := parseDecimal(text)
	switch {
	case !x.isInteger():
		d.reject(start, "an integer")
		return nil
	case x.point > int64(len(text))+maxZeros:
		d.reject(start, "an integer with an exponent of at most "+strconv.Itoa(maxZeros))
		return nil
	case x.point > maxDigits:
		d.reject(start, "an integer of at most "+strconv.Itoa(maxDigits)+" digits")
		return nil
	}
	raw = make(Raw, 0, x.point+1)
	if x.negative {
		raw = append(raw, '-')
	}
	for i := range max(int(x.point), 1) {
		raw = append(raw, '0'+byte(x.digit(i)))
	}
	return raw
}

func (d *Decoder) container(kind Kind, want string) (raw Raw) {
	maxItems := d.takeItemLimit()
	if d.s.Peek() == kind {
		raw = d.s.Value()
	} else if raw = d.repairContainer(kind); raw == nil {
		d.mismatch(want)
		return nil
	}
	raw, _ = AppendCompact(nil, raw)
	d.last = value{kind: kind, raw: raw, start: -1}
	for range raw.Elements() {
		d.last.count++
	}
	d.MaxItems(maxItems)
	return raw
}
