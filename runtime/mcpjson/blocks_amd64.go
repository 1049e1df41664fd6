//go:build !purego

package mcpjson

// These are the loops of words.go for sixteen bytes at a time, in SSE2, which
// every amd64 processor has. Each does what it can from the start of its input,
// which may be nothing, and leaves the rest to the loop that it stands before.
// Their seen has a high bit if a byte that they loaded has one.

// escapeBlocks is escapeWords.
//
//go:noescape
func escapeBlocks(dst, src []byte) (written, read int, seen uint64)

// unescapeBlocks is unescapeWords.
//
//go:noescape
func unescapeBlocks(dst, src []byte) (written, read int, seen uint64)

// skipBlocks measures plain bytes and whole short escapes.
//
//go:noescape
func skipBlocks(src []byte) int

// narrowBlocks is narrowPrefix.
//
//go:noescape
func narrowBlocks(text []byte) int
