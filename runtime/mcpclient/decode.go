package mcpclient

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonsize"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// countValues returns the JSON values in an object that decoding turns into Go
// values. A tool's structured content and a task's result are kept as JSON.
func countValues(data mcpjson.Raw) int {
	kept := jsonsize.Of(data.Get("structuredContent")).Commas + jsonsize.Of(data.Get("result")).Commas
	return 1 + jsonsize.Of(data).Commas - kept
}

// checkValues refuses what is over Options.MaxValues. It must come before any
// of a server's JSON is decoded into slices or maps.
func (c *Client) checkValues(data mcpjson.Raw) error {
	if limit := c.opts.MaxValues; bytes.Count(data, []byte(",")) >= limit && countValues(data) > limit {
		return fmt.Errorf("the server sent a message over the limit of %d JSON values (MaxValues)", limit)
	}
	return nil
}

// decode decodes the result of a request, within the limits.
func (c *Client) decode(method string, result []byte, into any) error {
	if err := c.checkValues(result); err != nil {
		return err
	}
	if err := json.Unmarshal(result, into); err != nil {
		return fmt.Errorf("the server's answer to %s is malformed: %w", method, err)
	}
	return nil
}

// encodeObject marshals a value that must be a JSON object, or nil for {}.
func encodeObject(v any) (mcpjson.Raw, error) {
	data, err := encode(v)
	switch data = bytes.TrimSpace(data); {
	case err != nil:
		return nil, err
	case absent(data):
		return mcpjson.Raw("{}"), nil
	case data[0] != '{':
		return nil, fmt.Errorf("want a JSON object, got %s", excerpt(data))
	}
	return data, nil
}

// toObject returns the members of such a value, each as an mcpjson.Raw.
func toObject(v any) (object, error) {
	data, isText := v.(mcpjson.Raw)
	if !isText || data.Kind() != mcpjson.Object {
		var err error
		if data, err = encodeObject(v); err != nil {
			return nil, err
		}
	}
	var s mcpjson.Scanner
	s.Reset(data, 0)
	s.Enter()
	o := object{}
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		name := string(key)
		o[name] = s.Value()
	}
	return o, s.End()
}
