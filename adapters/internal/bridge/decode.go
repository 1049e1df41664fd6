package bridge

import (
	"encoding/json"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Decode decodes JSON into a new value of an SDK's type.
func Decode[T any](data mcpjson.Raw) (*T, error) {
	value := new(T)
	return value, json.Unmarshal(data, value)
}

// Register decodes a feature's listing, and adds it with an SDK's method.
func Register[F, H any](listing mcpjson.Raw, decode func(mcpjson.Raw) (F, error), add func(F, H), handler H) error {
	feature, err := decode(listing)
	if err == nil {
		add(feature, handler)
	}
	return err
}
