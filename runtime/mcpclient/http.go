package mcpclient

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/sse"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxErrorBody is how much is read of a response whose status is not 2xx.
const maxErrorBody = 1 << 20

// An httpServer makes the HTTP requests to one origin.
type httpServer struct {
	url    *url.URL
	header http.Header
	client http.Client
}

func newHTTPServer(serverURL string, o *Options) (*httpServer, error) {
	u, err := url.Parse(serverURL)
	if err != nil {
		return nil, fmt.Errorf("the server's URL is malformed: %w", errors.Unwrap(err))
	}
	if u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("the server's URL must start with http:// or https:// and a host, got %q", u.Redacted())
	}
	s := &httpServer{url: u, header: canonical(o.Header), client: *o.HTTPClient}
	// Dropping Options.Header would not be enough: the body, the session id and
	// whatever the user's RoundTripper adds would still go.
	s.client.CheckRedirect = func(req *http.Request, via []*http.Request) error {
		switch {
		case origin(req.URL) != origin(u):
			return fmt.Errorf("refused a redirect to another origin, %s", displayURL(req.URL))
		case req.Method != via[0].Method:
			return fmt.Errorf("the server has moved to %s", displayURL(req.URL))
		case o.HTTPClient.CheckRedirect != nil:
			return o.HTTPClient.CheckRedirect(req, via)
		case len(via) >= 10:
			return errors.New("stopped after 10 redirects")
		}
		return nil
	}
	return s, nil
}

// canonical returns a copy of h, never nil, whose names are in canonical form.
func canonical(h http.Header) http.Header {
	out := make(http.Header, len(h))
	for name, values := range h {
		name = http.CanonicalHeaderKey(name)
		out[name] = append(out[name], values...)
	}
	return out
}

func origin(u *url.URL) string {
	defaultPort := ":80"
	if u.Scheme == "https" {
		defaultPort = ":443"
	}
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), defaultPort)
}

// displayURL leaves out the parts of a URL where people put keys.
func displayURL(u *url.URL) string { return origin(u) + u.EscapedPath() }

// do makes a request, and returns its response only if the status is 2xx.
func (s *httpServer) do(ctx context.Context, method string, u *url.URL, header http.Header, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, u.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = s.header.Clone()
	maps.Copy(req.Header, header)
	if host := req.Header.Get("Host"); host != "" {
		req.Host = host
	}
	switch method {
	case http.MethodPost:
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Accept", "application/json, "+sse.ContentType)
	case http.MethodGet:
		req.Header.Set("Accept", sse.ContentType)
	}
	resp, err := s.client.Do(req)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", method, displayURL(u), errors.Unwrap(err))
	}
	if resp.StatusCode/100 == 2 {
		return resp, nil
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(io.LimitReader(resp.Body, maxErrorBody))
	failure := &HTTPError{StatusCode: resp.StatusCode, Header: resp.Header}
	// A body that was not read whole may have had an id in its rest.
	failure.hasID = err != nil || len(text) == maxErrorBody || !absent(mcpjson.Raw(text).Get("id"))
	failure.lostSession = sessionWords.Match(text[:min(len(text), 1<<10)])
	var m incoming
	if m.parse(text) && bytes.HasPrefix(m.Error, []byte("{")) {
		failure.cause = decodeError(m.Error)
	} else if mediaType(resp) != "text/html" {
		failure.text = excerpt(text)
	}
	return nil, failure
}

var errNotEvents = errors.New("the server's response is not an event stream")

// events opens an event stream.
func (s *httpServer) events(ctx context.Context, header http.Header) (io.ReadCloser, *url.URL, error) {
	resp, err := s.do(ctx, http.MethodGet, s.url, header, nil)
	if err != nil {
		return nil, nil, err
	}
	if mediaType(resp) != sse.ContentType {
		_ = resp.Body.Close()
		return nil, nil, errNotEvents
	}
	if resp.Request == nil {
		return resp.Body, s.url, nil // a RoundTripper need not set it
	}
	return resp.Body, resp.Request.URL, nil
}

func mediaType(resp *http.Response) string {
	t, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type"))
	return t
}
