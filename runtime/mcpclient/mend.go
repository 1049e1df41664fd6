package mcpclient

import (
	"encoding/base64"
	"strings"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// looseBase64 maps the URL-safe alphabet to the standard one, and drops padding and spaces.
var looseBase64 = strings.NewReplacer("-", "+", "_", "/", "=", "", " ", "", "\t", "")

// withStandardBase64 returns a content block or a resource's contents with its
// binary data as the protocol wants it, if it came URL-safe, unpadded or as a data URL.
func withStandardBase64(value mcpjson.Raw) mcpjson.Raw {
	if value.Kind() != mcpjson.Object {
		return value
	}
	members := rawschema.Open(value)
	mendBase64(members, "data")
	mendBase64(members, "blob")
	if resource := rawschema.Open(members.Get("resource")); resource != nil {
		mendBase64(resource, "blob")
		members.Set("resource", resource.Raw())
	}
	return members.Raw()
}

func mendBase64(members rawschema.Object, name string) {
	text, ok := members.Get(name).Text()
	if !ok {
		return
	}
	if head, rest, found := strings.Cut(text, ";base64,"); found && strings.HasPrefix(head, "data:") {
		text = rest
	}
	if data, err := base64.RawStdEncoding.DecodeString(looseBase64.Replace(text)); err == nil {
		members.Set(name, append(base64.StdEncoding.AppendEncode([]byte(`"`), data), '"'))
	}
}
