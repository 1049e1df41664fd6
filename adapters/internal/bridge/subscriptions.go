package bridge

import (
	"context"
	"fmt"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// maxSubscriptions is what an mcp.Server allows one session.
const maxSubscriptions = 1000

// Subscriptions holds those of sessions before revision 2026-07-28, which outlast
// the requests that make them. S identifies a session. The zero value is empty.
type Subscriptions[S comparable] struct {
	mu       sync.Mutex
	sessions map[S]map[string]context.CancelFunc
}

// Add returns a context with ctx's values that lasts as long as a subscription,
// and reports whether that is the session's first. It ends an earlier one to the
// same URI.
func (s *Subscriptions[S]) Add(ctx context.Context, session S, uri string) (_ context.Context, first bool, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions == nil {
		s.sessions = map[S]map[string]context.CancelFunc{}
	}
	if first = s.sessions[session] == nil; first {
		s.sessions[session] = map[string]context.CancelFunc{}
	}
	uris := s.sessions[session]
	if cancel := uris[uri]; cancel != nil {
		cancel()
	} else if len(uris) == maxSubscriptions {
		return nil, false, &mcp.Error{Code: mcp.CodeInvalidParams, Message: fmt.Sprintf("too many subscriptions: the limit is %d URIs", maxSubscriptions)}
	}
	ctx, uris[uri] = context.WithCancel(context.WithoutCancel(ctx))
	return ctx, first, nil
}

// Remove ends one subscription.
func (s *Subscriptions[S]) Remove(session S, uri string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.sessions[session][uri]; cancel != nil {
		cancel()
		delete(s.sessions[session], uri)
	}
}

// End ends all of a session's subscriptions.
func (s *Subscriptions[S]) End(session S) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cancel := range s.sessions[session] {
		cancel()
	}
	delete(s.sessions, session)
}
