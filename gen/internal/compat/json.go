package compat

import (
	"bytes"
	"encoding/json"
	"reflect"
)

// sameJSON compares two values, either of which may be absent, whatever their
// spacing and the order of their keys.
func sameJSON(a, b []byte) bool {
	parse := func(text []byte) (value any) {
		d := json.NewDecoder(bytes.NewReader(text))
		d.UseNumber()
		_ = d.Decode(&value) // it fails only if there is none
		return value
	}
	return reflect.DeepEqual(parse(a), parse(b))
}
