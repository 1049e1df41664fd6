package mcpjson

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/internal/suggest"
)

// A Field describes one property of an object.
type Field struct {
	// Name has no quote, backslash or control character, as in a json tag.
	Name     string
	Required bool
	// Nullable hands null to the caller, who asks [Decoder.Null]. Otherwise
	// repairs take null for an optional field to mean that it is absent.
	Nullable bool
	// KeepEmpty makes "" a value in [Text] mode, as it is for a string.
	KeepEmpty bool
	// Hidden keeps the name out of the fault for an unknown key.
	Hidden bool
}

type mark uint8

const (
	unseen mark = iota
	seen
	suggested // named in the fault of an unknown key, so not also called missing
)

// Fields steps through the members of an object. See [Decoder.Object].
type Fields struct{ d *Decoder }

// Object starts on an object that has the given fields. Unknown, repeated and
// missing keys are faults. It is quickest when keys come in the fields' order.
func (d *Decoder) Object(fields []Field) Fields {
	if d.variantOpen {
		d.variantOpen = false
	} else if !d.open(Object) {
		return Fields{}
	}
	if !d.exactSizes {
		d.s.spent += estimatedField * len(fields)
	}
	d.top().fields = fields
	n := len(d.marks)
	d.marks = slices.Grow(d.marks, len(fields))[:n+len(fields)]
	clear(d.marks[n:])
	return Fields{d}
}

// Name returns the name of the current field.
//
//go:noinline
func (it Fields) Name() string {
	f := it.d.top()
	return f.fields[f.index].Name
}

// Next moves to the next field, skipping a value that was left unread, and
// reports whether there is one. Call it until there is not.
func (it Fields) Next() bool {
	d := it.d
	if d == nil {
		return false
	}
	s, f := &d.s, d.top()
	if s.pos == f.valueAt {
		s.skip()
	}
	for s.comma() || s.hasNext('}') {
		i := f.index + 1
		if i >= len(f.fields) || !s.expectKey(f.fields[i].Name) {
			name := s.name()
			s.colon()
			if i = d.find(f, view(name)); i < 0 {
				s.skip()
				continue
			}
		}
		f.index = i
		if d.marks[f.marks+i] == seen {
			d.failAt(f.fields[i].Name, repeated)
			s.skip()
			continue
		}
		d.marks[f.marks+i] = seen
		if c := s.next(); (c == 'n' || c == '"' && s.mayBeBlank()) && d.absent(f) {
			s.skip()
			continue
		}
		f.valueAt = s.pos
		s.spent += pointeeSize
		return s.err == nil
	}
	for i, m := range d.marks[f.marks:] {
		if m == unseen && f.fields[i].Required {
			d.failAt(f.fields[i].Name, "is required")
		}
	}
	d.close()
	return false
}

const repeated = "is given more than once"

// find looks for a field that is out of order. If there is none it returns -1,
// having recorded any fault.
func (d *Decoder) find(f *frame, name string) int {
	for i := range f.fields {
		if f.fields[i].Name == name {
			return i
		}
	}
	if f.tag != "" && name == f.tag {
		if f.tagged {
			d.failAt(name, repeated)
		}
		f.tagged = true
		return -1
	}
	if d.mode == Tolerant || d.addedByHost(name) {
		return -1
	}
	names, indexes := make([]string, 0, len(f.fields)), make([]int, 0, len(f.fields))
	for i := range f.fields {
		if !f.fields[i].Hidden {
			names, indexes = append(names, f.fields[i].Name), append(indexes, i)
		}
	}
	problem := "unknown field"
	if len(d.frames) == 1 {
		problem = "unknown argument"
	}
	switch i := suggest.NearestKey(name, names); {
	case i >= 0:
		problem += "; did you mean " + strconv.Quote(names[i]) + "?"
		if m := &d.marks[f.marks+indexes[i]]; *m == unseen {
			*m = suggested
		}
	case len(names) == 0:
		problem += "; none are accepted"
	default:
		problem += "; must be " + oneOf(names, strconv.Quote)
	}
	d.failAt(name, problem)
	return -1
}

// Default has decode read a field's default from JSON text, for a type that Go
// cannot write as a constant. Call it before [Decoder.Object].
func (d *Decoder) Default(field, text string, decode func(*Decoder)) {
	if d.defaults == nil {
		d.defaults = &Decoder{MaxDepth: maxNesting}
	}
	inner := d.defaults
	inner.Reset(nil, Repair)
	inner.s.data, inner.s.spent = bytesOf(text), len(text)
	decode(inner)
	d.spend(inner.s.spent)
	if err := inner.Err(); err != nil {
		_, problem, _ := strings.Cut(err.Error(), ": ")
		d.record(appendStep(d.path(len(d.frames)), field), "the server's default "+problem)
	}
}

// Variant reads ahead for the key of a union and returns its value, which is
// one of names. The caller must then read the variant with [Decoder.Object],
// which passes over the key. After a fault it skips the object and returns "".
func (d *Decoder) Variant(key string, names ...string) string {
	if d.mode == Tolerant && d.s.Peek() != Object || !d.open(Object) {
		return ""
	}
	s, f := &d.s, d.top()
	f.tag, f.fields, f.index = key, nil, -1
	start, depth := s.pos, s.depth
	if start < d.readAheadTo && s.ends == nil {
		s.ends = map[int]int{}
	}
	name, found := "", false
	for !found && s.hasNext('}') {
		found = string(s.name()) == key
		switch s.colon(); {
		case found && d.mode == Tolerant:
			if text, _ := s.Value().Text(); slices.Contains(names, text) {
				name = text
			}
		case found:
			name = d.Enum(names...)
		case s.ends != nil:
			s.skipOnce()
		default:
			s.skip()
		}
	}
	if !found && d.mode != Tolerant {
		d.Fail("is required, and must be " + oneOf(names, strconv.Quote))
	}
	if s.err == nil {
		d.readAheadTo = max(d.readAheadTo, s.pos)
		s.pos, s.depth, s.afterBracket = start, depth, true
	}
	switch d.variantOpen = name != ""; {
	case d.variantOpen:
	case d.mode == Tolerant && s.err == nil:
		s.pos, s.depth, s.afterBracket = f.start, depth-1, false
		d.frames = d.frames[:len(d.frames)-1]
	default:
		d.skipRest()
		d.last.kind = Invalid
	}
	return name
}
