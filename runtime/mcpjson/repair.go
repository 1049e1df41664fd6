package mcpjson

import (
	"bytes"
	"strings"

	"github.com/mcpgen/mcpgen/internal/hostkeys"
)

// maxInner limits JSON inside a string inside JSON inside a string, as each
// level is copied.
const maxInner = 4

// An outerText is a text that was left for JSON inside one of its strings.
type outerText struct {
	data        []byte
	pos         int
	ends        map[int]int
	readAheadTo int
	digests     map[int]digest
}

// enterRepaired turns to the array or object that repairs take the next value
// for, which is a text of its own.
func (d *Decoder) enterRepaired(kind Kind) bool {
	if len(d.outer) == maxInner {
		return false
	}
	text := d.repairContainer(kind)
	if text == nil {
		return false
	}
	d.outer = append(d.outer, outerText{d.s.data, d.s.pos, d.s.ends, d.readAheadTo, d.digests})
	d.s.data, d.s.pos, d.s.ends, d.readAheadTo, d.digests = text, 0, nil, 0, nil
	d.s.next()
	return true
}

// leaveRepaired returns to the text that enterRepaired left.
func (d *Decoder) leaveRepaired() {
	o := d.outer[len(d.outer)-1]
	d.outer = d.outer[:len(d.outer)-1]
	d.s.data, d.s.pos, d.s.ends, d.readAheadTo, d.digests = o.data, o.pos, o.ends, o.readAheadTo, o.digests
}

// repairContainer consumes the next value if repairs can read it as an array
// or an object, and returns that as a text which shares nothing with the input.
func (d *Decoder) repairContainer(kind Kind) Raw {
	if d.mode == Strict {
		return nil
	}
	start := d.start()
	switch d.s.Peek() {
	case Array:
		// PHP and Lua write an empty map in this way.
		if d.s.pos++; kind == Object && d.s.next() == ']' {
			d.s.pos++
			return emptyObject
		}
	case String:
		text, _ := d.s.text()
		if !d.spend(len(text)) || d.s.err != nil {
			return nil
		}
		var s Scanner
		if s.Reset(text, d.s.maxDepth); s.Peek() == kind && s.Value() != nil && s.End() == nil {
			return bytes.Clone(text)
		}
		if d.mode == Text && kind == Array {
			return append(append(Raw("["), d.s.data[start:d.s.pos]...), ']')
		}
	}
	d.s.pos = start
	return nil
}

// addedByHost reports whether an unknown key of the arguments is a host's.
func (d *Decoder) addedByHost(name string) bool {
	if d.mode == Strict || len(d.frames) != 1 {
		return false
	}
	key := hostkeys.Find(name)
	if key == nil || key.Beside == "" {
		return key != nil
	}
	// A search that fails leads to a fault, of which there are few. One that
	// succeeds is remembered, as keys may repeat.
	if d.hostKey != key.Beside && Raw(d.s.data).Get(key.Beside) != nil {
		d.hostKey = key.Beside
	}
	return d.hostKey == key.Beside
}

// A blank is "" or "null" as the value of an optional field. Whether the field
// can take it is known only after it has been read, and by then it has replaced
// the default. So a refused blank is noted in the Faults, and the caller decodes
// again without it.

// A position is an offset in the input, then in each text inside a string.
type position [maxInner + 1]int

// blankCost is the memory of a refused blank: its note, and its fault's text.
const blankCost = 1 << 10

// HasBlanks reports whether some of the faults are "" or "null" as the value of
// an optional field, which models send when they mean no value. It is always
// false in [Strict] mode. See [Decoder.OmitBlanks].
func (f *Faults) HasBlanks() bool { return len(f.blanks) > 0 }

// OmitBlanks makes the blanks that an earlier attempt at the same input refused
// count as absent. Call it after Reset, and decode into a fresh value. Package
// mcp does this for forms, and for generated tools and prompts.
func (d *Decoder) OmitBlanks(earlier *Faults) { d.omitted = earlier.blanks }

// mayBeBlank is a quick look at the string that starts at pos.
func (s *Scanner) mayBeBlank() bool {
	i := uint(s.pos + 1)
	return i < uint(len(s.data)) && (s.data[i] == '"' || s.data[i] == 'n')
}

// position returns the place of the current value of an object.
func (d *Decoder) position(f *frame, offset int) (p position) {
	for i, o := range d.outer[:f.texts] {
		p[i] = o.pos
	}
	p[f.texts] = offset
	return p
}

// absent reports whether repairs take the next value, which is null or a
// string, to mean no value.
func (d *Decoder) absent(f *frame) bool {
	field, rest := &f.fields[f.index], view(d.s.data[d.s.pos:])
	switch {
	case d.mode == Tolerant:
		return rest[0] == 'n' && !field.Nullable
	case field.Required || d.mode == Strict:
		return false
	case rest[0] == 'n':
		return !field.Nullable
	case rest[1] != '"' && !strings.HasPrefix(rest, `"null"`):
		return false
	case d.mode == Text && rest[1] == '"' && !field.KeepEmpty && len(d.frames) == 1:
		return true
	}
	f.blankAt = d.s.pos
	return d.omitted != nil && d.omitted[d.position(f, d.s.pos)]
}

// currentBlank returns the object whose current value is a blank, or nil.
func (d *Decoder) currentBlank() *frame {
	n := len(d.frames)
	if n > 1 && d.top().kind == Array {
		n-- // in Text mode a lone string is a list of one
	}
	if n > 0 && d.frames[n-1].blankAt == d.frames[n-1].valueAt && d.frames[n-1].blankAt > 0 {
		return &d.frames[n-1]
	}
	return nil
}

// failBlank records a fault that does not count towards stopping, since the
// second attempt must know of every refused blank.
func (d *Decoder) failBlank(f *frame, problem string) {
	if d.s.err != nil || !d.spend(blankCost) {
		return
	}
	if d.faults == nil || len(d.faults.lines) < maxFaults {
		d.addLine(d.path(len(d.frames)), problem)
	}
	if d.faults.blanks == nil {
		d.faults.blanks = map[position]bool{}
	}
	d.faults.blanks[d.position(f, f.blankAt)] = true
}
