// Package mcpjson reads and writes JSON without reflection. Code written by
// mcpgen calls it, and so can handlers that are registered at run time.
//
// A [Decoder] reads a call's arguments, checks them as it goes, and collects
// every fault with its path. An [Encoder] writes a result. [Raw] looks into
// JSON whose shape is not known, and [Scanner] is the strict reader beneath
// them all.
//
// In every string, read or written, invalid UTF-8 and lone surrogates become
// U+FFFD, as in encoding/json. No type here is safe for concurrent use.
package mcpjson

// Generated code names the constant of its version, so that code which needs a
// newer runtime fails to compile instead of misbehaving. A release adds one if its
// generated code needs more of the runtime than the last release's did.
const (
	SupportsGeneratedV1 = true
	SupportsGeneratedV2 = true
)

// maxNesting keeps recursion off the end of the stack where the caller gives
// no limit of its own. It is encoding/json's.
const maxNesting = 10000
