package mcpclient

import (
	"encoding/json"
	"fmt"
	"iter"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A content block takes hundreds of bytes however short its JSON is. So the types
// here count their blocks first, and decode each in its final place.

// A contentList is the content of a tool's result.
type contentList []mcp.Content

func (l *contentList) UnmarshalJSON(data []byte) error {
	if err := wantArray("content", data); err != nil {
		return err
	}
	blocks := mcpjson.Raw(data).Elements()
	*l = make(contentList, 0, count(blocks))
	for block := range blocks {
		*l = append(*l, mcp.Content{})
		if err := decodeBlock(block, &(*l)[len(*l)-1]); err != nil {
			return err
		}
	}
	return nil
}

// A messageList is the messages of a prompt or of a sampling request, with each
// block in a message of its own.
type messageList []mcp.Message

func (l *messageList) UnmarshalJSON(data []byte) error {
	if err := wantArray("messages", data); err != nil {
		return err
	}
	total := 0
	for message := range mcpjson.Raw(data).Elements() {
		total += count(oneOrMany(message.Get("content")))
	}
	*l = make(messageList, 0, total)
	for message := range mcpjson.Raw(data).Elements() {
		var head struct{ Role mcp.Role }
		if err := json.Unmarshal(message, &head); err != nil {
			return err
		}
		for block := range oneOrMany(message.Get("content")) {
			*l = append(*l, mcp.Message{Role: head.Role})
			if err := decodeBlock(block, &(*l)[len(*l)-1].Content); err != nil {
				return err
			}
		}
	}
	return nil
}

// decodeBlock decodes content that may be of a type from a later revision.
func decodeBlock(block mcpjson.Raw, into *mcp.Content) error {
	err := json.Unmarshal(block, into)
	if err == nil {
		return nil
	}
	// A new type may use a field's name for something else.
	kind, _ := block.Get("type").Text()
	switch mcp.ContentType(kind) {
	case "", mcp.ContentText, mcp.ContentImage, mcp.ContentAudio, mcp.ContentResource, mcp.ContentLink:
		return err
	}
	*into = mcp.Content{Type: mcp.ContentType(kind)}
	return nil
}

func wantArray(name string, value mcpjson.Raw) error {
	if !absent(value) && value.Kind() != mcpjson.Array {
		return fmt.Errorf("%s must be an array, got %s", name, excerpt(value))
	}
	return nil
}

// oneOrMany yields the elements of an array, or else the value itself.
func oneOrMany(value mcpjson.Raw) iter.Seq[mcpjson.Raw] {
	if absent(value) || value.Kind() == mcpjson.Array {
		return value.Elements()
	}
	return func(yield func(mcpjson.Raw) bool) { yield(value) }
}

func count(values iter.Seq[mcpjson.Raw]) (n int) {
	for range values {
		n++
	}
	return n
}
