package mcpclient

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxValues limits the JSON values that one message, or the entries that one
// list, turns into Go values. Three bytes of "{}," become hundreds, so a limit
// on bytes alone does not bound memory.
const maxValues = 1_000_000

// checkValues refuses an object of over maxValues values, not counting the
// members that are kept as JSON.
func checkValues(data mcpjson.Raw) error {
	if bytes.Count(data, []byte(",")) < maxValues {
		return nil
	}
	if commas(data)-commas(data.Get("structuredContent"))-commas(data.Get("result")) >= maxValues {
		return fmt.Errorf("the server sent a message over the limit of %d JSON values", maxValues)
	}
	return nil
}

// commas counts the commas that are not in strings.
func commas(data []byte) (n int) {
	quoted := false
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ',' && !quoted:
			n++
		}
	}
	return n
}

func decode(method string, result []byte, into any) error {
	if err := checkValues(result); err != nil {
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
	data, err := encodeObject(v)
	if err != nil {
		return nil, err
	}
	var members map[string]mcpjson.Raw
	err = json.Unmarshal(data, &members)
	o := make(object, len(members))
	for name, value := range members {
		o[name] = value
	}
	return o, err
}

// A block is content that may be of a type from a later revision.
type block mcp.Content

func (b *block) UnmarshalJSON(data []byte) error {
	err := json.Unmarshal(data, (*mcp.Content)(b))
	if err == nil {
		return nil
	}
	// A new type may use a field's name for something else.
	var head struct{ Type mcp.ContentType }
	_ = json.Unmarshal(data, &head)
	switch head.Type {
	case "", mcp.ContentText, mcp.ContentImage, mcp.ContentAudio, mcp.ContentResource, mcp.ContentLink:
		return err
	}
	*b = block{Type: head.Type}
	return nil
}

// blocks is one block or an array of them.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*[]block)(b))
	}
	*b = make(blocks, 1)
	return (*b)[0].UnmarshalJSON(data)
}

// A turn is a message of a prompt or of a sampling request.
type turn struct {
	Role    mcp.Role `json:"role"`
	Content blocks   `json:"content"`
}

// messages gives each block a message of its own.
func messages(turns []turn) []mcp.Message {
	all := []mcp.Message{}
	for _, t := range turns {
		for _, b := range t.Content {
			all = append(all, mcp.Message{Role: t.Role, Content: mcp.Content(b)})
		}
	}
	return all
}
