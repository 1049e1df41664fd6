package core

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
)

// Inform reports an event that is no fault. Without a Logger it goes where faults do.
func (s *Server) Inform(message string) {
	if s.Logger == nil {
		s.Log(message)
		return
	}
	s.Logger.InfoContext(context.Background(), message)
}

// Warn reports what may need attention, though requests are still served.
func (s *Server) Warn(message string) {
	if s.Logger == nil {
		s.Log("warning: " + message)
		return
	}
	s.Logger.WarnContext(context.Background(), process.Redact(message))
}

// RunKey is the key under which a hook's context holds a [Run].
type RunKey struct{}

// A Run is what the runtime's own hooks need to know beyond mcp.Invocation.
type Run struct {
	Server *Server
	From   *Origin
	// Round is set for a repeated run that the client started by sending sealed
	// state back. It names the call and how far it had come, so it is the same
	// for a replay, and after a round that answered nothing.
	Round string
}
