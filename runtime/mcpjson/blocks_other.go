//go:build !amd64 || purego

package mcpjson

// Without vector instructions, the loops of words.go do all the work.

func escapeBlocks(_, _ []byte) (written, read int, seen uint64)   { return 0, 0, 0 }
func unescapeBlocks(_, _ []byte) (written, read int, seen uint64) { return 0, 0, 0 }
func skipBlocks([]byte) int                                       { return 0 }
func narrowBlocks([]byte) int                                     { return 0 }
