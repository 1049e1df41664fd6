package rawschema

import (
	"bytes"
	"encoding/json"
)

// Compact returns a parsed value's JSON with no spaces, or "" if there is no value.
func Compact(value []byte) string {
	var b bytes.Buffer
	_ = json.Compact(&b, value) // it fails only if there is none
	return b.String()
}
