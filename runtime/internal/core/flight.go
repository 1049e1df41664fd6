package core

import (
	"context"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Flight is the calls that are in flight. Starting a call costs only a link
// in a list. A cancellation first enters the calls that began since the last
// one in a map, so no call is looked at twice however many cancellations come.
type Flight struct {
	mu      sync.Mutex
	newest  *Call
	index   map[string]sessionCalls // by session
	stopped bool
}

// sessionCalls are the calls of a session by idKey. A client may reuse an id.
type sessionCalls map[string]map[*Call]bool

// A place is where a call is in a Flight, which guards it.
type place struct {
	flight       *Flight
	newer, older *Call
	indexed      bool
	key          string // in sessionCalls, once indexed
}

// Begin gives a call its context and makes it cancellable.
func (f *Flight) Begin(parent context.Context, c *Call) {
	c.Ctx = &Context{parent: parent}
	f.mu.Lock()
	defer f.mu.Unlock()
	c.flight, c.older = f, f.newest
	if f.newest != nil {
		f.newest.newer = c
	}
	f.newest = c
	if f.stopped {
		c.Ctx.Cancel(ErrStopped)
	}
}

// End finishes a call, dropping its answer if the client cancelled it.
func (f *Flight) End(c *Call) {
	f.mu.Lock()
	if c.newer != nil {
		c.newer.older = c.older
	} else {
		f.newest = c.older
	}
	if c.older != nil {
		c.older.newer = c.newer
	}
	if c.indexed && c.Session != nil {
		f.unindex(c)
	}
	c.place = place{}
	f.mu.Unlock()
	c.Ctx.Cancel(context.Canceled)
	if c.Ctx.Withdrawn() {
		c.Out.B = c.Out.B[:0]
	}
}

// Cancel cancels a session's request. An initialize cannot be cancelled.
func (f *Flight) Cancel(session string, id mcpjson.Raw) {
	if len(id) == 0 {
		return
	}
	key := idKey(id)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.updateIndex()
	for c := range f.index[session][key] {
		if c.Msg.Method != wire.Initialize {
			c.Ctx.Cancel(ErrCancelled)
			f.unindex(c)
		}
	}
}

// CancelSession cancels all the requests of a session that has ended.
func (f *Flight) CancelSession(session string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.updateIndex()
	for _, calls := range f.index[session] {
		for c := range calls {
			c.Ctx.Cancel(ErrCancelled)
		}
	}
	delete(f.index, session)
}

// Stop cancels every call, and any that was about to begin. They are still
// answered.
func (f *Flight) Stop() {
	f.mu.Lock()
	f.stopped = true
	f.mu.Unlock()
	f.Each(func(c *Call) { c.Ctx.Cancel(ErrStopped) })
}

// Each calls visit for every call. None can begin or end meanwhile, so visit
// must not block.
func (f *Flight) Each(visit func(*Call)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for c := f.newest; c != nil; c = c.older {
		visit(c)
	}
}

// idKey is equal for ids that differ only in their escapes.
func idKey(id mcpjson.Raw) string {
	if id.Kind() == mcpjson.String {
		return `"` + string(wire.Unquote(id))
	}
	return string(id)
}

func (f *Flight) updateIndex() {
	if f.index == nil {
		f.index = map[string]sessionCalls{}
	}
	for c := f.newest; c != nil && !c.indexed; c = c.older {
		c.indexed = true
		if c.Session == nil {
			continue
		}
		calls := f.index[c.Session.ID]
		if calls == nil {
			calls = sessionCalls{}
			f.index[c.Session.ID] = calls
		}
		c.key = idKey(c.Msg.ID)
		if calls[c.key] == nil {
			calls[c.key] = map[*Call]bool{}
		}
		calls[c.key][c] = true
	}
}

func (f *Flight) unindex(c *Call) {
	calls := f.index[c.Session.ID]
	delete(calls[c.key], c)
	if len(calls[c.key]) == 0 {
		delete(calls, c.key)
	}
	if len(calls) == 0 {
		delete(f.index, c.Session.ID)
	}
}

// Settle gives cancelled handlers a moment to return their errors, and reports
// whether done closed in that time.
func Settle(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	case <-time.After(500 * time.Millisecond):
		return false
	}
}
