package mcpjson

import (
	"cmp"
	"regexp"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/internal/formats"
)

// Minimum requires the last number to be at least bound. Like every bound, it
// is the text of a JSON number, and the comparison is exact.
func (d *Decoder) Minimum(bound string) {
	if d.last.kind == Number && d.compare(bound) < 0 {
		d.failCheck("must be at least " + bound)
	}
}

// Maximum requires the last number to be at most bound.
func (d *Decoder) Maximum(bound string) {
	if d.last.kind == Number && d.compare(bound) > 0 {
		d.failCheck("must be at most " + bound)
	}
}

// ExclusiveMinimum requires the last number to be greater than bound, and to
// remain so when it is rounded to a float.
func (d *Decoder) ExclusiveMinimum(bound string) {
	if d.last.kind == Number && (d.compare(bound) <= 0 || d.roundsTo(bound)) {
		d.failCheck("must be greater than " + bound)
	}
}

// ExclusiveMaximum requires the last number to be less than bound, and to
// remain so when it is rounded to a float.
func (d *Decoder) ExclusiveMaximum(bound string) {
	if d.last.kind == Number && (d.compare(bound) >= 0 || d.roundsTo(bound)) {
		d.failCheck("must be less than " + bound)
	}
}

// compare orders the last number against a bound.
func (d *Decoder) compare(bound string) int {
	if d.last.bits == 64 {
		// Rounding keeps order, so floats that differ settle it.
		if f, ok := shortFloat(bound); ok && f != d.last.float {
			return cmp.Compare(d.last.float, f)
		}
	}
	return compareNumbers(d.last.text, bound)
}

func (d *Decoder) roundsTo(bound string) bool {
	if d.last.bits == 0 {
		return false
	}
	f, _ := strconv.ParseFloat(bound, d.last.bits)
	return f == d.last.float
}

// MultipleOf requires the last number to be exactly a multiple of step, which
// is positive and has at most 19 significant digits.
func (d *Decoder) MultipleOf(step string) {
	if d.last.kind == Number && !isMultiple(d.last.text, step) {
		d.failCheck("must be a multiple of " + step)
	}
}

// MinLength requires the last string to have at least n code points. Like every
// check of a length, if it fails it ends the checks of that value.
func (d *Decoder) MinLength(n int) {
	text := d.last.text
	if d.last.kind == String && len(text)/utf8.UTFMax < n && utf8.RuneCountInString(text) < n {
		d.failCheck("must have at least " + count(n, "character"))
		d.last.kind = Invalid
	}
}

// MaxLength requires the last string to have at most n code points.
func (d *Decoder) MaxLength(n int) {
	if d.last.kind == String && len(d.last.text) > n {
		if got := utf8.RuneCountInString(d.last.text); got > n {
			d.Fail("must have at most " + count(n, "character") + ", got " + strconv.Itoa(got))
			d.last.kind = Invalid
		}
	}
}

// patterns are compiled on first use, so that a server starts quickly.
var patterns sync.Map

// Pattern requires the last string to contain a match of a regular expression,
// which is compiled once and kept. It panics if the expression is not valid.
func (d *Decoder) Pattern(expr string) {
	if d.last.kind != String || d.s.err != nil {
		return
	}
	re, ok := patterns.Load(expr)
	if !ok {
		re, _ = patterns.LoadOrStore(expr, regexp.MustCompile(expr))
	}
	if !re.(*regexp.Regexp).MatchString(d.last.text) {
		d.failCheck("must match the pattern " + expr)
	}
}

// Format requires the last string to have a JSON Schema format: date, date-time,
// duration (ISO 8601), email, hostname, ipv4, ipv6, regex, time, uri,
// uri-reference or uuid. It panics on any other name.
func (d *Decoder) Format(name string) {
	if d.last.kind != String {
		return
	}
	format := formats.Find(name)
	if format == nil {
		panic("mcpjson: unknown format " + name)
	}
	if !d.spend(format.Cost(d.last.text)) {
		return
	}
	if want, ok := format.Check(d.last.text); !ok {
		d.failCheck("must be " + want)
	}
}

// OneOf requires the last string, number or boolean to be one of values, each
// a string's value or else JSON text. For a plain string, use [Decoder.Enum].
func (d *Decoder) OneOf(values ...string) {
	kind := d.last.kind
	if kind != String && kind != Number && kind != Bool {
		return
	}
	for _, v := range values {
		if v == d.last.text || kind == Number && compareNumbers(v, d.last.text) == 0 {
			return
		}
	}
	show := func(s string) string { return s }
	if kind == String {
		show = strconv.Quote
	}
	d.failCheck("must be " + oneOf(values, show))
}

// MinItems requires the last array to have at least n elements.
func (d *Decoder) MinItems(n int) {
	if d.last.kind == Array && d.last.count < n {
		d.Fail("must have at least " + count(n, "item") + ", got " + strconv.Itoa(d.last.count))
		d.last.kind = Invalid
	}
}

// MaxItems requires the last array to have at most n elements. They have all
// been decoded by then: see [Decoder.LimitItems].
func (d *Decoder) MaxItems(n int) {
	if d.last.kind == Array && d.last.count > n {
		d.Fail("must have at most " + count(n, "item") + ", got " + strconv.Itoa(d.last.count))
		d.last.kind = Invalid
	}
}

func (d *Decoder) failCheck(problem string) {
	if d.last.kind == String {
		d.Fail(problem + ", got " + describeText(d.last.text))
	} else {
		d.Fail(problem + ", got " + shorten(d.last.text, 40))
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
