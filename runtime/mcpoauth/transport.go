package mcpoauth

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

const (
	// maxSends and maxSignIns limit what one request leads to, whatever the server says.
	maxSends, maxSignIns = 8, 3
	// maxRefusal is how much is kept of the body of a 401 or a 403, and how much of
	// another failure's is searched for the token.
	maxRefusal = 64 << 10
)

// A Transport makes a client's requests to one MCP server, with a token. It is
// safe for concurrent use: requests that are refused together share one sign-in.
type Transport struct {
	server *url.URL
	key    string
	opts   Options
	dialer *publicDialer
	nonces sync.Map // the last DPoP nonce of each origin

	mu        sync.Mutex
	record    *record  // nil until the store has been read
	unsaved   bool     // record is newer than the store's
	signingIn *flight  // the sign-in under way
	asked     []string // the scopes that the last sign-in asked for
}

// New returns a transport for the server at an http or https URL. It makes no
// request, and fails only if the URL or an option is malformed.
func New(serverURL string, opts *Options) (*Transport, error) {
	u, err := url.Parse(serverURL)
	if err != nil {
		return nil, fmt.Errorf("the server's URL is malformed: %w", errors.Unwrap(err))
	}
	if u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, fmt.Errorf("the server's URL must start with http:// or https:// and a host, got %q", u.Redacted())
	}
	o, err := opts.resolve()
	if err != nil {
		return nil, err
	}
	return &Transport{server: u, key: storeKey(u), opts: o, dialer: newPublicDialer(o.Base)}, nil
}

// Client returns an HTTP client that uses t, for mcpclient's Options.HTTPClient.
func (t *Transport) Client() *http.Client { return &http.Client{Transport: t} }

// RoundTrip sends a request, and sends it again if a new token may overcome the
// server's refusal. If none can, or nobody can sign in, or the server has no OAuth,
// it returns the server's 401 or 403. If getting a token fails, it returns an error.
//
// A request to another origin, or with an Authorization header of its own, is
// sent as it is. A refresh that has begun is finished even if the request is
// cancelled, so that its token is not lost.
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if origin(req.URL) != origin(t.server) || req.Header.Get("Authorization") != "" {
		return t.opts.Base.RoundTrip(req)
	}
	req, err := replayable(req)
	if err != nil {
		return nil, err
	}
	r, err := t.current(req.Context())
	if err != nil {
		return nil, err
	}
	a := attempt{req: req}
	for sends := 1; ; sends++ {
		resp, err := t.send(req, r)
		if err != nil {
			return nil, err
		}
		if resp.StatusCode != http.StatusUnauthorized && resp.StatusCode != http.StatusForbidden {
			if resp.StatusCode >= http.StatusBadRequest && r.Access != "" {
				hide(resp, r.Access)
			}
			return resp, nil
		}
		c, ok := challengeOf(resp)
		detach(resp)
		hide(resp, r.Access)
		if !ok || sends == maxSends {
			return resp, nil
		}
		switch r, err = t.overcome(&a, r, c); {
		case errors.Is(err, errNoOAuth):
			return resp, nil // which may say what the server wants
		case err != nil:
			return nil, fmt.Errorf("signing in after HTTP %d: %w", resp.StatusCode, err)
		case r == nil:
			return resp, nil
		}
	}
}

// current returns the record to send a request with, refreshed if that is due.
// The server may need no token, or still take the old one. So a failure to read or
// refresh is left to overcome, which meets it again if the server refuses.
func (t *Transport) current(ctx context.Context) (*record, error) {
	t.mu.Lock()
	r := t.record
	t.mu.Unlock()
	if r == nil {
		var err error
		if r, err = t.load(ctx); err != nil {
			r = new(record)
			t.mu.Lock()
			if t.record == nil && ctx.Err() == nil {
				t.record = r
			}
			t.mu.Unlock()
		}
	}
	if r.due() && t.renewable(r) {
		if next, err := t.refresh(ctx, r); err == nil || errors.Is(err, errNotSaved) {
			return next, err
		}
	}
	return r, nil
}

// replayable closes the body of req, and returns a request that can make more.
func replayable(req *http.Request) (*http.Request, error) {
	if req.Body == nil {
		return req, nil
	}
	defer req.Body.Close()
	if req.GetBody != nil {
		return req, nil
	}
	data, err := io.ReadAll(req.Body)
	req = req.Clone(req.Context())
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }
	return req, err
}

// send makes a replayable request once, with the token in r if it has one.
func (t *Transport) send(req *http.Request, r *record) (*http.Response, error) {
	out := req.Clone(req.Context())
	switch {
	case r.Access == "":
	case r.Bound:
		out.Header.Set("Authorization", "DPoP "+r.Access)
		if err := t.prove(out, r.ProofKey, r.Access); err != nil {
			return nil, err
		}
	default:
		out.Header.Set("Authorization", "Bearer "+r.Access)
	}
	if req.Body != nil && req.Body != http.NoBody {
		var err error
		if out.Body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	resp, err := t.opts.Base.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	t.noteNonce(req.URL, resp)
	resp.Request = req // which has no token
	return resp, nil
}

// detach frees a refusal's connection, as signing in may take minutes.
func detach(resp *http.Response) {
	data, _ := io.ReadAll(io.LimitReader(resp.Body, maxRefusal))
	_ = resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(data))
}

// hide takes the token out of a failure's headers and the start of its body. Some
// servers and gateways quote the request there, and callers then print it.
func hide(resp *http.Response, token string) {
	start, _ := io.ReadAll(io.LimitReader(resp.Body, maxRefusal)) // the next read fails too
	resp.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(strings.NewReader(redact(string(start), token)), resp.Body), resp.Body}
	resp.ContentLength = -1
	resp.Header.Del("Content-Length")
	for _, values := range resp.Header {
		for i, value := range values {
			values[i] = redact(value, token)
		}
	}
}
