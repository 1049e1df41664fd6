package mcpjson

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
	"unsafe"
)

// Strings are handled eight bytes at a time. The loops that matter for long ones
// are here, as functions that call nothing and so keep their state in registers.

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080

	// longText is the length from which the functions of blocks_amd64.go repay their call.
	longText = 32
)

// view is b as a string, for reading at once. Callers never let it escape
// unless they own b.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// bytesOf is s as bytes, for reading only.
func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// specialBytes sets the high bit of the first byte of w that cannot stand for
// itself in a string: a quote, a backslash or a control. Later bits are noise.
func specialBytes(w uint64) uint64 {
	// Flipping bit 1 turns the quote into 0x20 and leaves controls below it.
	return ((w ^ lowBits*2) - lowBits*0x21 | ((w ^ lowBits*'\\') - lowBits)) &^ w & highBits
}

// load reads the word at i. Past the end it reads zeros, which are special, so
// every scan stops there.
func load(data []byte, i int) (w uint64) {
	if i+8 <= len(data) {
		return binary.LittleEndian.Uint64(data[i : i+8])
	}
	for j, c := range data[i:] {
		w |= uint64(c) << (8 * j)
	}
	return w
}

// word is the eight bytes at i, which the caller has found to be within b.
func word(b []byte, i int) []byte {
	return (*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), i))[:]
}

// unescapeWords copies src to dst and undoes short escapes. It stops at any
// other special byte, or near the end of either. seen ORs the words it read.
func unescapeWords(dst, src []byte) (written, read int, seen uint64) {
	for last := min(len(dst), len(src)) - 9; read <= last; { // written never passes read
		w := binary.LittleEndian.Uint64(word(src, read))
		binary.LittleEndian.PutUint64(word(dst, written), w)
		seen |= w
		m := specialBytes(w)
		if m == 0 {
			written, read = written+8, read+8
			continue
		}
		plain := bits.TrailingZeros64(m) >> 3
		written, read = written+plain, read+plain
		c := unescaped[src[read+1]]
		if src[read] != '\\' || c == 0 {
			break
		}
		dst[written] = c
		written, read = written+1, read+2
	}
	return written, read, seen
}

// escapeWords is the reverse of unescapeWords.
func escapeWords(dst, src []byte) (written, read int, seen uint64) {
	for read+8 <= len(src) && written+9 <= len(dst) {
		w := binary.LittleEndian.Uint64(word(src, read))
		binary.LittleEndian.PutUint64(word(dst, written), w)
		seen |= w
		m := specialBytes(w)
		if m == 0 {
			written, read = written+8, read+8
			continue
		}
		plain := bits.TrailingZeros64(m) >> 3
		written, read = written+plain, read+plain
		letter := escapes[src[read]]
		if letter == 0 {
			break
		}
		dst[written], dst[written+1] = '\\', letter
		written, read = written+2, read+1
	}
	return written, read, seen
}

// narrowPrefix measures a prefix of text that is valid UTF-8 with no sequence
// longer than two bytes. Unlike utf8.Valid it does not branch on each accent,
// which makes it several times quicker on alphabetic scripts.
func narrowPrefix(text []byte) (n int) {
	if len(text) >= longText {
		n = narrowBlocks(text)
	}
	var continuationDue uint64 // the high bit of the first byte, if that must continue a sequence
	for ; n+8 <= len(text); n += 8 {
		w := binary.LittleEndian.Uint64(word(text, n))
		leads, continues := w&(w<<1)&highBits, w&^(w<<1)&highBits
		overlong := ^(w&(lowBits*0x1e) + lowBits*0x7f)
		if (leads&(w<<2|overlong))|(continues^(leads<<8|continuationDue)) != 0 {
			break
		}
		continuationDue = leads >> 56
	}
	return n - int(continuationDue>>7)
}

func validUTF8(text []byte) bool { return utf8.Valid(text[narrowPrefix(text):]) }
