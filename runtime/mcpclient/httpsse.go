package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcpgen/mcpgen/internal/pausable"
	"github.com/mcpgen/mcpgen/runtime/internal/sse"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// httpSSE is the HTTP+SSE transport: all that the server says comes on one
// event stream, whose first event says where to post.
type httpSSE struct {
	server   *httpServer
	client   *Client
	endpoint *url.URL
	ready    chan struct{} // closed once endpoint is set
}

func dialSSE(ctx context.Context, server *httpServer, o Options) (*Client, error) {
	if o.pin().Modern() {
		return nil, fmt.Errorf("revision %s has no HTTP+SSE transport", o.Protocol)
	}
	c := newClient(o)
	t := &httpSSE{server: server, client: c, ready: make(chan struct{})}
	c.transport = t
	go func() { c.end(t.read(pausable.Inherit(c.lifetime, ctx))) }()

	var err error
	select {
	case <-t.ready:
		err = c.initialize(ctx, cmp.Or(o.pin(), wire.LatestHandshake))
	case <-c.lifetime.Done():
		err = context.Cause(c.lifetime)
	case <-ctx.Done():
		err = c.abandonedError(ctx, "with an endpoint event")
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

// read delivers events until it cannot, and says why.
func (t *httpSSE) read(ctx context.Context) error {
	body, base, err := t.server.events(ctx, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	limit := t.client.opts.MaxMessageBytes
	events := sse.NewReader(body, limit)
	for {
		event, data, err := events.Next()
		switch {
		case errors.Is(err, sse.ErrTooLarge):
			return limitError(limit)
		case errors.Is(err, io.EOF):
			return errDisconnected
		case err != nil:
			return fmt.Errorf("reading from the server: %w", err)
		case event == "endpoint" && t.endpoint == nil:
			u, err := base.Parse(strings.TrimSpace(string(data)))
			if err != nil {
				return fmt.Errorf("the server's endpoint event is not a URL: %q", excerpt(data))
			}
			if origin(u) != origin(t.server.url) {
				return fmt.Errorf("refused an endpoint at another origin, %s", displayURL(u))
			}
			t.endpoint = u
			close(t.ready)
		case event == "message" && t.endpoint != nil:
			t.client.receive(data, nil)
		}
	}
}

func (t *httpSSE) send(ctx context.Context, m *outgoing) error {
	resp, err := t.server.do(ctx, http.MethodPost, t.endpoint, m.header, m.body)
	if err != nil {
		return err
	}
	_, _ = io.CopyN(io.Discard, resp.Body, 4096) // so that the connection is used again
	return resp.Body.Close()
}

func (t *httpSSE) close() error { return nil } // the stream ends with the client's life
