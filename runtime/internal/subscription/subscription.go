// Package subscription tells a client about changes to lists and resources, on
// a session's stream or in answer to subscriptions/listen.
package subscription

import (
	"context"
	"errors"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The limits of one session's or one listen request's subscriptions.
const (
	maxURIs  = 1000
	maxBytes = 64 << 10
)

// URIs returns the strings of an array, stopping once there are too many for
// CheckLimits.
func URIs(array mcpjson.Raw) (uris []string) {
	for element := range array.Elements() {
		if uri, ok := element.Text(); ok {
			uris = append(uris, uri)
		}
		if len(uris) > maxURIs {
			break
		}
	}
	return uris
}

// CheckLimits returns an error if one client may not subscribe to so much.
func CheckLimits(uris []string) error {
	size := 0
	for _, uri := range uris {
		size += len(uri)
	}
	if len(uris) > maxURIs || size > maxBytes {
		return errors.New("too many subscriptions: the limit is " + strconv.Itoa(maxURIs) + " URIs, of " + wire.Size(maxBytes) + " in all")
	}
	return nil
}

// An Audience is the client that a relay sends to.
type Audience interface {
	// MayKnow reports whether the client may hear that a resource changed.
	MayKnow(ctx context.Context, uri string) bool
}

// A Relay passes a listener's changes on to one client.
type Relay struct {
	Listener *hub.Listener
	Audience Audience
	Session  *session.Session // nil if the client has none
	// ID is that of the listen request, which each notification then carries.
	ID mcpjson.Raw
}

// Run sends changes until ctx ends, gone closes, sending fails or the listener
// is done.
func (r Relay) Run(ctx context.Context, gone <-chan struct{}, send func([]byte) error) {
	for open := true; open; {
		select {
		case <-r.Listener.Ready:
		case <-gone:
			open = false
		case <-ctx.Done():
			return
		}
		if ctx.Err() != nil {
			return
		}
		changes, more := r.Listener.Take()
		open = open && more
		for _, change := range changes {
			if change.Kind == hub.Gap {
				open = open && r.catchUp(ctx)
			} else if message := r.notification(ctx, change); message != nil && send(message) != nil {
				return
			}
		}
	}
}

// catchUp makes up for lost events, among which may be a stored session's own
// subscriptions and its end. It reports whether to go on.
func (r Relay) catchUp(ctx context.Context) bool {
	if s := r.Session; s != nil && s.Stored() {
		r.Listener.Forget()
		// After any other failure there is another gap to come.
		if errors.Is(s.Refresh(ctx), session.ErrNotFound) {
			return false
		}
		r.Listener.Add(s.State().Subscriptions)
	}
	r.Listener.CatchUp()
	return true
}

// notification returns nil for a change that the client may not know of.
func (r Relay) notification(ctx context.Context, change hub.Event) (message []byte) {
	if change.Kind == hub.ListChanged {
		message, _ = wire.Notification(change.Subject, r.Tag)
	} else if r.Audience.MayKnow(ctx, change.Subject) {
		message, _ = wire.Notification(wire.ResourceUpdated, func(b *wire.Builder) {
			r.Tag(b)
			b.String("uri", change.Subject)
		})
	}
	return message
}

// Tag writes the _meta that ties a notification to its listen request, if any.
func (r Relay) Tag(b *wire.Builder) {
	if r.ID != nil {
		b.Object("_meta")
		b.ID(wire.MetaSubscription, r.ID)
		b.End()
	}
}
