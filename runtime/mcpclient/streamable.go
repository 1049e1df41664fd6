package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/sse"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const (
	// defaultRetry is the wait before reopening a stream, unless the server names one.
	defaultRetry = time.Second
	// maxResumeFailures is how often in a row resuming a response may fail.
	maxResumeFailures = 3
)

var errUnanswered = errors.New("the server's response ended without an answer")

// streamable is the Streamable HTTP transport, in both eras.
type streamable struct {
	server *httpServer
	client *Client

	renewing contextMutex
	mu       sync.Mutex
	session  string        // in use
	newest   string        // from the last initialize
	opened   chan struct{} // closed once the GET stream has been tried
	noStream error         // why there is no GET stream, if the server has none
}

func dialStreamable(ctx context.Context, server *httpServer, o Options) (*Client, error) {
	c := newClient(o)
	t := &streamable{server: server, client: c, renewing: newContextMutex()}
	c.transport = t
	err := c.negotiate(context.WithValue(ctx, openingKey{}, t))
	t.useNewestSession()
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	// Servers may send asks and logs on the GET stream, even during a call.
	if !c.revision().Modern() && (len(c.askCapabilities(c.revision())) > 0 || o.Log != nil) {
		_ = t.listen(ctx)
	}
	return c, nil
}

// headers returns the protocol's headers for a request in a session, or in none.
func (t *streamable) headers(revision wire.Revision, session string) http.Header {
	h := http.Header{wire.HeaderVersion: {revision.String()}}
	if session != "" {
		h.Set(wire.HeaderSession, session)
	}
	return h
}

// headersOf returns a message's own headers, overridden by the protocol's.
func (t *streamable) headersOf(m *outgoing, session string) http.Header {
	h := canonical(m.header)
	h.Del(wire.HeaderSession)
	maps.Copy(h, t.headers(m.revision, session))
	return h
}

func (t *streamable) send(ctx context.Context, m *outgoing) error {
	session, opening := t.sessionFor(ctx, m)
	err := t.post(ctx, m, session)
	// A request that is refused for its session never ran, so it is safe to send again.
	if session != "" && !opening && m.exchange != nil && sessionEnded(err) && !errors.Is(err, errUnanswered) {
		if err := t.renew(ctx, session); err != nil {
			return fmt.Errorf("the session ended, and opening another failed: %w", err)
		}
		session, _ = t.sessionFor(ctx, m)
		return t.post(ctx, m, session)
	}
	return err
}

func (t *streamable) post(ctx context.Context, m *outgoing, session string) error {
	header := t.headersOf(m, session)
	if m.method == wire.Initialize {
		header.Del(wire.HeaderVersion) // none is agreed yet
	}
	if m.revision.Modern() {
		routingHeaders(header, m)
	}
	resp, err := t.server.do(ctx, http.MethodPost, t.server.url, header, m.body)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if m.method == wire.Initialize {
		session = resp.Header.Get(wire.HeaderSession)
		t.mu.Lock()
		t.newest = session
		t.mu.Unlock()
	}
	x := m.exchange
	if x == nil {
		return nil
	}
	if mediaType(resp) != sse.ContentType {
		return t.readJSON(resp, x)
	}

	var at resumePoint
	err = t.readEvents(resp.Body, &at, x)
	if x.finished() {
		// Reading to the end keeps the connection. ctx ends if that takes long.
		_, _ = io.CopyN(io.Discard, resp.Body, 4096)
		return nil
	}
	if m.revision.Modern() {
		return err
	}
	return t.resume(ctx, t.headersOf(m, session), at, x, err)
}

func (t *streamable) readJSON(resp *http.Response, x *exchange) error {
	limit := t.client.opts.MaxMessageBytes
	if resp.ContentLength > int64(limit) {
		return limitError(limit)
	}
	data, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, int64(limit)))
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return limitError(limit)
	} else if err != nil {
		return fmt.Errorf("reading the server's response: %w", err)
	}
	if mediaType(resp) == "text/html" {
		return fmt.Errorf("%w: %s is a web page", errUnanswered, displayURL(t.server.url))
	}
	t.client.receive(data, x)
	if !x.finished() {
		return fmt.Errorf("%w: HTTP %d, %q", errUnanswered, resp.StatusCode, excerpt(data))
	}
	return nil
}

// A resumePoint is where, and how soon, an event stream may be resumed.
type resumePoint struct {
	lastID string
	retry  time.Duration
}

func (p resumePoint) wait() time.Duration { return cmp.Or(p.retry, defaultRetry) }

// readEvents delivers events until x, if not nil, has its answer.
func (t *streamable) readEvents(body io.Reader, at *resumePoint, x *exchange) error {
	limit := t.client.opts.MaxMessageBytes
	events := sse.NewReader(body, limit)
	events.LastID, events.Retry = at.lastID, at.retry
	defer func() { *at = resumePoint{events.LastID, events.Retry} }()
	for x == nil || !x.finished() {
		event, data, err := events.Next()
		switch {
		case errors.Is(err, sse.ErrTooLarge):
			return limitError(limit)
		case errors.Is(err, io.EOF):
			return errUnanswered
		case err != nil:
			return fmt.Errorf("%w: %w", errUnanswered, err)
		case event == "message":
			t.client.receive(data, x)
		}
	}
	return nil
}

// resume picks up a response that broke off with err, if its events had ids.
func (t *streamable) resume(ctx context.Context, header http.Header, at resumePoint, x *exchange, err error) error {
	began := time.Now()
	for failures := 0; errors.Is(err, errUnanswered) && at.lastID != "" && failures < maxResumeFailures; {
		asked, _ := retryAfter(err)
		if asked > max(t.client.opts.RetryTimeout, 0) {
			break
		}
		if err := t.client.pause(ctx, paced(max(at.wait(), asked), began)); err != nil || x.finished() {
			return err
		}
		header.Set("Last-Event-ID", at.lastID)
		body, _, openErr := t.server.events(ctx, header)
		if openErr != nil {
			err = fmt.Errorf("%w, and resuming it failed: %w", errUnanswered, openErr)
			if status := httpStatus(openErr); status/100 == 4 && !isBusy(status) {
				break
			}
			failures++
			continue
		}
		failures = 0
		err = t.readEvents(body, &at, x)
		_ = body.Close()
	}
	return err
}

func (t *streamable) close() error {
	if session := t.currentSession(); session != "" {
		ctx, cancel := context.WithTimeout(context.Background(), t.client.opts.CloseTimeout)
		defer cancel()
		// Ending the session is a courtesy, which the server may refuse.
		if resp, err := t.server.do(ctx, http.MethodDelete, t.server.url, t.headers(t.client.revision(), session), nil); err == nil {
			_ = resp.Body.Close()
		}
	}
	return nil
}
