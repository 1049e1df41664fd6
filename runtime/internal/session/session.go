// Package session holds what a handshake-era client has told the server.
package session

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// State is a snapshot of a session. It is replaced, never changed in place.
type State struct {
	Revision      wire.Revision // zero until initialize
	Capabilities  mcpjson.Raw
	ClientInfo    mcpjson.Raw
	LogLevel      string
	Subscriptions []string
	// Lists has digests of the tools, resources and prompts as the client knows
	// them. One that is empty is unknown.
	Lists [3]string

	cancellations int64    // how many the client has sent
	cancelled     []string // the request ids of the latest, as JSON
}

// A Session lives with its connection or, once saved, in a Table.
type Session struct {
	ID string

	state atomic.Pointer[State]
	mu    sync.Mutex // orders updates
	table keeper
	owner string
}

// A keeper is a *Table. As an interface, it is linked only into servers that
// store sessions.
type keeper interface {
	update(ctx context.Context, s *Session, change func(*State) error) error
	noteCancellation(ctx context.Context, s *Session, requestID string) error
}

// New returns a session that awaits initialize.
func New() *Session {
	s := &Session{ID: rand.Text()}
	s.state.Store(new(State))
	return s
}

// State returns the latest snapshot that this process has seen.
func (s *Session) State() *State { return s.state.Load() }

// Stored reports whether other replicas can serve the session.
func (s *Session) Stored() bool { return s.table != nil }

// Update applies a change, which may be run more than once, to a copy of the
// current state.
func (s *Session) Update(ctx context.Context, change func(*State) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.table != nil {
		return s.table.update(ctx, s, change)
	}
	next := *s.State()
	if err := change(&next); err != nil {
		return err
	}
	s.state.Store(&next)
	return nil
}

// Refresh reads the current state, and counts as a use of the session.
func (s *Session) Refresh(ctx context.Context) error {
	if s.table == nil {
		return nil
	}
	return s.Update(ctx, nil)
}
