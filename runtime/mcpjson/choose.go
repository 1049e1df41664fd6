package mcpjson

import (
	"slices"
	"strconv"
	"strings"
)

// A Choice is one variant of a union that has no key. See [Decoder.Choose].
type Choice struct {
	Name string
	Kind Kind
	// Required and Optional are an object's properties. They are needed only if
	// another choice is an object too.
	Required, Optional []string
}

// Choose returns the name of the choice that the next value is, and consumes
// nothing: the caller must read the value as that choice. If there is none, it
// records a fault, skips the value and returns "".
//
// The value's kind decides, and among objects its keys do, so no value is
// decoded twice. Repairs apply only to a value whose kind no choice has.
func (d *Decoder) Choose(choices []Choice) string {
	kind := d.s.Peek()
	var inner Raw // an object that repairs take the value for
	if countKind(choices, kind) == 0 && d.mode != Strict && d.mode != Tolerant {
		kind, inner = d.repairedKind(choices)
	}
	i := slices.IndexFunc(choices, func(c Choice) bool { return c.Kind == kind })
	switch {
	case kind != Object || countKind(choices, Object) < 2:
	case inner != nil:
		s := inner.scanner()
		s.next()
		i = chooseByKeys(&s, choices, false)
	default:
		i = d.chooseAhead(choices)
	}
	if i < 0 || d.s.err != nil {
		if d.mode != Tolerant {
			d.mismatch(describeChoices(choices))
		}
		return ""
	}
	return choices[i].Name
}

func countKind(choices []Choice, kind Kind) (n int) {
	for i := range choices {
		if choices[i].Kind == kind {
			n++
		}
	}
	return n
}

// repairedKind returns the kind that repairs would read the next value as, and
// the value's text if that is an object.
func (d *Decoder) repairedKind(choices []Choice) (Kind, Raw) {
	switch d.s.Peek() {
	case Number:
		return String, nil
	case Array:
		ahead := d.s
		if ahead.pos++; ahead.next() == ']' {
			return Object, emptyObject
		}
	case String:
		start := d.s.pos
		text, _ := d.s.text()
		if !d.spend(0) || d.s.err != nil {
			break
		}
		d.s.pos = start
		if kind := Raw(text).Kind(); countKind(choices, kind) > 0 && (d.mode != Text || isKind(text, kind)) {
			return kind, text
		}
		if d.mode == Text {
			return Array, nil // a list of one
		}
	}
	return Invalid, nil
}

// isKind reports whether text that starts like a scalar of that kind is one.
func isKind(text []byte, kind Kind) bool {
	switch s := view(text); kind {
	case Bool:
		return s == "true" || s == "false"
	case Number:
		return isNumber(s) || allDigits(strings.TrimPrefix(s, "-"))
	}
	return true
}

// chooseAhead is chooseByKeys for the next value, to which it then returns.
func (d *Decoder) chooseAhead(choices []Choice) int {
	s := &d.s
	start, depth, afterBracket := s.pos, s.depth, s.afterBracket
	// Within text that has been read ahead, remember where long values end, or
	// each level of nested unions would read them again.
	if start < d.readAheadTo && s.ends == nil {
		s.ends = map[int]int{}
	}
	i := chooseByKeys(s, choices, d.mode == Tolerant)
	if d.spend(0) && s.err == nil {
		d.readAheadTo = max(d.readAheadTo, s.pos)
		s.pos, s.depth, s.afterBracket = start, depth, afterBracket
	}
	return i
}

// A tally counts an object's keys by what they are to one choice.
type tally struct{ required, optional, unknown int }

// chooseByKeys reads an object's keys until only one choice declares them all.
// If none fits, it returns the one that declares the most, whose decoder will
// say what is wrong, or -1 if that is no single one.
//
// If tolerant, it reads every key. Of the choices that have all they require, it
// returns the first that declares the most, or -1 if there is none.
func chooseByKeys(s *Scanner, choices []Choice, tolerant bool) int {
	var few [8]tally
	tallies := slices.Grow(few[:0], len(choices))[:len(choices)]
	for ok := s.descend(); ok && s.hasNext('}'); {
		if only := countKey(tallies, choices, view(s.name())); only >= 0 && !tolerant {
			return only
		}
		if s.colon(); s.ends != nil {
			s.skipOnce()
		} else {
			s.skip()
		}
	}
	nearest, most := -1, 0
	for i, t := range tallies {
		switch declared := t.required + t.optional; {
		case choices[i].Kind != Object:
		case tolerant:
			if t.required >= len(choices[i].Required) && (nearest < 0 || declared > most) {
				nearest, most = i, declared
			}
		case t.unknown == 0 && t.required == len(choices[i].Required):
			return i
		case declared > most:
			nearest, most = i, declared
		case declared == most:
			nearest = -1
		}
	}
	return nearest
}

// countKey adds a key to the tallies. It returns the only choice that declares
// every key so far, or -1.
func countKey(tallies []tally, choices []Choice, key string) int {
	only, left := -1, 0
	for i := range choices {
		switch t := &tallies[i]; {
		case slices.Contains(choices[i].Required, key):
			t.required++
		case slices.Contains(choices[i].Optional, key):
			t.optional++
		default:
			t.unknown++
		}
		if tallies[i].unknown == 0 {
			only, left = i, left+1
		}
	}
	if left != 1 {
		return -1
	}
	return only
}

func describeChoices(choices []Choice) string {
	names := [...]string{Bool: "a boolean", Number: "a number", String: "a string", Array: "an array", Object: "an object"}
	var b strings.Builder
	for i, c := range choices {
		if i > 0 {
			b.WriteString(", or ")
		}
		b.WriteString(names[c.Kind])
		before := " with "
		for _, name := range c.Required {
			b.WriteString(before + strconv.Quote(name))
			before = " and "
		}
	}
	return b.String()
}
