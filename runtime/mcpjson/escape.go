package mcpjson

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"
)

// escapes maps a byte to the letter of its short escape.
var escapes = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// AppendString appends s as a JSON string, which is always valid UTF-8.
// It does not escape <, > or &.
func AppendString(dst []byte, s string) []byte {
	start := len(dst)
	var seen uint64
	if len(s) < longText {
		dst, seen = appendPlain(dst, s)
	}
	if len(dst) == start {
		dst, seen = appendEscaped(dst, s)
	}
	if seen&highBits == 0 {
		return dst
	}
	return checkWide(dst, start, s)
}

// checkWide mends dst[start:], the JSON of a string that is not all ASCII, if need be.
func checkWide(dst []byte, start int, s string) []byte {
	rest := s[narrowPrefix(bytesOf(s)):]
	if !utf8.ValidString(rest) || strings.Contains(rest, "\u2028") || strings.Contains(rest, "\u2029") {
		return appendMended(dst[:start], string(dst[start:]))
	}
	return dst
}

// appendPlain quotes a short string that needs no escapes and no more room, as most
// do, or else appends nothing. seen ORs its bytes.
func appendPlain(dst []byte, s string) (_ []byte, seen uint64) {
	src, out := bytesOf(s), dst[len(dst):cap(dst)]
	if len(out) < len(src)+2 {
		return dst, 0
	}
	switch n := len(src); {
	case n < 4:
		for i, c := range src {
			if c < ' ' || c == '"' || c == '\\' {
				return dst, 0
			}
			out[i+1], seen = c, seen|uint64(c)
		}
	case n < 8:
		// The two halves overlap.
		first, last := binary.LittleEndian.Uint32(src), binary.LittleEndian.Uint32(src[n-4:])
		if seen = uint64(first) | uint64(last)<<32; specialBytes(seen) != 0 {
			return dst, 0
		}
		binary.LittleEndian.PutUint32(out[1:], first)
		binary.LittleEndian.PutUint32(out[n-3:], last)
	default:
		// The last word overlaps the one before it.
		for i, last := 0, len(src)-8; ; i = min(i+8, last) {
			w := binary.LittleEndian.Uint64(word(src, i))
			if specialBytes(w) != 0 {
				return dst, 0
			}
			binary.LittleEndian.PutUint64(word(out, i+1), w)
			if seen |= w; i == last {
				break
			}
		}
	}
	out[0], out[len(src)+1] = '"', '"'
	return dst[:len(dst)+len(src)+2], seen
}

func appendEscaped(dst []byte, s string) (_ []byte, seen uint64) {
	const hex = "0123456789abcdef"
	src := bytesOf(s)
	dst = append(slices.Grow(dst, len(src)+len(src)/8+64), '"')
	for ; ; src = src[1:] {
		if len(src) >= longText {
			written, read, high := escapeBlocks(dst[len(dst):cap(dst)], src)
			dst, src, seen = dst[:len(dst)+written], src[read:], seen|high
		}
		if len(src) >= 8 {
			written, read, high := escapeWords(dst[len(dst):cap(dst)], src)
			dst, src, seen = dst[:len(dst)+written], src[read:], seen|high
		}
		if len(src) == 0 {
			return append(dst, '"'), seen
		}
		switch c := src[0]; {
		case escapes[c] != 0:
			dst = append(dst, '\\', escapes[c])
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst, seen = append(dst, c), seen|uint64(c)
		}
	}
}

// appendMended appends a quoted string with its invalid UTF-8 replaced, and
// with escapes for the two separators that some readers take for line ends.
func appendMended(dst []byte, quoted string) []byte {
	dst = slices.Grow(dst, validLength(quoted)+3*(strings.Count(quoted, "\u2028")+strings.Count(quoted, "\u2029")))
	for _, r := range quoted {
		switch r {
		case '\u2028':
			dst = append(dst, `\u2028`...)
		case '\u2029':
			dst = append(dst, `\u2029`...)
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// AppendCompact checks r and appends it without white space and with invalid
// UTF-8 replaced. On an error it returns dst as it was.
func AppendCompact(dst []byte, r Raw) ([]byte, error) { return compact(dst, r, false) }

// compact is AppendCompact. With plain, it also undoes the escapes that
// encoding/json puts on <, > and &.
func compact(dst []byte, r Raw, plain bool) ([]byte, error) {
	var s Scanner
	s.Reset(r, 0)
	s.skip()
	if err := s.End(); err != nil {
		return dst, err
	}
	start, from := len(dst), 0
	dst = slices.Grow(dst, len(r))
	for s.pos = 0; s.pos < len(r); {
		switch at := s.pos; {
		case r[at] == '"':
			if s.skipString(); plain && bytes.Contains(r[at:s.pos], []byte(`\u00`)) {
				s.pos = at
				text, _ := s.text()
				dst = AppendString(append(dst, r[from:at]...), view(text))
				from = s.pos
			}
		case r[at] <= ' ':
			dst = append(dst, r[from:at]...)
			s.next()
			from = s.pos
		default:
			s.pos++
		}
	}
	dst = append(dst, r[from:]...)
	if !validUTF8(dst[start:]) {
		dst = appendMended(dst[:start], string(dst[start:]))
	}
	return dst, nil
}
