package hub

import (
	"maps"
	"slices"
	"sync"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
)

// A Listener collects the changes that one client wants to hear of. Repeats of
// a change merge while it waits, so a slow client costs bounded memory and
// holds up nobody.
type Listener struct {
	// Ready receives a value when Take has something new.
	Ready chan struct{}
	// Close stops collecting.
	Close func()

	mu      sync.Mutex
	id      string
	lists   []string
	uris    map[string]string // normalized, to the client's spelling
	pending []Event
	queued  map[Event]bool
	ended   bool
}

// Listen returns a listener for the named list notifications. Given a session,
// it follows that session's subscriptions, and ends when the session does or
// a stream with a greater id opens.
func (h *Hub) Listen(session, id string, lists []string) *Listener {
	l := &Listener{Ready: make(chan struct{}, 1), id: id, lists: lists, uris: map[string]string{}, queued: map[Event]bool{}}
	stop := h.Observe(session, l.observe)
	l.Close = func() {
		stop()
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.listeners, l)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.listeners[l] = true
	return l
}

// Followed returns the URIs that this replica's listeners subscribe to.
func (h *Hub) Followed() []string {
	h.mu.RLock()
	defer h.mu.RUnlock()
	all := map[string]bool{}
	for l := range h.listeners {
		l.mu.Lock()
		for _, uri := range l.uris {
			all[uri] = true
		}
		l.mu.Unlock()
	}
	return slices.Collect(maps.Keys(all))
}

// Add subscribes to resources.
func (l *Listener) Add(uris []string) {
	for _, uri := range uris {
		l.observe(Event{Kind: Subscribed, Subject: uri})
	}
}

// Forget drops the subscriptions to resources.
func (l *Listener) Forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.uris)
}

// CatchUp answers a Gap: it takes all that the listener follows to have changed.
func (l *Listener) CatchUp() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, method := range l.lists {
		l.queue(ListChanged, method)
	}
	for _, uri := range l.uris {
		l.queue(ResourceUpdated, uri)
	}
}

func (l *Listener) observe(e Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e.Kind {
	case Subscribed:
		l.uris[uritmpl.Normalize(e.Subject)] = e.Subject
	case Unsubscribed:
		delete(l.uris, uritmpl.Normalize(e.Subject))
	case ListChanged:
		if slices.Contains(l.lists, e.Subject) {
			l.queue(ListChanged, e.Subject)
		}
	case ResourceUpdated:
		if len(l.uris) == 0 {
			return
		}
		if uri, ok := l.uris[uritmpl.Normalize(e.Subject)]; ok {
			l.queue(ResourceUpdated, uri)
		}
	case Gap:
		l.queue(Gap, "")
	case SessionEnded, StreamOpened:
		if e.Kind == SessionEnded || e.Subject > l.id {
			l.ended = true
			l.wake()
		}
	}
}

func (l *Listener) queue(kind Kind, subject string) {
	if e := (Event{Kind: kind, Subject: subject}); !l.queued[e] {
		l.queued[e] = true
		l.pending = append(l.pending, e)
		l.wake()
	}
}

func (l *Listener) wake() {
	select {
	case l.Ready <- struct{}{}:
	default:
	}
}

// Take returns the changes and any Gap since it was last called, and whether to go on.
func (l *Listener) Take() (changes []Event, open bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	changes, l.pending = l.pending, nil
	clear(l.queued)
	return changes, !l.ended
}
