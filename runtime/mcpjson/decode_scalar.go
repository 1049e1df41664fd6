package mcpjson

import (
	"math"
	"strconv"
	"strings"
	"unsafe"
)

// Quoted says that the next number, boolean or string is written inside a
// string, as under the json tag's ",string" or in a map's key. It returns d:
//
//	id := mcpjson.Int[int64](d.Quoted())
func (d *Decoder) Quoted() *Decoder {
	d.quoted = true
	return d
}

// String reads a string.
func (d *Decoder) String() string {
	d.s.spent += stringRounding
	if d.quoted {
		return d.quotedString()
	}
	if d.s.next() != '"' {
		text, _ := d.text("a string")
		return strings.Clone(text)
	}
	text := d.s.ownText()
	d.last.kind, d.last.text = String, text
	return text
}

func (d *Decoder) quotedString() string {
	const want = `a JSON string inside a string, such as "\"text\""`
	d.quoted = false
	start := d.start()
	outer, ok := d.text(want)
	if !ok {
		return ""
	}
	text, ok := Raw(bytesOf(outer)).Text()
	if !ok || outer[0] != '"' || outer[len(outer)-1] != '"' {
		d.reject(start, want)
	}
	d.last.text = text
	return text
}

// start returns the offset of the next value.
func (d *Decoder) start() int {
	d.s.next()
	return d.s.pos
}

// text reads a string, or a number that repairs take for one. The result is
// valid until the next read.
func (d *Decoder) text(want string) (text string, ok bool) {
	switch kind := d.s.Peek(); {
	case kind == String:
		b, _ := d.s.text()
		text = view(b)
	case kind == Number && d.mode != Strict:
		text = d.s.number()
	default:
		d.mismatch(want)
		return "", false
	}
	d.last.kind, d.last.text = String, text
	return text, d.s.err == nil
}

// Bool reads a boolean.
func (d *Decoder) Bool() bool {
	start, quoted, text := d.start(), d.quoted, ""
	d.quoted = false
	switch kind := d.s.Peek(); {
	case kind == Bool && (!quoted || d.mode != Strict):
		text = view(d.s.Value())
	case kind == String && (quoted || d.mode != Strict):
		text, _ = d.text("")
	default:
		d.s.skip()
	}
	d.last.kind, d.last.text = Bool, text
	if text != "true" && text != "false" {
		if quoted {
			d.reject(start, `"true" or "false"`)
		} else {
			d.reject(start, "true or false")
		}
	}
	return text == "true"
}

// number reads a number, or a string that stands for one. The result is valid
// until the next read.
func (d *Decoder) number(integer bool) (text string, ok bool) {
	start, quoted := d.start(), d.quoted
	d.quoted = false
	switch kind := d.s.Peek(); {
	case kind == Number && (!quoted || d.mode != Strict):
		text = d.s.number()
		ok = text != ""
	case kind == String && (quoted || d.mode != Strict):
		text, _ = d.text("")
		ok = isNumber(text) && (!integer || d.mode != Strict) ||
			integer && (quoted || d.mode == Text) && allDigits(strings.TrimPrefix(text, "-"))
	default:
		d.s.skip()
	}
	d.last.kind, d.last.text, d.last.bits = Number, text, 0
	if !ok {
		want := "a number"
		if integer {
			want = "an integer"
		}
		if quoted {
			want += ` in a string, such as "5"`
		}
		d.reject(start, want)
	}
	return text, ok
}

// Int reads an integer exactly. 5.0 and 1e2 are integers in every mode.
func Int[T integer](d *Decoder) T {
	start, quoted := d.start(), d.quoted
	text, ok := d.number(true)
	if !ok {
		return 0
	}
	u, negative, exact := parseInteger(text)
	v, fits := fitInteger[T](u, negative)
	signed := ^T(0) < 0
	if quoted && !signed && d.mode == Strict && text[0] == '-' {
		fits = false // not even "-0" matches the schema's pattern
	}
	if !exact || !fits {
		d.rejectInteger(start, text, 8*int(unsafe.Sizeof(v)), signed)
		return 0
	}
	return v
}

func (d *Decoder) rejectInteger(start int, text string, bits int, signed bool) {
	least, most := int64(0), uint64(math.MaxUint64)>>(64-bits)
	if signed {
		least, most = -1<<(bits-1), most>>1
	}
	switch x := parseDecimal(text); {
	case !x.isInteger():
		d.reject(start, "an integer")
	case text[0] == '-':
		d.reject(start, "at least "+strconv.FormatInt(least, 10))
	default:
		d.reject(start, "at most "+strconv.FormatUint(most, 10))
	}
}

// Float reads a number that is within T's range.
func Float[T ~float32 | ~float64](d *Decoder) T {
	return T(d.float(8 * int(unsafe.Sizeof(T(0)))))
}

func (d *Decoder) float(bits int) float64 {
	start := d.start()
	text, ok := d.number(false)
	if !ok {
		return 0
	}
	if f, ok := shortFloat(text); ok && bits == 64 {
		d.last.float, d.last.bits = f, bits
		return f
	}
	f, err := strconv.ParseFloat(text, bits)
	if err != nil {
		most := "1.797e308"
		if bits == 32 {
			most = "3.402e38"
		}
		d.reject(start, "between -"+most+" and "+most)
		return 0
	}
	d.last.float, d.last.bits = f, bits
	return f
}

// Number reads a number and returns its digits as they were sent.
func (d *Decoder) Number() string {
	text, ok := d.number(false)
	if !ok {
		return ""
	}
	return strings.Clone(text)
}

// Enum reads a string that is one of values and returns that value, or "".
// Repairs accept another letter case if just one value matches.
func (d *Decoder) Enum(values ...string) string {
	start := d.start()
	if kind := d.s.Peek(); kind != String && (kind != Number || d.mode == Strict) {
		d.mismatch(oneOf(values, strconv.Quote))
		return ""
	}
	text, _ := d.text("")
	for _, v := range values {
		if v == text {
			return v
		}
	}
	match, matches := "", 0
	for _, v := range values {
		if d.mode != Strict && strings.EqualFold(v, text) {
			match, matches = v, matches+1
		}
	}
	if matches != 1 {
		d.reject(start, oneOf(values, strconv.Quote))
		return ""
	}
	d.last.text = match
	return match
}
