package mcpclient

import (
	"context"
	"errors"
	"net/http"
)

// Dial connects to the server at an http or https URL, by Streamable HTTP or,
// if the server has only that, HTTP+SSE. ctx governs only connecting.
//
// The client follows redirects only within the URL's origin.
func Dial(ctx context.Context, serverURL string, opts *Options) (*Client, error) {
	o, err := opts.resolve()
	if err != nil {
		return nil, err
	}
	server, err := newHTTPServer(serverURL, &o)
	if err != nil {
		return nil, err
	}
	ctx, cancel := o.connecting(ctx)
	defer cancel()
	if o.SSE {
		return dialSSE(ctx, server, o)
	}
	c, err := dialStreamable(ctx, server, o)
	switch httpStatus(err) {
	case http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed:
		if !o.pin().Modern() && needsHandshake(err) {
			c, sseErr := dialSSE(ctx, server, o)
			if httpStatus(sseErr) == 0 && !errors.Is(sseErr, errNotEvents) {
				return c, sseErr
			}
		}
	}
	return c, err
}
