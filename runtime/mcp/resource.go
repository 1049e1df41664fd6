package mcp

import (
	"context"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Resource describes data that a client can read, or a family of such data.
type Resource struct {
	// URI is the resource's address or, with {variables}, an RFC 6570 template.
	URI         string       `json:"uri"`
	Name        string       `json:"name"` // empty means the URI
	Title       string       `json:"title,omitempty"`
	Description string       `json:"description,omitempty"`
	MIMEType    string       `json:"mimeType,omitempty"`
	Size        int64        `json:"size,omitempty"`
	Icons       []Icon       `json:"icons,omitempty"`
	Annotations *Annotations `json:"annotations,omitempty"`
	Meta        mcpjson.Raw  `json:"_meta,omitempty"` // an object

	// List names a template's instances for resources/list. It may be called
	// again for a later page. Where an instance has no description or MIME type, the
	// template's is used. It cannot have Scopes or a Toolset of its own.
	List func(ctx context.Context) ([]Resource, error) `json:"-"`
	// Complete holds a completer for each template variable that has one.
	Complete map[string]Completer `json:"-"`
	// TTL is how long a client may keep what it read; zero means not at all.
	TTL time.Duration `json:"-"`
	// Public lets caches share what was read between callers.
	Public bool `json:"-"`
	// Toolset is the group that [Options.Toolsets] selects it by.
	Toolset string `json:"-"`
	// Scopes must all be held by the caller, except under [Server.Serve], as on
	// stdio, under [Server.Handle], and for a trusted [Sender].
	Scopes []string `json:"-"`
	// Attachments holds what each [Extension] keeps with the resource, by the
	// extension's name. Clients are not sent it.
	Attachments map[string]mcpjson.Raw `json:"-"`
}

// A ResourceHandler reads a resource. The request's Name is the URI, and its
// Arguments are the template's variables. An error that is [io/fs.ErrNotExist]
// means "not found"; any other is a protocol error.
type ResourceHandler func(ctx context.Context, req *Request) (*ResourceResult, error)

// A ResourceResult is the outcome of a read.
type ResourceResult struct {
	Contents []ResourceContents `json:"contents"`
	Meta     mcpjson.Raw        `json:"_meta,omitempty"` // an object
}

// ResourceContents is text or, if Blob is not nil, binary data. In the result
// of a read, an empty URI or MIMEType is that of the resource.
type ResourceContents struct {
	URI      string      `json:"uri"`
	MIMEType string      `json:"mimeType,omitempty"`
	Text     string      `json:"text,omitempty"`
	Blob     []byte      `json:"blob,omitempty"`
	Meta     mcpjson.Raw `json:"_meta,omitempty"` // an object
}
