package rawschema

import "github.com/mcpgen/mcpgen/runtime/mcpjson"

// Compact returns a parsed value's JSON with no spaces, or "" if there is no value.
func Compact(value []byte) string {
	text, _ := mcpjson.AppendCompact(nil, value) // it fails only if there is none
	return string(text)
}
