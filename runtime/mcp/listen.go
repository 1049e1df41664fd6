package mcp

import (
	"context"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/subscription"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var listFilters = []struct{ key, notification string }{
	{"toolsListChanged", wire.ToolsChanged},
	{"promptsListChanged", wire.PromptsChanged},
	{"resourcesListChanged", wire.ResourcesChanged},
}

func checkSubscriptionLimits(uris []string) error {
	if err := subscription.CheckLimits(uris); err != nil {
		return invalidParams(err.Error())
	}
	return nil
}

// authorizeURI lets a URI pass that has no resource yet: one may be added.
func (r *run) authorizeURI(ctx context.Context, uri string) error {
	if len(uri) > maxURIBytes {
		return errLongURI
	}
	e, _ := r.server.findResource(uri)
	_, err := r.access(ctx, e)
	return err
}

// MayKnow implements subscription.Audience. A filter that panics hides.
func (r *run) MayKnow(ctx context.Context, uri string) (may bool) {
	e, _ := r.server.findResource(uri)
	r.protect(new(error), func() { may = e == nil || e.judge(ctx, &r.from).Offered() })
	return may
}

func (r *run) subscribe(ctx context.Context, req *Request) (Result, error) {
	if r.from.SessionPerRequest {
		return nil, needsSession(CodeMethodNotFound, "following a resource")
	}
	uri := wire.Text(r.call.Msg.URI)
	if uri == "" {
		return nil, invalidParams(req.Method + ` needs "uri", a string`)
	}
	event := hub.Event{Kind: hub.Unsubscribed, Session: r.from.Session.ID, Subject: uri}
	if req.Method == wire.Subscribe {
		event.Kind = hub.Subscribed
		if err := r.authorizeURI(ctx, uri); err != nil {
			return nil, err
		}
		if err := r.follow(ctx, uri); err != nil {
			return nil, err
		}
	}
	err := r.from.Session.Update(ctx, func(s *session.State) error {
		s.Subscriptions = slices.DeleteFunc(slices.Clone(s.Subscriptions), func(other string) bool { return other == uri })
		if event.Kind == hub.Subscribed {
			s.Subscriptions = append(s.Subscriptions, uri)
		}
		return checkSubscriptionLimits(s.Subscriptions)
	})
	if err != nil {
		return nil, err
	}
	if !r.from.Session.Stored() {
		r.server.core.Hub.Notify(event)
		return reply{}, nil
	}
	return reply{}, r.server.core.Hub.Announce(ctx, event)
}

// Watch implements core.Protocol.
func (in *instance) Watch(ctx context.Context, from core.Origin, stream string) (func(send func([]byte) error), error) {
	l := in.core.Hub.Listen(from.Session.ID, stream, []string{wire.ToolsChanged, wire.PromptsChanged, wire.ResourcesChanged})
	// Reading the session after listening leaves no moment to miss a subscription.
	if err := from.Session.Refresh(ctx); err != nil {
		l.Close()
		return nil, err
	}
	l.Add(from.Session.State().Subscriptions)
	// Filters are asked about each change, as if by the request that opened the stream.
	r := in.newRun(ctx, &core.Call{Origin: from})
	r.rev = from.SessionRevision()
	// An upstream stops being followed while the session has no stream.
	r.protect(new(error), func() { _ = r.follow(r, from.Session.State().Subscriptions...) })
	return func(send func([]byte) error) {
		defer l.Close()
		subscription.Relay{Listener: l, Audience: r, Session: from.Session}.Run(r, nil, send)
	}, nil
}

func (r *run) listen(ctx context.Context, _ *Request) (Result, error) {
	filter := r.call.Msg.Param("notifications")
	uris := subscription.URIs(filter.Get("resourceSubscriptions"))
	if err := r.checkFilter(ctx, filter, uris); err != nil {
		return nil, err
	}
	var keys, lists []string
	for _, f := range listFilters {
		if string(filter.Get(f.key)) == "true" {
			keys, lists = append(keys, f.key), append(lists, f.notification)
		}
	}
	gone, err := r.call.Wait()
	if err != nil {
		return nil, err
	}
	defer r.call.Peer.Resume()
	l := r.server.core.Hub.Listen("", "", lists)
	defer l.Close()
	l.Add(uris)

	relay := subscription.Relay{Listener: l, Audience: r, Session: r.from.Session, ID: r.call.Msg.ID}
	acknowledgment, _ := wire.Notification(wire.Acknowledged, func(b *wire.Builder) {
		relay.Tag(b)
		b.Object("notifications")
		for _, key := range keys {
			b.Bool(key, true)
		}
		if len(uris) > 0 {
			b.Strings("resourceSubscriptions", uris)
		}
		b.End()
	})
	if err := r.call.Peer.Send(acknowledgment); err != nil {
		return nil, err
	}
	relay.Run(ctx, gone, r.call.Peer.Send)
	return reply{meta: func(e encoder) {
		e.Literal(r.server.identity.Load().meta)
		e.ID(wire.MetaSubscription, r.call.Msg.ID)
	}}, nil
}

func (r *run) checkFilter(ctx context.Context, filter mcpjson.Raw, uris []string) error {
	if filter.Kind() != mcpjson.Object {
		return invalidParams(`subscriptions/listen needs "notifications", an object`)
	}
	if !wire.Absent(filter.Get("taskIds")) && !r.can(wire.CanRunTasks) {
		return missingCapability(wire.CanRunTasks)
	}
	if err := checkSubscriptionLimits(uris); err != nil {
		return err
	}
	for _, uri := range uris {
		if err := r.authorizeURI(ctx, uri); err != nil {
			return err
		}
	}
	return r.follow(ctx, uris...)
}
