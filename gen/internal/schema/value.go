package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// JSON returns one of a schema's values as JSON, or nil for none.
func JSON(value any) mcpjson.Raw {
	if text, isText := value.(string); isText {
		return mcpjson.AppendString(nil, text)
	}
	raw, _ := value.(mcpjson.Raw)
	return raw
}

// Show returns a value as compact JSON, or "" for none.
func Show(value any) string {
	if value == nil {
		return ""
	}
	var e mcpjson.Encoder
	e.JSON(JSON(value))
	return string(e.Bytes())
}

// Canonical spells equal values alike, whatever the order of their keys and the
// form of their numbers. The text is only for comparing.
func Canonical(value any) string {
	if value == nil {
		return ""
	}
	d := json.NewDecoder(bytes.NewReader(JSON(value)))
	d.UseNumber()
	var tree any
	_ = d.Decode(&tree) // it has been read as JSON before
	return fmt.Sprintf("%#v", withPlainNumbers(tree))
}

// A plainNumber is digits with no zero at either end, times a power of ten.
type plainNumber struct {
	digits   string
	exponent int
}

func withPlainNumbers(tree any) any {
	switch tree := tree.(type) {
	case map[string]any:
		for key, member := range tree {
			tree[key] = withPlainNumbers(member)
		}
	case []any:
		for i, item := range tree {
			tree[i] = withPlainNumbers(item)
		}
	case json.Number:
		mantissa, power, _ := strings.Cut(strings.ToLower(string(tree)), "e")
		exponent, err := strconv.ParseInt(cmp.Or(power, "0"), 10, 24)
		if err != nil {
			return plainNumber{digits: string(tree)}
		}
		unsigned, negative := strings.CutPrefix(mantissa, "-")
		whole, fraction, _ := strings.Cut(unsigned, ".")
		digits := strings.TrimRight(whole+fraction, "0")
		n := plainNumber{strings.TrimLeft(digits, "0"), int(exponent) + len(whole) - len(digits)}
		if n.digits == "" {
			return plainNumber{}
		} else if negative {
			n.digits = "-" + n.digits
		}
		return n
	}
	return tree
}

// Rational returns a number's exact value. It returns nil for "", and for a
// number past the model's limits.
func Rational(n json.Number) *big.Rat {
	_, exponent, _ := strings.Cut(strings.ToLower(string(n)), "e")
	if len(n) > model.MaxNumberLength || len(strings.TrimLeft(exponent, "+-0")) > model.MaxExponentDigits {
		return nil
	}
	r, _ := new(big.Rat).SetString(string(n))
	return r
}

// A Bound is a limit on a number or a size, or none if its Number is "".
type Bound struct {
	Number    json.Number
	Exclusive bool
}

// A Side is the sign of the way in which a bound gets stricter.
type Side int

// The sides of a range.
const (
	Lower Side = +1
	Upper Side = -1
)

// Stricter reports whether b refuses a number that other allows.
func (b Bound) Stricter(other Bound, side Side) bool {
	if b.Number == "" || other.Number == "" {
		return b.Number != ""
	}
	order := Side(Rational(b.Number).Cmp(Rational(other.Number)))
	return order == side || order == 0 && b.Exclusive && !other.Exclusive
}

// Limit returns the bound on one side of a body's numbers: the stricter of the
// inclusive and the exclusive one.
func Limit(s *Schema, side Side) Bound {
	inclusive, exclusive := Bound{s.Minimum, false}, Bound{s.ExclusiveMinimum, true}
	if side == Upper {
		inclusive.Number, exclusive.Number = s.Maximum, s.ExclusiveMaximum
	}
	if exclusive.Stricter(inclusive, side) {
		return exclusive
	}
	return inclusive
}

// Count returns a keyword such as minItems as a bound.
func Count(n *uint64) Bound {
	if n == nil {
		return Bound{}
	}
	return Bound{Number: json.Number(strconv.FormatUint(*n, 10))}
}
