package mcp

import (
	"cmp"
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// ResourceChanged tells the clients that subscribe to a URI to read it again.
//
// Like the other announcements, it reaches the clients of every replica, never
// waits for a client, and does nothing before the server starts. It fails only
// when [Options.Backend] does, and this replica's clients are told even then.
func (s *Server) ResourceChanged(ctx context.Context, uri string) error {
	return s.announce(ctx, hub.ResourceUpdated, uri)
}

// ResourceListChanged tells clients to list the resources again. Use it when a
// template's instances change; adding and removing features needs no such call.
func (s *Server) ResourceListChanged(ctx context.Context) error {
	return s.announce(ctx, hub.ListChanged, wire.ResourcesChanged)
}

// ToolListChanged tells clients to list the tools again.
func (s *Server) ToolListChanged(ctx context.Context) error {
	return s.announce(ctx, hub.ListChanged, wire.ToolsChanged)
}

// PromptListChanged tells clients to list the prompts again.
func (s *Server) PromptListChanged(ctx context.Context) error {
	return s.announce(ctx, hub.ListChanged, wire.PromptsChanged)
}

// announce tells the clients of a server, and of those that it is mounted in.
func (s *Server) announce(ctx context.Context, kind hub.Kind, subject string) (err error) {
	// The change has happened, whatever becomes of the request that made it.
	ctx = context.WithoutCancel(ctx)
	s.eachInstance(func(in *instance) {
		err = cmp.Or(err, in.core.Hub.Announce(ctx, hub.Event{Kind: kind, Subject: subject}))
	})
	return err
}

// listChanged announces that a feature was added, edited or removed.
func (s *Server) listChanged(kind FeatureKind) {
	event := hub.Event{Kind: hub.ListChanged, Subject: wire.ToolsChanged}
	switch kind {
	case FeatureResource:
		event.Subject = wire.ResourcesChanged
	case FeaturePrompt:
		event.Subject = wire.PromptsChanged
	}
	s.eachInstance(func(in *instance) {
		if err := in.core.Hub.Announce(context.Background(), event); err != nil {
			in.core.LogUnavailable(err)
		}
	})
}

// eachInstance calls f for each started server that offers this one's features.
func (s *Server) eachInstance(f func(*instance)) {
	if s == nil {
		return
	}
	if in := s.started.Load(); in != nil {
		f(in)
	}
	for _, parent := range s.mountedIn() {
		parent.eachInstance(f)
	}
}
