package mcpclient

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A toolHeaderCache remembers which arguments each tool wants repeated in HTTP headers.
type toolHeaderCache struct {
	mu     sync.Mutex
	tools  map[string]toolHeaders
	listed bool // the client has listed the tools for itself
}

// toolHeaders is what one tool's schema says about headers.
type toolHeaders struct {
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

// learnToolHeaders notes a listed tool's headers. An error means it must not be used.
func (c *Client) learnToolHeaders(t *mcp.Tool) error {
	if !c.mirroring() {
		return nil
	}
	params, err := wire.HeaderParams(t.InputSchema)
	if err != nil {
		err = fmt.Errorf("tool %s is invalid: %w", wire.Quote(t.Name), err)
	}
	c.toolHeaders.mu.Lock()
	defer c.toolHeaders.mu.Unlock()
	c.toolHeaders.tools[t.Name] = toolHeaders{params, err}
	return err
}

// headersOfTool returns what is known of a tool, listing the tools first if need be.
func (c *Client) headersOfTool(ctx context.Context, name string, stale bool) toolHeaders {
	c.toolHeaders.mu.Lock()
	m, ok := c.toolHeaders.tools[name]
	listed := c.toolHeaders.listed
	c.toolHeaders.mu.Unlock()
	if !stale && m.invalid == nil && (ok || listed) {
		return m
	}
	// If listing fails, the call itself will say what is wrong.
	_, err := Collect(c.Tools(ctx))
	c.toolHeaders.mu.Lock()
	defer c.toolHeaders.mu.Unlock()
	c.toolHeaders.listed = c.toolHeaders.listed || err == nil || errorCode(err) != 0
	return c.toolHeaders.tools[name]
}

// roundTripWithToolHeaders adds a tool's Mcp-Param headers. If the server finds
// them wrong, the tool may have changed, so it lists the tools again and retries.
func (c *Client) roundTripWithToolHeaders(ctx context.Context, r request) (mcpjson.Raw, error) {
	if r.method != wire.CallTool || !c.mirroring() {
		return c.roundTrip(ctx, r)
	}
	arguments, _ := r.params["arguments"].(mcpjson.Raw)
	given := r.header
	for stale := false; ; stale = true {
		m := c.headersOfTool(ctx, stringParam(r.params, "name"), stale)
		if m.invalid != nil {
			return nil, m.invalid
		}
		r.header = canonical(given)
		for _, p := range m.params {
			if text, ok := wire.HeaderText(p.Argument(arguments)); ok {
				r.header.Set(wire.HeaderParamPrefix+p.Name, wire.EncodeHeader(text))
			}
		}
		result, err := c.roundTrip(ctx, r)
		if stale || errorCode(err) != mcp.CodeHeaderMismatch {
			return result, err
		}
	}
}

// stringParam returns a parameter that is a string, or "".
func stringParam(params object, name string) string {
	text, _ := params[name].(string)
	if raw, ok := params[name].(mcpjson.Raw); ok {
		text, _ = raw.Text()
	}
	return text
}
