// Package jsonsize measures JSON text without decoding it, so that a peer's
// message can be refused before it multiplies in memory: the three bytes of
// "{}," can decode to hundreds.
package jsonsize

// A Size describes the text that has been added so far. It does not check
// syntax. The zero value describes no text.
type Size struct {
	// Commas counts those outside strings. That is one less than the number of
	// values which hold no other value.
	Commas int
	// Depth is the deepest nesting of arrays and objects.
	Depth int

	open            int
	last            byte // outside strings, and not white space
	quoted, escaped bool
}

// Of measures a whole text.
func Of(text []byte) (s Size) {
	s.Add(text)
	return s
}

// Add measures the next piece of a text, which may be split anywhere.
func (s *Size) Add(text []byte) {
	for _, c := range text {
		switch {
		case s.escaped:
			s.escaped = false
		case s.quoted:
			s.escaped, s.quoted = c == '\\', c != '"'
		case c > ' ':
			s.last = c
			switch c {
			case '"':
				s.quoted = true
			case ',':
				s.Commas++
			case '[', '{':
				s.open++
				s.Depth = max(s.Depth, s.open)
			case ']', '}':
				s.open--
			}
		}
	}
}

// EndsObject reports whether the text ends with a brace that closes everything.
func (s *Size) EndsObject() bool { return s.open == 0 && s.last == '}' }
