package mcpjson

import (
	"math"
	"strings"
)

// What an interface allocates to hold a value.
const boxedString, boxedNumber = 16, 8

// Any reads a value as encoding/json does into an empty interface: nil, bool,
// float64, string, []any or map[string]any. But an integer beyond ±2^53, which a
// float64 would round, is an int64 or else a uint64 if it is written in plain
// digits and fits. For typ, see [Decoder.Raw].
func (d *Decoder) Any(typ string) any {
	kind := d.s.Peek()
	switch typ {
	case "string":
		kind = String
	case "number", "integer":
		kind = Number
	case "boolean":
		kind = Bool
	case "array":
		kind = Array
	case "object":
		kind = Object
	}
	switch kind {
	case String:
		d.s.spent += boxedString
		return d.String()
	case Bool:
		return d.Bool()
	case Number:
		d.s.spent += boxedNumber
		start := d.start()
		f := d.float(64)
		if typ == "integer" && d.last.kind == Number {
			if x := parseDecimal(d.last.text); !x.isInteger() {
				d.reject(start, "an integer")
			}
		}
		return exactNumber(f, d.last.text)
	case Array:
		return d.anyList()
	case Object:
		m := map[string]any{}
		for entries := d.Map(); entries.Next(); {
			key := d.String()
			EndKey(d, m, key)
			m[key] = d.Any("")
		}
		return m
	}
	d.s.skip()
	d.last.kind = Null
	return nil
}

func (d *Decoder) anyList() []any {
	// Sizes are exact in here, whether or not the caller's are.
	callerIsExact := d.exactSizes
	d.exactSizes = true
	d.s.spent += sliceHeader
	list := []any{}
	for items := d.Array(); items.Next(); {
		*Add(d, &list) = d.Any("")
	}
	d.exactSizes = callerIsExact
	return list
}

// exactNumber returns f, or an integer where f may have lost digits of text.
func exactNumber(f float64, text string) any {
	const largest = 1 << 53
	if math.Abs(f) < largest || !allDigits(strings.TrimPrefix(text, "-")) {
		return f
	}
	u, negative, ok := parseInteger(text)
	if !ok || u == largest {
		return f
	}
	if n, fits := fitInteger[int64](u, negative); fits {
		return n
	}
	if negative {
		return f
	}
	return u
}
