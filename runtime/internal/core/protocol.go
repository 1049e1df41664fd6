package core

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// Protocol is all that a transport asks of a server. Package mcp implements it.
type Protocol interface {
	// Answer serves a request, leaving the response in the call's Out. If a
	// handler calls runtime.Goexit, Answer does not return, but Out still holds
	// an answer when the transport's deferred functions run.
	Answer(*Call)
	// Watch subscribes a session to changes. relay must then be called: it sends
	// them until ctx ends, sending fails, or a later stream takes over.
	Watch(ctx context.Context, from Origin, stream string) (relay func(send func([]byte) error), err error)
	// ListDigest sums up the list whose changes a notification announces. Replicas
	// that offer the same features give the same digest.
	ListDigest(notification string) string
	// HeaderParams returns the arguments of a tool that headers mirror.
	HeaderParams(tool []byte) []wire.HeaderParam
	// Scoped returns the name of a feature that has scopes, or "".
	Scoped() string
	// DrainTasks waits for running tasks, and fails those left when ctx ends.
	DrainTasks(ctx context.Context)
	// Log reports a fault that no client should see.
	Log(message string)
}

// An Endpoint is the underlying type of mcp.Endpoint. Converting a pointer from
// that type to this one gives the runtime's own transports the Server, which
// is not public.
type Endpoint struct{ server *Server }

// NewEndpoint returns the endpoint of a server.
func NewEndpoint(s *Server) *Endpoint { return &Endpoint{s} }

// Server returns the endpoint's server.
func (e *Endpoint) Server() *Server { return e.server }
