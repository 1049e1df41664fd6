package analyze

import (
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
)

func (v target) count(o directive.Option) *int {
	n, err := strconv.ParseUint(o.Value, 10, 31)
	if err != nil {
		v.errorf(o.ValuePos, "%s must be a count, not %q", o.Name, o.Value).Hint("write a whole number, 0 or more")
		return nil
	}
	return new(int(n))
}

func (v target) bound(o directive.Option) string {
	text, problem := v.number(o.Value)
	if problem != "" {
		v.errorf(o.ValuePos, "%s %s, not %q", o.Name, problem, o.Value).Hint("write a number that the Go type can hold")
	}
	return text
}

func (v target) step(o directive.Option) string {
	const mostDigits = 19 // the decoder divides in 64 bits
	text := v.bound(o)
	mantissa, _, _ := strings.Cut(strings.ToLower(text), "e")
	switch {
	case text == "":
	case rational(text).Sign() <= 0:
		v.errorf(o.ValuePos, "multipleOf must be greater than 0").Hint("write a positive number")
	case len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "0")) > mostDigits:
		v.errorf(o.ValuePos, "multipleOf has more than %d significant digits", mostDigits).Hint("round it")
	default:
		return text
	}
	return ""
}

// checkRanges reports limits that no value could meet.
func (v target) checkRanges(opts directive.Options) {
	c := v.c
	report := func(low, high string) {
		v.errorf(opts.Get(high).Pos, "no value can satisfy both %s=%s and %s=%s", low, opts.Value(low), high, opts.Value(high)).Hint("widen the range")
	}
	if c.MinLength != nil && c.MaxLength != nil && *c.MinLength > *c.MaxLength {
		report("minLength", "maxLength")
	}
	if c.MinItems != nil && c.MaxItems != nil && *c.MinItems > *c.MaxItems {
		report("minItems", "maxItems")
	}
	for i, low := range []string{c.Minimum, c.ExclusiveMinimum} {
		for j, high := range []string{c.Maximum, c.ExclusiveMaximum} {
			if low != "" && high != "" && !hasRoom(low, high, i+j, v.jsonType() == "integer") {
				report(numberKeys[2*i], numberKeys[2*j+1])
			}
		}
	}
	if items, ok := v.items(); ok && c.Elem != nil {
		items.checkRanges(opts)
	}
}
