package mcpclient

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// compose turns a request into a message with a new id. The id comes early, so
// that a server can name it when it refuses a message for its size.
func (c *Client) compose(r request) (*outgoing, error) {
	x := &exchange{id: c.lastID.Add(1), subscription: r.subscription, relayed: r.relayed, done: make(chan struct{})}
	if r.opts.Progress != nil {
		x.progress.waiting = make(chan struct{}, 1)
	}
	meta, err := c.meta(&r, x)
	if err != nil {
		return nil, err
	}
	const frame = 160 // the rest of a usual request
	arguments, _ := r.params["arguments"].(mcpjson.Raw)
	body := append(make([]byte, 0, frame+len(meta)+len(arguments)), `{"jsonrpc":"2.0","id":`...)
	body = append(strconv.AppendInt(body, x.id, 10), `,"method":`...)
	body = append(mcpjson.AppendString(body, r.method), `,"params":{`...)
	if len(meta) > 0 {
		body = append(append(append(body, `"_meta":{`...), meta...), '}')
	}
	names := make([]string, 0, 8)
	for name := range r.params {
		if name != "_meta" || len(meta) == 0 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range names {
		if body, err = appendMember(body, name, r.params[name]); err != nil {
			return nil, err
		}
	}
	body = append(body, "}}\n"...)
	return &outgoing{method: r.method, params: r.params, revision: r.revision, header: r.header, body: body, exchange: x}, nil
}

// appendMember adds to the members of an object, with or without its opening brace.
func appendMember(dst []byte, name string, value any) ([]byte, error) {
	if len(dst) > 0 && dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	dst = append(mcpjson.AppendString(dst, name), ':')
	switch value := value.(type) {
	case string:
		return mcpjson.AppendString(dst, value), nil
	case mcpjson.Raw:
		if len(value) > 0 && bytes.IndexByte(value, '\n') < 0 && bytes.IndexByte(value, '\r') < 0 {
			return append(dst, value...), nil
		}
	}
	text, err := encode(value)
	return append(dst, bytes.TrimSpace(text)...), err
}

// A declaration is what the client says of itself in each request of a modern
// revision, as members of _meta.
type declaration struct {
	revision wire.Revision
	identity []byte // the revision and the client's name
	whole    []byte // also its capabilities and log level
}

func (c *Client) declaration(revision wire.Revision) *declaration {
	if d := c.declared.Load(); d != nil && d.revision == revision {
		return d
	}
	// The options have been checked, so none of this can fail.
	d := &declaration{revision: revision}
	d.identity, _ = appendMember(nil, wire.MetaVersion, revision.String())
	d.identity, _ = appendMember(d.identity, wire.MetaClientInfo, c.identity())
	d.identity = slices.Clip(d.identity)
	d.whole, _ = appendMember(d.identity, wire.MetaCapabilities, c.capabilities(revision))
	if c.opts.Log != nil {
		d.whole, _ = appendMember(d.whole, wire.MetaLogLevel, string(c.opts.LogLevel))
	}
	d.whole = slices.Clip(d.whole)
	c.declared.Store(d)
	return d
}

// meta returns the members of a request's _meta.
func (c *Client) meta(r *request, x *exchange) (members []byte, err error) {
	switch {
	case !r.revision.Modern():
	case r.relayed == nil:
		members = c.declaration(r.revision).whole
	default:
		capabilities, level := r.relayed.Declared()
		if members, err = appendMember(c.declaration(r.revision).identity, wire.MetaCapabilities, capabilities); err != nil {
			return nil, err
		}
		if level != "" {
			members, _ = appendMember(members, wire.MetaLogLevel, level)
		}
	}
	if x.progress.waiting != nil {
		members, _ = appendMember(members, wire.MetaProgressToken, mcpjson.Raw(strconv.FormatInt(x.id, 10)))
	}
	if len(r.opts.Meta) == 0 {
		return members, nil
	}
	ours := mcpjson.Raw(slices.Concat([]byte("{"), members, []byte("}")))
	for _, name := range slices.Sorted(maps.Keys(r.opts.Meta)) {
		if ours.Get(name) != nil {
			continue
		}
		text, err := encode(r.opts.Meta[name]) // which checks a Raw too
		if err != nil {
			return nil, err
		}
		members, _ = appendMember(members, name, mcpjson.Raw(bytes.TrimSpace(text)))
	}
	return members, nil
}
