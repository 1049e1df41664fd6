package mcpjson

import (
	"math/bits"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// keptBuffer is the most scratch space that outlives a Reset.
const keptBuffer = 64 << 10

// unescaped maps the letter after a backslash to its meaning.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// skipString checks and consumes the string whose quote is at pos.
func (s *Scanner) skipString() {
	data, i := s.data, s.pos+1
	for {
		m := specialBytes(load(data, i))
		if m == 0 {
			if i += 8; i-s.pos > 2*longText {
				i += skipBlocks(data[i:])
			}
			continue
		}
		i += bits.TrailingZeros64(m) >> 3
		switch {
		case i < len(data) && data[i] == '"':
			s.pos = i + 1
			return
		case i+1 < len(data) && data[i] == '\\' && unescaped[data[i+1]] != 0:
			i += 2
		case codeUnit(data[i:]) >= 0:
			i += 6
		default:
			s.unexpected(i)
			return
		}
	}
}

// text consumes the string whose quote is at pos and returns its value, which
// is part of the input or, if buffered, of s.buf.
func (s *Scanner) text() (text []byte, buffered bool) {
	data, start := s.data, s.pos+1
	i, seen := start, uint64(0)
	for {
		w := load(data, i)
		if m := specialBytes(w); m != 0 {
			i += bits.TrailingZeros64(m) >> 3
			seen |= w & (m&-m - 1)
			break
		}
		seen |= w
		i += 8
	}
	if i < len(data) && data[i] == '"' && (seen&highBits == 0 || validUTF8(data[start:i])) {
		s.pos = i + 1
		return data[start:i], false
	}
	return s.unescape(start), true
}

// unescape decodes the string that starts at i into s.buf.
func (s *Scanner) unescape(i int) []byte {
	data, out := s.data, s.buf[:cap(s.buf)]
	n, seen := 0, uint64(0)
	for {
		written, read, high := unescapeBlocks(out[n:], data[i:])
		n, i, seen = n+written, i+read, seen|high
		written, read, high = unescapeWords(out[n:], data[i:])
		n, i, seen = n+written, i+read, seen|high
		if i < len(data) && data[i] == '"' {
			break
		}
		if n+16 > len(out) {
			// A small buffer first; then room for all that is left, once.
			room := len(data) - i
			if n == 0 {
				room = min(room, 2048)
			}
			out = append(make([]byte, 0, n+room+32), out[:n]...)
			out = out[:cap(out)]
			s.spent += len(out)
		}
		switch r, size := escapedRune(data[i:]); {
		case size > 0:
			i, n = i+size, n+utf8.EncodeRune(out[n:], r)
		case i < len(data) && data[i] >= ' ' && data[i] != '\\':
			out[n], seen = data[i], seen|uint64(data[i])
			i, n = i+1, n+1
		default:
			s.unexpected(i)
			return nil
		}
	}
	s.pos, s.buf = i+1, out[:n]
	if seen&highBits != 0 && !validUTF8(s.buf) {
		s.replaceInvalid()
	}
	return s.buf
}

// replaceInvalid puts U+FFFD for each byte of s.buf that is not UTF-8, which
// can make it three times as long.
func (s *Scanner) replaceInvalid() {
	text := s.buf
	size := validLength(view(text))
	s.spent += size - len(text)
	if size > cap(text) {
		s.buf = make([]byte, 0, size)
		s.spent += len(text)
	} else {
		text = slices.Clone(text)
	}
	s.buf = appendValid(s.buf[:0], text)
}

// startOfString returns the first characters of the valid string that starts
// data: more than a fault shows, at a cost that does not grow with the string.
func startOfString(data []byte) string {
	const characters = 64
	var text []byte
	for i, n := 1, 0; n < characters && i < len(data) && data[i] != '"'; n++ {
		r, size := escapedRune(data[i:])
		if size == 0 {
			r, size = utf8.DecodeRune(data[i:])
		}
		text, i = utf8.AppendRune(text, r), i+size
	}
	return string(text)
}

// ownText is text for a caller that keeps the value.
func (s *Scanner) ownText() string {
	text, buffered := s.text()
	if buffered && cap(text) > keptBuffer && len(text) > cap(text)/2 {
		s.buf = nil // handing a big buffer over saves copying it
		return view(text)
	}
	return string(text)
}

// escapedRune reads one escape, or two that form a pair. Its size is 0 if there
// is none.
func escapedRune(b []byte) (r rune, size int) {
	if len(b) > 1 && b[0] == '\\' && unescaped[b[1]] != 0 {
		return rune(unescaped[b[1]]), 2
	}
	if r = codeUnit(b); r < 0 {
		return 0, 0
	}
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	if r = utf16.DecodeRune(r, codeUnit(b[6:])); r != utf8.RuneError {
		return r, 12
	}
	return r, 6
}

// codeUnit reads the \u escape that starts b, or returns -1.
func codeUnit(b []byte) (r rune) {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return -1
	}
	for _, c := range b[2:6] {
		switch {
		case isDigit(c):
			r = r<<4 | rune(c-'0')
		case isHex(c):
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return -1
		}
	}
	return r
}

func isDigit(c byte) bool { return c-'0' < 10 }
func isHex(c byte) bool   { return isDigit(c) || (c|0x20)-'a' < 6 }

// validLength is the length of what appendValid appends.
func validLength(text string) (n int) {
	for _, r := range text {
		n += utf8.RuneLen(r)
	}
	return n
}

// appendValid appends text with U+FFFD for each byte that is not UTF-8.
func appendValid(dst, text []byte) []byte {
	for _, r := range view(text) {
		dst = utf8.AppendRune(dst, r)
	}
	return dst
}
