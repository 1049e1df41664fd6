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
	if d.opened {
		d.opened = false
	} else if !d.open(Object) {
		return Fields{}
	}
	d.top().fields = fields
	n := len(d.marks)
	d.marks = slices.Grow(d.marks, len(fields))[:n+len(fields)]
	clear(d.marks[n:])
	return Fields{d}
}

// Name returns the name of the current field.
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
	for s.more('}') {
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
			d.Fail(repeated)
			s.skip()
			continue
		}
		d.marks[f.marks+i] = seen
		if c := s.next(); (c == 'n' || d.mode == Text) && d.absent(&f.fields[i]) {
			s.skip()
			continue
		}
		f.valueAt = s.pos
		return s.err == nil
	}
	for i, m := range d.marks[f.marks:] {
		if m == unseen && f.fields[i].Required {
			f.index = i
			d.Fail("is required")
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
	names := make([]string, len(f.fields))
	for i := range f.fields {
		names[i] = f.fields[i].Name
	}
	problem := "unknown field"
	if len(d.frames) == 1 {
		problem = "unknown argument"
	}
	switch i := suggest.NearestKey(name, names); {
	case i >= 0:
		problem += "; did you mean " + strconv.Quote(names[i]) + "?"
		if d.marks[f.marks+i] == unseen {
			d.marks[f.marks+i] = suggested
		}
	case len(names) == 0:
		problem += "; none are accepted"
	default:
		problem += "; must be " + oneOf(names, strconv.Quote)
	}
	d.failAt(name, problem)
	return -1
}

// absent reports whether repairs take the next value to mean no value.
func (d *Decoder) absent(field *Field) bool {
	if field.Required || d.mode == Strict {
		return false
	}
	rest := view(d.s.data[d.s.pos:])
	if len(rest) < 2 {
		return false
	}
	if rest[0] == 'n' {
		return !field.Nullable
	}
	return rest[:2] == `""` && !field.KeepEmpty && len(d.frames) == 1
}

// Default has decode read a field's default from JSON text, for a type that Go
// cannot write as a constant. Call it before [Decoder.Object].
func (d *Decoder) Default(field, text string, decode func(*Decoder)) {
	var inner Decoder
	inner.s.Reset([]byte(text), 0)
	decode(&inner)
	if err := inner.Err(); err != nil {
		_, problem, _ := strings.Cut(err.Error(), ": ")
		d.record(appendStep(d.path(len(d.frames)), field), "the server's default "+problem)
	}
}

// Variant reads ahead for the key of a union and returns its value, which is
// one of names. The caller must then read the variant with [Decoder.Object],
// which passes over the key. After a fault it skips the object and returns "".
func (d *Decoder) Variant(key string, names ...string) string {
	if !d.open(Object) {
		return ""
	}
	s, f := &d.s, d.top()
	f.tag, f.fields, f.index = key, nil, -1
	start, depth := s.pos, s.depth
	if start < d.lookedTo && s.ends == nil {
		s.ends = map[int]int{}
	}
	name, found := "", false
	for !found && s.more('}') {
		found = string(s.name()) == key
		switch s.colon(); {
		case found:
			name = d.Enum(names...)
		case s.ends != nil:
			s.skipOnce()
		default:
			s.skip()
		}
	}
	if !found {
		d.Fail("is required, and must be " + oneOf(names, strconv.Quote))
	}
	if s.err == nil {
		d.lookedTo = max(d.lookedTo, s.pos)
		s.pos, s.depth, s.fresh = start, depth, true
	}
	if d.opened = name != ""; !d.opened {
		d.abandon()
		d.last.kind = Invalid
	}
	return name
}

// Entries steps through an object that is a map. See [Decoder.Map].
type Entries struct{ d *Decoder }

// Map starts on an object with any keys. For each entry, read the key as one
// reads a string, call [EndKey], and read the value.
func (d *Decoder) Map() Entries {
	if !d.open(Object) {
		return Entries{}
	}
	d.top().isMap = true
	return Entries{d}
}

// Next moves to the next key and reports whether there is one. Call it until
// there is not.
func (it Entries) Next() bool {
	d := it.d
	if d == nil {
		return false
	}
	s, f := &d.s, d.top()
	if s.pos == f.valueAt {
		s.skip()
	}
	if s.more('}') {
		if s.next() == '"' {
			f.keyAt, f.valueAt = s.pos, -1
			return true
		}
		s.unexpected(s.pos)
	}
	d.close()
	return false
}

// EndKey moves from a map's key to its value. It is a fault if m has the key
// already.
func EndKey[M ~map[K]V, K comparable, V any](d *Decoder, m M, key K) {
	if _, ok := m[key]; ok && d.last.kind != Invalid {
		d.Fail(repeated)
	}
	d.s.colon()
	d.top().valueAt = d.s.pos
}

// Items steps through the elements of an array. See [Decoder.Array].
type Items struct{ d *Decoder }

// Array starts on an array.
func (d *Decoder) Array() Items {
	if !d.open(Array) {
		return Items{}
	}
	return Items{d}
}

// Next moves to the next element, skipping one that was left unread, and
// reports whether there is one. Call it until there is not.
func (it Items) Next() bool {
	d := it.d
	if d == nil {
		return false
	}
	s, f := &d.s, d.top()
	if s.pos == f.valueAt {
		s.skip()
	}
	if !s.more(']') {
		d.close()
		return false
	}
	s.next()
	f.index++
	f.valueAt = s.pos
	return true
}

// Index returns the position of the current element, from zero.
func (it Items) Index() int { return it.d.top().index }

// Append adds a zero element to a slice and returns it, to be decoded in place.
func Append[S ~[]E, E any](s *S) *E {
	if cap(*s) == 0 {
		*s = make(S, 0, 4) // spares the two smallest steps of growth
	}
	var zero E
	*s = append(*s, zero)
	return &(*s)[len(*s)-1]
}
