package analyze

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/internal/formats"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// jsonNumber is JSON's grammar, with an exponent that is cheap to expand.
var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,3})?$`)

func (v target) defaultValue(opts directive.Options) string {
	given := named(opts, "default")
	if len(given) == 0 {
		return ""
	}
	if _, isArray := v.items(); !isArray && len(given) > 1 {
		v.errorf(given[1].Pos, "default is given twice").Hint("remove one")
	}
	return v.whole(given)
}

func (v target) examples(opts directive.Options) []string {
	given := named(opts, "example")
	size := 1
	if _, isArray := v.items(); isArray {
		size = max(len(given), 1)
	}
	var examples []string
	for parts := range slices.Chunk(given, size) {
		if text := v.whole(parts); text != "" {
			examples = append(examples, text)
		}
	}
	return examples
}

func named(opts directive.Options, name string) directive.Options {
	return slices.DeleteFunc(slices.Clone(opts), func(o directive.Option) bool { return o.Name != name })
}

// whole returns the JSON of a value that is given as one option or, if it is an
// array, as one for each item. It returns "" after a fault.
func (v target) whole(given directive.Options) string {
	first := given[0]
	items, isArray := v.items()
	if !isArray {
		text, _ := v.value(first)
		return text
	}
	if len(given) == 1 && first.Value == "[]" {
		given = nil
	}
	var texts []string
	for _, o := range given {
		text, ok := items.value(o)
		if !ok {
			return ""
		}
		texts = append(texts, text)
	}
	problem := ""
	switch c, n := v.c, len(texts); {
	case v.t.Kind == model.Array && int64(n) != v.t.Len:
		problem = fmt.Sprintf("must have %d items", v.t.Len)
	case c.MinItems != nil && n < *c.MinItems:
		problem = fmt.Sprintf("must have at least %d items", *c.MinItems)
	case c.MaxItems != nil && n > *c.MaxItems:
		problem = fmt.Sprintf("must have at most %d items", *c.MaxItems)
	case c.UniqueItems && len(slices.Compact(slices.Sorted(slices.Values(texts)))) < n:
		problem = "must not repeat an item"
	default:
		return "[" + strings.Join(texts, ",") + "]"
	}
	v.errorf(first.Pos, "the %s %s", first.Name, problem).Hint("write %s= once for each item", first.Name)
	return ""
}

// value returns the JSON of one value that a tag gives, if the field accepts it.
func (v target) value(o directive.Option) (text string, ok bool) {
	if v.t.Kind == model.Invalid {
		return "", false
	}
	problem := ""
	switch jsonType := v.jsonType(); {
	case jsonType == "string":
		text, problem = quote(o.Value), v.checkString(o.Value)
	case jsonType == "boolean":
		if text = o.Value; text != "true" && text != "false" {
			problem = "must be true or false"
		}
	case jsonType == "integer" || jsonType == "number":
		if text, problem = v.number(o.Value); problem == "" {
			problem = v.checkNumber(text)
		}
	case v.t.Kind != model.JSON && v.t.Kind != model.Raw && v.t.Kind != model.Any:
		v.errorf(o.Pos, "%s does not apply to %s", o.Name, v.describe()).Hint("put it on the fields inside")
		return "", false
	default:
		text, problem = freeValue(o.Value, jsonType)
	}
	if problem == "" && v.c.Enum != nil && !slices.Contains(v.c.Enum, text) {
		problem = "must be one of " + strings.Join(v.c.Enum, ", ")
	}
	if problem != "" {
		v.errorf(o.ValuePos, "%s=%s would be refused as an argument: it %s", o.Name, strings.Trim(strconv.Quote(o.Value), `"`), problem).
			Hint("change the value, or the constraint")
		return "", false
	}
	if v.quoted {
		text = quote(text)
	}
	return text, true
}

// freeValue reads text as JSON or, failing that, as a string.
func freeValue(text, jsonType string) (value, problem string) {
	var compact bytes.Buffer
	if value = quote(text); json.Compact(&compact, []byte(text)) == nil {
		value = compact.String()
	}
	if jsonType == "object" && value[0] != '{' || jsonType == "array" && value[0] != '[' {
		return "", "must be a JSON " + jsonType
	}
	return value, ""
}

func quote(s string) string { return string(mcpjson.AppendString(nil, s)) }

func (v target) checkString(s string) (problem string) {
	c := v.c
	var err error
	switch v.t.Kind {
	case model.Enum:
		var wires []string
		for _, value := range v.t.Values {
			wires = append(wires, quote(value.Wire))
		}
		if !slices.Contains(wires, quote(s)) {
			return "must be one of " + strings.Join(wires, ", ")
		}
	case model.Bytes:
		_, err = base64.StdEncoding.DecodeString(s)
		problem = "must be base64"
	case model.Duration:
		_, err = time.ParseDuration(s)
		problem = "must be a duration such as 1h30m"
	case model.Time:
		layout, example := time.RFC3339, "2026-01-31T09:00:00Z"
		if c.Format == "date" {
			layout, example = time.DateOnly, "2026-01-31"
		}
		_, err = time.Parse(layout, s)
		problem = "must be written as " + example
	}
	switch n := utf8.RuneCountInString(s); {
	case err != nil:
		return problem
	case c.MinLength != nil && n < *c.MinLength:
		return fmt.Sprintf("must have at least %d characters", *c.MinLength)
	case c.MaxLength != nil && n > *c.MaxLength:
		return fmt.Sprintf("must have at most %d characters", *c.MaxLength)
	case c.Pattern != "" && !regexp.MustCompile(c.Pattern).MatchString(s):
		return "must match " + c.Pattern
	case c.Format != "" && !hasFormat(s, c.Format):
		return "must have the format " + c.Format
	}
	return ""
}

func hasFormat(s, format string) bool {
	_, ok := formats.Find(format).Check(s)
	return ok
}

// number returns a number of a tag as JSON, if the Go type can hold it.
func (v target) number(s string) (text, problem string) {
	if !jsonNumber.MatchString(s) {
		return "", "must be a number"
	}
	if len(s) > model.MaxNumberLength {
		return "", fmt.Sprintf("must have at most %d characters", model.MaxNumberLength)
	}
	if v.jsonType() != "integer" {
		if _, err := strconv.ParseFloat(s, v.t.Bits); err != nil {
			return "", "must be within the range of a float"
		}
		return s, ""
	}
	r := rational(s)
	if !r.IsInt() {
		return "", "must be an integer"
	}
	text = r.Num().String()
	bits := v.t.Bits
	if bits == 0 {
		bits = 64
	}
	var err error
	switch v.t.Kind {
	case model.Int:
		_, err = strconv.ParseInt(text, 10, bits)
	case model.Uint:
		_, err = strconv.ParseUint(text, 10, bits)
	}
	if err != nil {
		return "", "must be within the range of " + v.t.Basic
	}
	return text, ""
}

func (v target) checkNumber(text string) (problem string) {
	c, n := v.c, rational(text)
	switch {
	case c.Minimum != "" && n.Cmp(rational(c.Minimum)) < 0:
		return "must be at least " + c.Minimum
	case c.Maximum != "" && n.Cmp(rational(c.Maximum)) > 0:
		return "must be at most " + c.Maximum
	case c.ExclusiveMinimum != "" && n.Cmp(rational(c.ExclusiveMinimum)) <= 0:
		return "must be greater than " + c.ExclusiveMinimum
	case c.ExclusiveMaximum != "" && n.Cmp(rational(c.ExclusiveMaximum)) >= 0:
		return "must be less than " + c.ExclusiveMaximum
	case c.MultipleOf != "" && !n.Quo(n, rational(c.MultipleOf)).IsInt():
		return "must be a multiple of " + c.MultipleOf
	}
	return ""
}

// rational returns the exact value of text that matches jsonNumber.
func rational(text string) *big.Rat {
	r, _ := new(big.Rat).SetString(text)
	return r
}

// hasRoom reports whether a number lies between two bounds, of which the given
// count are exclusive.
func hasRoom(low, high string, exclusive int, integer bool) bool {
	gap := new(big.Rat).Sub(rational(high), rational(low))
	if integer || exclusive == 0 {
		return gap.Cmp(big.NewRat(int64(exclusive), 1)) >= 0
	}
	return gap.Sign() > 0
}
