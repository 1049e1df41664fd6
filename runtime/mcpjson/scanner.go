package mcpjson

import (
	"errors"
	"strconv"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value. Invalid stands for no value at all.
const (
	Invalid Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// kinds gives the kind of a value from its first byte.
var kinds = [256]Kind{
	'n': Null, 't': Bool, 'f': Bool, '"': String, '[': Array, '{': Object, '-': Number,
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number,
	'5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

// ErrTooDeep reports arrays and objects nested past the limit.
var ErrTooDeep = errors.New("JSON is nested too deeply")

type depthError int

func (e depthError) Error() string {
	return ErrTooDeep.Error() + ": the limit is " + strconv.Itoa(int(e)) + " levels"
}

func (depthError) Is(target error) bool { return target == ErrTooDeep }

// A Scanner pulls values out of one JSON text, checking it strictly and
// without allocating. After the first error every method finds nothing, and
// [Scanner.End] returns the error.
type Scanner struct {
	data         []byte
	pos          int
	depth        int
	maxDepth     int
	afterBracket bool // just inside a bracket, where no comma is due
	valueAt      int  // where the value of the last key starts
	err          error
	buf          []byte      // the last string that needed unescaping
	ends         map[int]int // if not nil, where long values already checked end
	spent        int         // bytes allocated, to which a Decoder adds those of its values
}

// Reset starts on data. Values may nest maxDepth deep; zero means 10,000.
func (s *Scanner) Reset(data []byte, maxDepth int) {
	if maxDepth <= 0 {
		maxDepth = maxNesting
	}
	if cap(s.buf) > keptBuffer {
		s.buf = nil
	}
	*s = Scanner{data: data, maxDepth: maxDepth, valueAt: -1, buf: s.buf}
}

// Peek returns the kind of the next value, judged by its first byte.
func (s *Scanner) Peek() Kind { return kinds[s.next()] }

// Enter steps into an object. It returns false, consuming nothing, if the
// next value is not one.
func (s *Scanner) Enter() bool { return s.next() == '{' && s.descend() }

// Key returns the name of the next member of the object last entered, which is
// valid until the next call. It returns false after the closing brace or an
// error. A member's value that was left unread is checked and skipped.
func (s *Scanner) Key() ([]byte, bool) {
	if s.pos == s.valueAt {
		s.skip()
	}
	if !s.comma() && !s.hasNext('}') {
		return nil, false
	}
	var name []byte
	if s.at('"') {
		name, _ = s.text()
	} else {
		name = s.name()
	}
	if rest := s.data[s.pos:]; len(rest) > 1 && rest[0] == ':' && rest[1] > ' ' {
		s.pos++ // the compact spelling needs no call
	} else {
		s.colon()
	}
	s.valueAt = s.pos
	return name, s.err == nil
}

// Value checks and skips the next value and returns its bytes, which are part
// of the input. It returns nil after an error.
func (s *Scanner) Value() Raw {
	first := s.next()
	start := s.pos
	if first == '"' {
		s.skipString()
	} else {
		s.skip()
	}
	if s.err != nil {
		return nil
	}
	return s.data[start:s.pos:s.pos]
}

// Offset returns how many bytes of the input have been consumed. After
// [Scanner.Key], that is where the member's value starts.
func (s *Scanner) Offset() int { return s.pos }

// End returns the first error, or an error if any input is left. For too much
// nesting, the error matches [ErrTooDeep].
func (s *Scanner) End() error {
	if s.next(); s.pos < len(s.data) || s.depth > 0 {
		s.unexpected(s.pos)
	}
	return s.err
}

// next moves past white space and returns the byte there, or 0 at the end.
func (s *Scanner) next() byte {
	for ; uint(s.pos) < uint(len(s.data)); s.pos++ {
		if c := s.data[s.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

// at reports whether c is next, with no white space before it.
func (s *Scanner) at(c byte) bool { return uint(s.pos) < uint(len(s.data)) && s.data[s.pos] == c }

// stop ends the scan. Moving to the end spares other methods a check of err.
func (s *Scanner) stop(err error) {
	if s.err == nil {
		s.err = err
	}
	s.pos = len(s.data)
}

func (s *Scanner) unexpected(at int) {
	switch {
	case s.err != nil:
		s.stop(s.err)
	case at >= len(s.data):
		s.stop(errors.New("unexpected end of JSON"))
	default:
		s.stop(errors.New("unexpected " + strconv.Quote(string(s.data[at:at+1])) + " at byte " + strconv.Itoa(at) + " of JSON"))
	}
}

// descend consumes an opening bracket.
func (s *Scanner) descend() bool {
	if s.depth >= s.maxDepth {
		s.stop(depthError(s.maxDepth))
		return false
	}
	s.depth++
	s.pos++
	s.afterBracket = true
	return true
}

// comma is the usual case of hasNext, and small enough to be inlined.
func (s *Scanner) comma() bool {
	if s.afterBracket || !s.at(',') {
		return false
	}
	s.pos++
	return true
}

// hasNext consumes the comma before another member or element, or else closer.
func (s *Scanner) hasNext(closer byte) bool {
	c, first := s.next(), s.afterBracket
	s.afterBracket = false
	switch {
	case c == closer:
		s.pos++
		s.depth--
		return false
	case first:
		return s.err == nil
	case c == ',':
		s.pos++
		return true
	}
	s.unexpected(s.pos)
	return false
}

func (s *Scanner) name() []byte {
	if s.next() != '"' {
		s.unexpected(s.pos)
		return nil
	}
	name, _ := s.text()
	return name
}

// expectKey consumes a key and its colon if they are spelled in the usual way
// for name, which needs no escapes.
func (s *Scanner) expectKey(name string) bool {
	s.next()
	rest, n := view(s.data[s.pos:]), len(name)
	if len(rest) < n+3 || rest[0] != '"' || rest[n+1:n+3] != `":` || rest[1:n+1] != name {
		return false
	}
	s.pos += n + 3
	return true
}

func (s *Scanner) colon() {
	if s.next() != ':' {
		s.unexpected(s.pos)
		return
	}
	s.pos++
	s.next()
}

// skip checks and consumes one value.
func (s *Scanner) skip() {
	switch s.next() {
	case '"':
		s.skipString()
	case '{':
		s.skipObject()
	case '[':
		for ok := s.descend(); ok && (s.comma() || s.hasNext(']')); {
			s.skip()
		}
	case 't':
		s.literal("true")
	case 'f':
		s.literal("false")
	case 'n':
		s.literal("null")
	default:
		s.number()
	}
}

// skipObject tries the compact spelling of each part first, which needs no call.
func (s *Scanner) skipObject() {
	for ok := s.descend(); ok && (s.comma() || s.hasNext('}')); {
		if !s.at('"') {
			s.skipName()
		} else if s.skipString(); s.at(':') {
			s.pos++
		} else {
			s.colon()
		}
		switch {
		case s.ends != nil:
			s.next()
			s.skipOnce()
		case s.at('"'):
			s.skipString()
		default:
			s.skip()
		}
	}
}

func (s *Scanner) skipName() {
	if s.next() != '"' {
		s.unexpected(s.pos)
		return
	}
	s.skipString()
	s.colon()
}

// skipOnce is skip for input that will be passed over again, as when nested
// unions each look ahead for their key. It keeps that linear.
func (s *Scanner) skipOnce() {
	const long = 1024
	start := s.pos
	if end, ok := s.ends[start]; ok {
		s.pos = end
	} else if s.skip(); s.pos-start > long {
		s.ends[start] = s.pos
		s.spent += mapEntries(1, 8, 8)
	}
}

func (s *Scanner) literal(word string) {
	rest := s.data[s.pos:]
	for i := range len(word) {
		if i == len(rest) || rest[i] != word[i] {
			s.unexpected(s.pos + i)
			return
		}
	}
	s.pos += len(word)
}

// number consumes a number and returns it, or "" after an error.
func (s *Scanner) number() string {
	rest := view(s.data[s.pos:])
	n, ok := numberPrefix(rest)
	if !ok {
		s.unexpected(s.pos + n)
		return ""
	}
	s.pos += n
	return rest[:n]
}
