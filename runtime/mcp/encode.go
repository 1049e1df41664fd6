package mcp

import (
	"cmp"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An encoder writes protocol values with only what a revision has.
type encoder struct {
	*wire.Builder
	rev wire.Revision
}

func (e encoder) content(key string, c *Content) {
	e.Object(key)
	switch {
	case c.Type == ContentText || c.Type == "":
		e.Literal(`"type":"text"`)
		e.String("text", c.Text)
	case c.Type == ContentImage || c.Type == ContentAudio && e.rev.Has(wire.Audio):
		e.String("type", string(c.Type))
		e.Base64("data", c.Data)
		e.String("mimeType", cmp.Or(c.MIMEType, binaryType))
	case c.Type == ContentResource:
		if c.Resource.URI == "" {
			e.Fail("an embedded resource", "has no URI")
		}
		e.Literal(`"type":"resource"`)
		e.contents("resource", c.Resource)
	case c.Type == ContentLink && e.rev.Has(wire.ResourceLinks):
		e.Literal(`"type":"resource_link"`)
		e.resourceMembers("uri", &Resource{
			URI: c.URI, Name: c.Name, Title: c.Title, Description: c.Description, MIMEType: c.MIMEType, Size: c.Size,
		})
	default:
		e.Literal(`"type":"text"`)
		e.String("text", c.summary())
	}
	e.annotations(c.Annotations)
	e.nestedMeta(c.Meta)
	e.End()
}

// summary stands in for content that a client cannot be sent.
func (c *Content) summary() string {
	if c.Type != ContentLink {
		return "[" + string(c.Type) + " content (" + cmp.Or(c.MIMEType, binaryType) + ", " + strconv.Itoa(len(c.Data)) +
			" bytes), which this client's protocol revision cannot carry]"
	}
	text := "Resource " + cmp.Or(c.Title, c.Name, "link") + ": " + c.URI
	if c.Description != "" {
		text += "\n" + c.Description
	}
	return text
}

const (
	textType   = "text/plain"
	binaryType = "application/octet-stream"
)

func (e encoder) contents(key string, c ResourceContents) {
	e.Object(key)
	e.String("uri", c.URI)
	if c.Blob != nil {
		e.String("mimeType", cmp.Or(c.MIMEType, binaryType))
		e.Base64("blob", c.Blob)
	} else {
		e.String("mimeType", cmp.Or(c.MIMEType, textType))
		e.String("text", c.Text)
	}
	e.nestedMeta(c.Meta)
	e.End()
}

func (e encoder) messages(messages []Message) {
	e.Array("messages")
	for i := range messages {
		e.Object("")
		e.role("role", cmp.Or(messages[i].Role, RoleUser))
		e.content("content", &messages[i].Content)
		e.End()
	}
	e.EndArray()
}

func (e encoder) role(key string, role Role) {
	if role != RoleUser && role != RoleAssistant {
		e.Fail("the role "+wire.Quote(string(role)), `is neither "user" nor "assistant"`)
	}
	e.String(key, string(role))
}

func (e encoder) annotations(a *Annotations) {
	if a == nil {
		return
	}
	e.Object("annotations")
	if len(a.Audience) > 0 {
		e.Array("audience")
		for _, role := range a.Audience {
			e.role("", role)
		}
		e.EndArray()
	}
	if a.Priority != nil {
		e.Float("priority", min(max(*a.Priority, 0), 1))
	}
	if e.rev.Has(wire.LastModified) {
		e.Optional("lastModified", a.LastModified)
	}
	e.End()
}

func (e encoder) nestedMeta(meta mcpjson.Raw) {
	if len(meta) > 0 && e.rev.Has(wire.NestedMeta) {
		e.Trusted("_meta", e.object("Meta", meta))
	}
}

// object checks and compacts a user's JSON object.
func (e encoder) object(field string, value mcpjson.Raw) mcpjson.Raw {
	if value = e.compact(field, value); value.Kind() != mcpjson.Object {
		e.Fail(field, "is not a JSON object")
	}
	return value
}

func (e encoder) compact(field string, value mcpjson.Raw) mcpjson.Raw {
	compact, err := mcpjson.AppendCompact(nil, value)
	if err != nil {
		e.Fail(field, "is not valid JSON: "+err.Error())
	}
	return compact
}

func (e encoder) cacheHints(ttl time.Duration, public bool) {
	if !e.rev.Has(wire.Stateless) {
		return
	}
	e.Int("ttlMs", ttl.Milliseconds())
	if public {
		e.Literal(`"cacheScope":"public"`)
	} else {
		e.Literal(`"cacheScope":"private"`)
	}
}
