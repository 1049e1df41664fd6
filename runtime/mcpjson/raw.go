package mcpjson

import "iter"

// Raw is the text of one JSON value. Its methods tolerate nil and values of
// the wrong kind, so that lookups can be chained:
//
//	name, ok := params.Get("client").Get("name").Text()
type Raw []byte

// Methods that have many callers and much code are marked noinline, to keep
// servers small.

func (r Raw) scanner() Scanner { return Scanner{data: r, maxDepth: maxNesting, valueAt: -1} }

// Kind returns the kind of r, judged by its first byte, or Invalid if r is
// empty.
//
//go:noinline
func (r Raw) Kind() Kind {
	if len(r) > 0 && r[0] > ' ' {
		return kinds[r[0]]
	}
	s := r.scanner()
	return s.Peek()
}

// Get returns the first member of an object with that name, or nil.
func (r Raw) Get(name string) Raw {
	s := r.scanner()
	if !s.Enter() {
		return nil
	}
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		if string(key) == name {
			return s.Value()
		}
	}
	return nil
}

// Members yields the members of an object in order, up to any syntax error.
func (r Raw) Members() iter.Seq2[string, Raw] {
	return func(yield func(string, Raw) bool) {
		s := r.scanner()
		if !s.Enter() {
			return
		}
		for key, ok := s.Key(); ok; key, ok = s.Key() {
			if value := s.Value(); value == nil || !yield(string(key), value) {
				return
			}
		}
	}
}

// Elements yields the elements of an array in order, up to any syntax error.
//
//go:noinline
func (r Raw) Elements() iter.Seq[Raw] {
	return func(yield func(Raw) bool) {
		s := r.scanner()
		for ok := s.next() == '[' && s.descend(); ok && s.hasNext(']'); {
			if value := s.Value(); value == nil || !yield(value) {
				return
			}
		}
	}
}

// Text returns the value of a string.
func (r Raw) Text() (string, bool) {
	s := r.scanner()
	if s.next() != '"' {
		return "", false
	}
	if text := s.ownText(); s.End() == nil {
		return text, true
	}
	return "", false
}

// Int returns the value of a number that is exactly an int64. 5.0 and 1e2 are.
func (r Raw) Int() (int64, bool) {
	s := r.scanner()
	s.next()
	if number := s.number(); s.End() == nil {
		u, negative, exact := parseInteger(number)
		if v, fits := fitInteger[int64](u, negative); exact && fits {
			return v, true
		}
	}
	return 0, false
}

// MarshalJSON returns r, or null if r is empty.
func (r Raw) MarshalJSON() ([]byte, error) {
	if len(r) == 0 {
		return []byte("null"), nil
	}
	return r, nil
}

// UnmarshalJSON sets r to a copy of data.
func (r *Raw) UnmarshalJSON(data []byte) error {
	*r = append(Raw(nil), data...)
	return nil
}
