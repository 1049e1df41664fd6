package mcphttp

import (
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

// Hosts and proxies give up on a response that sends no headers for a minute,
// so a call that has been silent for KeepAlive becomes a stream, which has
// keep-alive comments. One timer for the whole Handler finds such calls, as a
// timer for each would slow all the quick ones.

// watchSilence sees to it that the timer runs. A call must be in flight first.
func (h *Handler) watchSilence() {
	if !h.watchingSilence.Load() && !h.watchingSilence.Swap(true) {
		time.AfterFunc(h.opts.KeepAlive, h.checkSilence)
	}
}

func (h *Handler) checkSilence() {
	if wait, more := h.streamSilentCalls(); more {
		time.AfterFunc(max(wait, h.opts.KeepAlive/16), h.checkSilence)
		return
	}
	h.watchingSilence.Store(false)
	// A call may have begun since, and found the timer still running.
	if _, more := h.streamSilentCalls(); more {
		h.watchSilence()
	}
}

// streamSilentCalls opens the streams that are due, and returns how soon the
// next one is, if there are more.
func (h *Handler) streamSilentCalls() (wait time.Duration, more bool) {
	now, wait := time.Now(), h.opts.KeepAlive
	h.flight.Each(func(c *core.Call) {
		x, ok := c.Peer.(*exchange)
		if !ok || x.silentSince.IsZero() {
			return
		}
		if silent := now.Sub(x.silentSince); silent < h.opts.KeepAlive {
			wait, more = min(wait, h.opts.KeepAlive-silent), true
			return
		}
		x.silentSince = time.Time{}
		x.opening.Go(x.breakSilence) // a write can block
	})
	return wait, more
}

func (x *exchange) breakSilence() {
	x.mu.Lock()
	open := x.stream != nil
	x.mu.Unlock()
	if !open && x.expectsStream() {
		_ = x.openStream().Comment() // the answer's write sees a failure
	}
}
