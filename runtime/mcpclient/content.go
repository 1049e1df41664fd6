package mcpclient

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/mcpgen/mcpgen/internal/rawschema"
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
		decodeBlock(block, &(*l)[len(*l)-1])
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
			decodeBlock(block, &(*l)[len(*l)-1].Content)
		}
	}
	return nil
}

// decodeBlock decodes content that may be flawed, or of a type from a later
// revision. A block that cannot be read becomes text that says so.
func decodeBlock(block mcpjson.Raw, into *mcp.Content) {
	decode := func(data mcpjson.Raw) error {
		*into = mcp.Content{}
		return json.Unmarshal(data, into)
	}
	err := decode(block)
	if err == nil {
		return
	}
	kind, _ := block.Get("type").Text()
	switch mcp.ContentType(kind) {
	case "", mcp.ContentText, mcp.ContentImage, mcp.ContentAudio, mcp.ContentResource, mcp.ContentLink:
	default:
		// A new type may use a field's name for something else.
		*into = mcp.Content{Type: mcp.ContentType(kind)}
		return
	}
	if block.Kind() == mcpjson.Object {
		mended := rawschema.Open(withStandardBase64(block))
		if decode(mended.Raw()) == nil {
			return
		}
		mended.Take("annotations", "size") // the content is of use without them
		if err = decode(mended.Raw()); err == nil {
			return
		}
	}
	*into = mcp.Text(fmt.Sprintf("[The server sent %s content that cannot be read: %s]", cmp.Or(kind, "some"), excerpt([]byte(err.Error()))))
}

// A contentsList is the contents of a resource. A part that cannot be read is left
// out, and the first such fault is kept.
type contentsList struct {
	parts []mcp.ResourceContents
	fault error
}

func (l *contentsList) UnmarshalJSON(data []byte) error {
	if err := wantArray("contents", data); err != nil || absent(data) {
		return err
	}
	parts := mcpjson.Raw(data).Elements()
	l.parts = make([]mcp.ResourceContents, 0, count(parts))
	for raw := range parts {
		var part mcp.ResourceContents
		err := json.Unmarshal(raw, &part)
		if err != nil {
			err = json.Unmarshal(withStandardBase64(raw), &part)
		}
		if l.fault = cmp.Or(l.fault, err); err == nil {
			l.parts = append(l.parts, part)
		}
	}
	if len(l.parts) == 0 {
		return l.fault
	}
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
