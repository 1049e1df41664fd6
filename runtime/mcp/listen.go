package mcp

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The limits of one session's or one listen request's subscriptions.
const (
	maxSubscriptions     = 1000
	maxSubscriptionBytes = 64 << 10
)

var listFilters = []struct{ key, notification string }{
	{"toolsListChanged", wire.ToolsChanged},
	{"promptsListChanged", wire.PromptsChanged},
	{"resourcesListChanged", wire.ResourcesChanged},
}

func checkSubscriptionLimits(uris []string) error {
	size := 0
	for _, uri := range uris {
		size += len(uri)
	}
	if len(uris) > maxSubscriptions || size > maxSubscriptionBytes {
		return invalidParams("too many subscriptions: the limit is " + strconv.Itoa(maxSubscriptions) + " URIs, of " + wire.Size(maxSubscriptionBytes) + " in all")
	}
	return nil
}

// authorizeURI lets a URI pass that has no resource yet: one may be added.
func (r *run) authorizeURI(uri string) error {
	if len(uri) > maxURIBytes {
		return errLongURI
	}
	if f, _ := r.server.findResource(uri); f != nil && !r.server.hides(&f.access) {
		return r.authorize(f.scopes)
	}
	return nil
}

func (r *run) subscribe(ctx context.Context, req *Request) (Result, error) {
	uri := wire.Text(r.call.Msg.URI)
	if uri == "" {
		return nil, invalidParams(req.Method + ` needs "uri", a string`)
	}
	event := hub.Event{Kind: hub.Unsubscribed, Session: r.from.Session.ID, Subject: uri}
	if req.Method == wire.Subscribe {
		event.Kind = hub.Subscribed
		if err := r.authorizeURI(uri); err != nil {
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

// watch implements core.Server.Watch.
func (in *instance) Watch(ctx context.Context, from core.Origin, stream string) (func(send func([]byte) error), error) {
	l := in.core.Hub.Listen(from.Session.ID, stream, []string{wire.ToolsChanged, wire.PromptsChanged, wire.ResourcesChanged})
	// Reading the session after listening leaves no moment to miss a subscription.
	if err := from.Session.Refresh(ctx); err != nil {
		l.Close()
		return nil, err
	}
	l.Add(from.Session.State().Subscriptions)
	return func(send func([]byte) error) {
		defer l.Close()
		in.relay(ctx, nil, l, &from, func(*wire.Builder) {}, send)
	}, nil
}

func (r *run) listen(ctx context.Context, _ *Request) (Result, error) {
	filter := r.call.Msg.Param("notifications")
	uris := wire.Texts(filter.Get("resourceSubscriptions"))
	if err := r.checkFilter(filter, uris); err != nil {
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

	tag := func(b *wire.Builder) {
		b.Object("_meta")
		b.ID(wire.MetaSubscription, r.call.Msg.ID)
		b.End()
	}
	acknowledgment, _ := wire.Notification(wire.Acknowledged, func(b *wire.Builder) {
		tag(b)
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
	r.server.relay(ctx, gone, l, &r.from, tag, r.call.Peer.Send)
	return reply{meta: func(e encoder) {
		e.Literal(r.server.identity)
		e.ID(wire.MetaSubscription, r.call.Msg.ID)
	}}, nil
}

func (r *run) checkFilter(filter mcpjson.Raw, uris []string) error {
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
		if err := r.authorizeURI(uri); err != nil {
			return err
		}
	}
	return nil
}

// relay sends a listener's changes until the client or the listener is done.
func (in *instance) relay(ctx context.Context, gone <-chan struct{}, l *hub.Listener, to *core.Origin, tag func(*wire.Builder), send func([]byte) error) {
	for open := true; open; {
		select {
		case <-l.Ready:
		case <-gone:
			open = false
		case <-ctx.Done():
			return
		}
		if ctx.Err() != nil {
			return
		}
		changes, more := l.Take()
		open = open && more
		for _, change := range changes {
			if change.Kind == hub.Gap {
				open = open && catchUp(ctx, l, to.Session)
			} else if message := in.changeMessage(change, to, tag); message != nil && send(message) != nil {
				return
			}
		}
	}
}

// catchUp makes up for lost events, among which may be a stored session's own
// subscriptions and its end. It reports whether to go on.
func catchUp(ctx context.Context, l *hub.Listener, s *session.Session) bool {
	if s != nil && s.Stored() {
		l.Forget()
		// After any other failure there is another gap to come.
		if errors.Is(s.Refresh(ctx), session.ErrNotFound) {
			return false
		}
		l.Add(s.State().Subscriptions)
	}
	l.CatchUp()
	return true
}

// changeMessage returns nil for a change that the client may not know of.
func (in *instance) changeMessage(change hub.Event, to *core.Origin, tag func(*wire.Builder)) (message []byte) {
	if change.Kind == hub.ListChanged {
		message, _ = wire.Notification(change.Subject, tag)
	} else if f, _ := in.findResource(change.Subject); f == nil || !in.hides(&f.access) && permitted(to, f.scopes) {
		message, _ = wire.Notification(wire.ResourceUpdated, func(b *wire.Builder) {
			tag(b)
			b.String("uri", change.Subject)
		})
	}
	return message
}
