package schema

import (
	"bytes"
	"encoding/json"
	"net/url"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A node is a JSON value with its parts, so that a reference can lead to any of
// them, and no text is read once for each level above it.
type node struct {
	raw    mcpjson.Raw
	key    string // in its parent: a member's name or an element's index
	parent *node
	parts  []*node
	byKey  map[string]*node // made by the first get
}

// readTree reads valid JSON.
func readTree(text []byte) *node {
	in := json.NewDecoder(bytes.NewReader(text))
	in.UseNumber()
	var read func(parent *node, key string) *node
	read = func(parent *node, key string) *node {
		n, start := &node{key: key, parent: parent}, in.InputOffset()
		token, _ := in.Token()
		if open, isContainer := token.(json.Delim); isContainer {
			for in.More() {
				key := strconv.Itoa(len(n.parts))
				if open == '{' {
					name, _ := in.Token()
					key, _ = name.(string)
				}
				n.parts = append(n.parts, read(n, key))
			}
			_, _ = in.Token()
		}
		n.raw = bytes.TrimLeft(text[start:in.InputOffset()], ",: \t\r\n")
		return n
	}
	return read(nil, "")
}

// get returns a member or an element, or nil. So does that of a nil node.
func (n *node) get(key string) *node {
	if n == nil {
		return nil
	}
	if n.byKey == nil {
		n.byKey = make(map[string]*node, len(n.parts))
		for _, part := range n.parts {
			n.byKey[part.key] = part
		}
	}
	return n.byKey[key]
}

var unescapeToken = strings.NewReplacer("~1", "/", "~0", "~")

// follow returns the part that a JSON Pointer in a URI's fragment names, or nil.
func (n *node) follow(pointer string) *node {
	for _, token := range strings.Split(pointer, "/")[1:] {
		// Some writers escape names such as List[int], and some do not.
		next := n.get(unescapeToken.Replace(token))
		if plain, err := url.PathUnescape(token); next == nil && err == nil {
			next = n.get(unescapeToken.Replace(plain))
		}
		n = next
	}
	return n
}

// typeName is the JSON Schema type of the node's value.
func (n *node) typeName() string { return TypeOf(n.raw) }

// TypeOf returns the JSON Schema type of a value. Every number is a "number".
func TypeOf(value mcpjson.Raw) string {
	return [...]string{
		mcpjson.Null: "null", mcpjson.Bool: "boolean", mcpjson.Number: "number",
		mcpjson.String: "string", mcpjson.Array: "array", mcpjson.Object: "object",
	}[value.Kind()]
}
