package mcpclient

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonsize"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	// Limits on a schema that has x-mcp-header. Finding the headers takes time in
	// proportion to its size times its depth, and to the square of their number.
	maxToolHeaders       = 256
	maxHeaderSchemaDepth = 128
	// cacheEntryBytes is about what an entry or a header takes, apart from text.
	cacheEntryBytes = 128
)

// A toolHeaderCache remembers which arguments each tool wants repeated in HTTP headers.
type toolHeaderCache struct {
	mu     sync.Mutex
	tools  map[string]toolHeaders
	bytes  int  // of tools, roughly
	listed bool // the client has listed the tools for itself
}

// toolHeaders is what one tool's entry says about headers, and so about how to call it.
type toolHeaders struct {
	params  []wire.HeaderParam
	invalid error
	// needsTask marks a tool of 2025-11-25 that runs only as a task.
	needsTask bool
}

func (h toolHeaders) size(tool string) int {
	n := cacheEntryBytes + len(tool)
	if h.invalid != nil {
		n += len(h.invalid.Error())
	}
	for _, p := range h.params {
		n += cacheEntryBytes + len(p.Name)
		for _, property := range p.Path {
			n += 16 + len(property)
		}
	}
	return n
}

func (cache *toolHeaderCache) put(tool string, h toolHeaders) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if old, ok := cache.tools[tool]; ok {
		cache.bytes -= old.size(tool)
	}
	cache.tools[tool] = h
	cache.bytes += h.size(tool)
}

// trim empties a cache that is over the limit, as it gets from a server whose
// tools keep changing their names. It is called before the tools are listed.
func (cache *toolHeaderCache) trim(limit int) {
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.bytes > limit {
		cache.tools, cache.bytes, cache.listed = map[string]toolHeaders{}, 0, false
	}
}

// headerParams returns the arguments that a schema wants mirrored.
func headerParams(schema mcpjson.Raw) ([]wire.HeaderParam, error) {
	switch n := bytes.Count(schema, []byte("x-mcp-header")); {
	case n == 0:
		return nil, nil
	case n > maxToolHeaders:
		return nil, fmt.Errorf("its schema has x-mcp-header over the limit of %d times", maxToolHeaders)
	case jsonsize.Of(schema).Depth > maxHeaderSchemaDepth:
		return nil, fmt.Errorf("its schema has x-mcp-header, and nests over the limit of %d levels", maxHeaderSchemaDepth)
	}
	return wire.HeaderParams(schema)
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
	params, err := headerParams(t.InputSchema)
	if err != nil {
		err = fmt.Errorf("tool %s is invalid: %w", wire.Quote(t.Name), err)
	}
	c.toolHeaders.put(t.Name, toolHeaders{params: params, invalid: err})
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
	var err error
	for _, err = range c.Tools(ctx) {
		continue // listing fills the cache
	}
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
