package mcpclient_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// A memorySite is an HTTP server with no network, so that a fake clock works. If
// it returns a stream, that is the response's body.
type memorySite func(w http.ResponseWriter, r *http.Request, m message) (stream io.ReadCloser)

func (s memorySite) RoundTrip(r *http.Request) (*http.Response, error) {
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	w := httptest.NewRecorder()
	stream := s(w, r, body)
	resp := w.Result()
	if stream != nil {
		resp.Body = stream
		resp.Header.Set("Content-Type", "text/event-stream")
		context.AfterFunc(r.Context(), func() { _ = stream.Close() })
	}
	return resp, nil
}

func (s memorySite) try(t *testing.T, opts mcpclient.Options) (*mcpclient.Client, error) {
	opts.HTTPClient = &http.Client{Transport: s}
	c, err := mcpclient.Dial(t.Context(), "http://server.invalid", &opts)
	if err == nil {
		t.Cleanup(func() { _ = c.Close() })
	}
	return c, err
}

func (s memorySite) dial(t *testing.T, opts mcpclient.Options) *mcpclient.Client {
	t.Helper()
	c, err := s.try(t, opts)
	check(t, err)
	return c
}

func busy(w http.ResponseWriter, status int, retryAfter, body string) {
	if retryAfter != "" {
		w.Header().Set("Retry-After", retryAfter)
	}
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}
