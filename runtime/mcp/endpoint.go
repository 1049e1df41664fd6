package mcp

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

// An Endpoint is a started server, as a transport sees it. Only [Server.Start]
// makes one.
type Endpoint core.Endpoint

// Start settles the server's options and returns its endpoint. It fails if the
// options are wrong. Every way of serving calls it, and calling it again is
// harmless, so a program needs it only for a transport of its own.
func (s *Server) Start() (*Endpoint, error) {
	s.useTasks() // another replica may have some
	in, err := s.start()
	if err != nil {
		return nil, err
	}
	return (*Endpoint)(core.NewEndpoint(in.core)), nil
}

func (e *Endpoint) server() *core.Server { return (*core.Endpoint)(e).Server() }

// DrainTasks waits for the tasks that run in this process. When ctx ends, it
// cancels those that are left and records them as failed. A transport calls it
// last, before the program exits.
func (e *Endpoint) DrainTasks(ctx context.Context) { e.server().DrainTasks(ctx) }
