package mcpclient

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// mirrors remembers which arguments each tool wants repeated in HTTP headers.
type mirrors struct {
	mu     sync.Mutex
	tools  map[string]mirror
	listed bool // the client has listed the tools for itself
}

type mirror struct {
	params  []wire.HeaderParam
	invalid error
}

// mirroring reports whether requests carry headers that mirror their bodies.
func (c *Client) mirroring() bool {
	_, ok := c.transport.(*streamable)
	return ok && c.revision().Modern()
}

// routingHeaders adds the headers that gateways route a request by.
func routingHeaders(h http.Header, m *outgoing) {
	h.Set(wire.HeaderMethod, m.method)
	if param := wire.NameParam(m.method); param != "" {
		h.Set(wire.HeaderName, wire.EncodeHeader(stringParam(m.params, param)))
	}
}

// learnMirrors notes a listed tool's headers. An error means it must not be used.
func (c *Client) learnMirrors(t *mcp.Tool) error {
	if !c.mirroring() {
		return nil
	}
	params, err := wire.HeaderParams(t.InputSchema)
	if err != nil {
		err = fmt.Errorf("tool %s is invalid: %w", wire.Quote(t.Name), err)
	}
	c.mirrors.mu.Lock()
	defer c.mirrors.mu.Unlock()
	c.mirrors.tools[t.Name] = mirror{params, err}
	return err
}

// mirrorOf returns what is known of a tool, listing the tools first if need be.
func (c *Client) mirrorOf(ctx context.Context, name string, stale bool) mirror {
	c.mirrors.mu.Lock()
	m, ok := c.mirrors.tools[name]
	listed := c.mirrors.listed
	c.mirrors.mu.Unlock()
	if !stale && m.invalid == nil && (ok || listed) {
		return m
	}
	// If listing fails, the call itself will say what is wrong.
	_, err := Collect(c.Tools(ctx))
	c.mirrors.mu.Lock()
	defer c.mirrors.mu.Unlock()
	c.mirrors.listed = c.mirrors.listed || err == nil || errorCode(err) != 0
	return c.mirrors.tools[name]
}

// mirroredRoundTrip is roundTrip with a tool's Mcp-Param headers. If the server
// finds them wrong, the tool may have changed, so it looks again and retries.
func (c *Client) mirroredRoundTrip(ctx context.Context, r request) (json.RawMessage, error) {
	if r.method != wire.CallTool || !c.mirroring() {
		return c.roundTrip(ctx, r)
	}
	arguments, _ := r.params["arguments"].(json.RawMessage)
	for stale := false; ; stale = true {
		m := c.mirrorOf(ctx, stringParam(r.params, "name"), stale)
		if m.invalid != nil {
			return nil, m.invalid
		}
		r.header = http.Header{}
		for _, p := range m.params {
			if text, ok := wire.HeaderText(p.Argument(mcpjson.Raw(arguments))); ok {
				r.header.Set(wire.HeaderParamPrefix+p.Name, wire.EncodeHeader(text))
			}
		}
		result, err := c.roundTrip(ctx, r)
		if stale || errorCode(err) != mcp.CodeHeaderMismatch {
			return result, err
		}
	}
}
