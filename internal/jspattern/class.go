package jspattern

import (
	"strings"
	"unicode"
)

// maxFoldedSpan bounds the work and the text that one range takes under (?i).
const maxFoldedSpan = 256

// A span is a range of characters, with both its ends.
type span struct{ low, high rune }

// posixClasses gives each class's members as the ends of ascending spans.
var posixClasses = [...]struct{ name, members string }{
	{"alnum", "09AZaz"}, {"alpha", "AZaz"}, {"ascii", "\x00\x7F"}, {"blank", "\t\t  "},
	{"cntrl", "\x00\x1F\x7F\x7F"}, {"digit", "09"}, {"graph", "!~"}, {"lower", "az"},
	{"print", " ~"}, {"punct", "!/:@[`{~"}, {"space", "\t\r  "}, {"upper", "AZ"},
	{"word", "09AZ__az"}, {"xdigit", "09AFaf"},
}

// perlClass reads the letter of \d, \s, \w or their opposites.
func (t *translator) perlClass() (members string, negated, ok bool) {
	for i, members := range [...]string{"09", "\t\n\f\r  ", "09AZ__az"} {
		if t.skip("dsw"[i : i+1]) {
			return members, false, true
		}
		if t.skip("DSW"[i : i+1]) {
			return members, true, true
		}
	}
	return "", false, false
}

// posixClass reads [:alpha:] or [:^alpha:].
func (t *translator) posixClass() (members string, negated, ok bool) {
	if !strings.HasPrefix(t.rest, "[:") {
		return "", false, false
	}
	for _, class := range posixClasses {
		if negated := t.skip("[:^" + class.name + ":]"); negated || t.skip("[:"+class.name+":]") {
			t.reject()
			return class.members, negated, true
		}
	}
	return "", false, false
}

// named returns the spans of a named class, or of all that is not in it.
func (t *translator) named(members string, negated bool) (spans []span) {
	t.impossible = t.impossible || negated && t.foldCase
	next := rune(0)
	for i := 0; i < len(members); i += 2 {
		low, high := rune(members[i]), rune(members[i+1])
		if !negated {
			spans = t.folded(spans, low, high)
		} else if next < low {
			spans = append(spans, span{next, low - 1})
		}
		next = high + 1
	}
	if negated {
		spans = append(spans, span{next, unicode.MaxRune})
	}
	return spans
}

// folded adds a range to spans and, under (?i), its other letter cases.
func (t *translator) folded(spans []span, low, high rune) []span {
	spans = append(spans, span{low, high})
	if !t.foldCase {
		return spans
	}
	if high-low > maxFoldedSpan {
		t.impossible = true
		return spans
	}
	first := len(spans)
	for r := low; r <= high; r++ {
	cases:
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			if low <= other && other <= high {
				continue
			}
			for i := first; i < len(spans); i++ {
				if spans[i].high+1 == other {
					spans[i].high = other
					continue cases
				}
			}
			spans = append(spans, span{other, other})
		}
	}
	return spans
}

// class translates what follows "[".
func (t *translator) class() {
	negated := t.skip("^")
	var spans []span
	for first := true; first || !t.skip("]"); first = false {
		if t.item = t.rest; t.rest == "" {
			t.impossible = true
			return
		}
		spans = t.classItem(spans)
	}
	t.set(spans, negated)
}

func (t *translator) classItem(spans []span) []span {
	members, negated, named := t.posixClass()
	if !named && t.skip(`\`) {
		if named = t.property(); !named {
			members, negated, named = t.perlClass()
		}
	}
	if named {
		if t.startsRange() { // Go takes the hyphen for itself
			rest := t.rest
			t.read()
			t.reject()
			t.rest = rest
		}
		return append(spans, t.named(members, negated)...)
	}
	t.rest = t.item
	low := t.classRune()
	high := low
	if t.startsRange() {
		t.read()
		high = t.classRune()
	}
	t.impossible = t.impossible || high < low
	return t.folded(spans, low, high)
}

func (t *translator) startsRange() bool {
	return len(t.rest) > 1 && t.rest[0] == '-' && t.rest[1] != ']'
}

func (t *translator) classRune() rune {
	r := t.read()
	switch r {
	case '\\':
		return t.escapedRune(true)
	case ']': // first in its class, which in JavaScript it would end
		t.reject()
	}
	return r
}

func (t *translator) set(spans []span, negated bool) {
	const special = `\[]^-`
	t.operand("[", true)
	if negated {
		t.out = append(t.out, '^')
	}
	for _, s := range spans {
		if t.out = appendRune(t.out, s.low, special); s.high > s.low {
			t.out = appendRune(append(t.out, '-'), s.high, special)
		}
	}
	t.out = append(t.out, ']')
}
