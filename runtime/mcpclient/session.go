package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// openingKey marks the context of the requests that open a session, with the
// transport as its value. Other requests see the session only once it is ready.
type openingKey struct{}

// sessionFor returns the session that a message belongs in, and whether the
// message is part of opening it.
func (t *streamable) sessionFor(ctx context.Context, m *outgoing) (session string, opening bool) {
	opening = ctx.Value(openingKey{}) == t
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case m.method == wire.Initialize || m.revision.Modern():
		return "", opening
	case opening || m.exchange == nil:
		return t.newest, opening
	}
	return t.session, false
}

func (t *streamable) currentSession() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.session
}

func (t *streamable) useNewestSession() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.session = t.newest
}

// renew replaces a session that has ended, unless another request already has.
func (t *streamable) renew(ctx context.Context, ended string) error {
	if err := t.renewing.lock(ctx); err != nil {
		return err
	}
	defer t.renewing.unlock()
	if t.currentSession() != ended {
		return nil
	}
	c := t.client
	ctx, cancel := c.opts.connecting(context.WithValue(ctx, openingKey{}, t))
	defer cancel()
	if err := c.initialize(ctx, c.revision()); err != nil {
		return err
	}
	if err := c.resubscribe(ctx); err != nil {
		return err
	}
	t.useNewestSession()
	c.assumeChanged()
	return nil
}

// listen opens the session's GET stream if it is not open, and waits for that.
func (t *streamable) listen(ctx context.Context) error {
	t.mu.Lock()
	if t.opened == nil {
		t.opened = make(chan struct{})
		go t.keepListening()
	}
	t.mu.Unlock()
	// Some servers hold their headers back until they have an event.
	timer := time.NewTimer(time.Second)
	defer timer.Stop()
	select {
	case <-t.opened:
	case <-timer.C:
	case <-ctx.Done():
		return contextError(ctx)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.noStream
}

// keepListening holds the GET stream open for as long as the client lives.
func (t *streamable) keepListening() {
	const longestWait, longestAskedWait = 30 * time.Second, 10 * time.Minute
	c := t.client
	var (
		at            resumePoint
		session       string
		backoff       time.Duration
		worked        bool         // in this session
		unsteadySince = time.Now() // no stream has lasted since
	)
	for first := true; ; first = false {
		if now := t.currentSession(); now != session {
			session, at.lastID, worked = now, "", false
		}
		header := t.headers(c.revision(), session)
		if at.lastID != "" {
			header.Set("Last-Event-ID", at.lastID)
		}
		body, _, err := t.server.events(c.lifetime, header)
		status := httpStatus(err)
		// A 404 straight away comes from a server that has no route for GET.
		refused := errors.Is(err, errNotEvents) || status == http.StatusMethodNotAllowed || first && status/100 == 4 && !isBusy(status)
		if refused {
			t.mu.Lock()
			t.noStream = fmt.Errorf("the server has no stream for notifications: %w", err)
			t.mu.Unlock()
			c.endSubscriptions(t.noStream)
		}
		if first {
			close(t.opened)
		}
		switch {
		case refused:
			return
		case err == nil:
			if !first && at.lastID == "" {
				c.assumeChanged()
			}
			worked, backoff = true, 0
			opened := time.Now()
			if err := t.readEvents(body, &at, nil); !errors.Is(err, errUnanswered) {
				c.warn("reopening the stream of notifications: %w", err)
				at.lastID = ""
			}
			_ = body.Close()
			if time.Since(opened) >= time.Second {
				unsteadySince = time.Now()
			}
		case sessionEnded(err) && worked && t.renew(c.lifetime, session) == nil:
			worked = false
			continue
		default:
			if status != 0 && !isBusy(status) {
				at.lastID = "" // the server may have forgotten it
			}
			asked, _ := retryAfter(err)
			backoff = max(min(2*backoff+max(at.wait(), shortestWait), longestWait), min(asked, longestAskedWait))
		}
		if c.pause(c.lifetime, paced(max(at.wait(), backoff), unsteadySince)) != nil {
			return
		}
	}
}
