// Package hub routes messages within a server and between its replicas:
// events to everyone, and letters to the one place that waits for them.
package hub

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Bus carries messages between replicas. mcp.Backend states the contract.
type Bus interface {
	Publish(ctx context.Context, topic string, message []byte) (bool, error)
	Subscribe(ctx context.Context, topic string, deliver func([]byte))
}

// A Kind says what an event is about. Replicas of different releases exchange
// these names, and ignore those they do not know.
type Kind string

// The kinds of event.
const (
	ListChanged     Kind = "list"        // Subject is the notification's method
	ResourceUpdated Kind = "resource"    // Subject is the URI
	Subscribed      Kind = "subscribe"   // Subject is the URI
	Unsubscribed    Kind = "unsubscribe" // Subject is the URI
	Cancelled       Kind = "cancel"      // Subject is the request's id, as JSON
	StreamOpened    Kind = "stream"      // Subject is the new stream's id
	SessionEnded    Kind = "end"
	Gap             Kind = "gap"         // events may have been lost
	LetterGap       Kind = "letters.gap" // letters may have been lost; never sent to other replicas
)

// An Event is news for every replica.
type Event struct {
	Kind    Kind
	Session string // empty for news that concerns all
	Subject string
}

const (
	eventTopic  = "events"
	letterTopic = "replica."
	// maxSubjectBytes is more than any request's id or subscribed URI can have.
	maxSubjectBytes = 64 << 10
	// resubscribeWait is how long Send waits for a replica to listen again.
	resubscribeWait = 5 * time.Second
)

// A Hub is one replica's end of the bus. The functions that it delivers to
// must neither block nor call the hub.
type Hub struct {
	bus     Bus
	replica string

	mu        sync.RWMutex
	observers map[string]map[*func(Event)]bool // by session
	mailboxes map[string]func([]byte) bool
	listeners map[*Listener]bool
}

// New returns a hub that listens to the bus for the life of the process.
func New(bus Bus) *Hub {
	h := &Hub{
		bus:       bus,
		replica:   rand.Text()[:12],
		observers: map[string]map[*func(Event)]bool{},
		mailboxes: map[string]func([]byte) bool{},
		listeners: map[*Listener]bool{},
	}
	bus.Subscribe(context.Background(), eventTopic, h.receiveEvent)
	bus.Subscribe(context.Background(), letterTopic+h.replica, func(message []byte) {
		if message == nil {
			h.Notify(Event{Kind: LetterGap})
		} else if address, letter, ok := bytes.Cut(message, []byte{'\n'}); ok {
			h.deliver(string(address), letter)
		}
	})
	return h
}

// Everyone stands for all sessions in Observe.
const Everyone = "*"

// Observe calls f with the events that concern all, and those of one session,
// until stop is called.
func (h *Hub) Observe(session string, f func(Event)) (stop func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.observers[session] == nil {
		h.observers[session] = map[*func(Event)]bool{}
	}
	h.observers[session][&f] = true
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if delete(h.observers[session], &f); len(h.observers[session]) == 0 {
			delete(h.observers, session)
		}
	}
}

// Notify tells this replica's observers.
func (h *Hub) Notify(e Event) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	tell := func(observers map[*func(Event)]bool) {
		for f := range observers {
			(*f)(e)
		}
	}
	if e.Session != "" {
		tell(h.observers[e.Session])
		tell(h.observers[Everyone])
		return
	}
	for _, observers := range h.observers {
		tell(observers)
	}
}

// Announce tells the observers on every replica. This replica's are told even
// when the bus is down.
func (h *Hub) Announce(ctx context.Context, e Event) error {
	if e.Session != "" && len(e.Subject) > maxSubjectBytes {
		return nil // it matches nothing, and a client could flood every replica with it
	}
	h.Notify(e)
	var b wire.Builder
	b.Strings("", []string{h.replica, string(e.Kind), e.Session, e.Subject})
	_, err := h.bus.Publish(ctx, eventTopic, b.B)
	return store.Unavailable(ctx, err)
}

func (h *Hub) receiveEvent(message []byte) {
	if message == nil {
		h.Notify(Event{Kind: Gap})
	} else if f := wire.Texts(mcpjson.Raw(message)); len(f) >= 4 && f[0] != h.replica {
		h.Notify(Event{Kind(f[1]), f[2], f[3]})
	}
}

// NewAddress returns an address on this replica that cannot be guessed.
func (h *Hub) NewAddress() string { return h.replica + "." + rand.Text() }

// Open calls accept with each letter sent to an address, until stop is called.
// The address starts with one from NewAddress. accept may keep the letter.
func (h *Hub) Open(address string, accept func(letter []byte) bool) (stop func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.mailboxes[address] = accept
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.mailboxes, address)
	}
}

// IsOpen reports whether an address is open on this replica.
func (h *Hub) IsOpen(address string) bool {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.mailboxes[address] != nil
}

// ErrUnheard is the cause of a failed Send to a replica that has died, or has
// lost the bus for now.
var ErrUnheard = errors.New("the replica that a message was for is not listening")

// Send sends a letter. It reports false if the address is known to be closed.
// A replica that is not listening may be subscribing again, and is given a few
// seconds to do so. The letter arrives at most once.
func (h *Hub) Send(ctx context.Context, address string, letter []byte) (bool, error) {
	return h.send(ctx, address, letter, resubscribeWait)
}

// SendNow is Send without the wait for a replica that is not listening.
func (h *Hub) SendNow(ctx context.Context, address string, letter []byte) (bool, error) {
	return h.send(ctx, address, letter, 0)
}

func (h *Hub) send(ctx context.Context, address string, letter []byte, wait time.Duration) (bool, error) {
	replica, _, _ := strings.Cut(address, ".")
	if replica == h.replica {
		return h.deliver(address, bytes.Clone(letter)), nil
	}
	if len(replica) != len(h.replica) || len(address) > maxSubjectBytes || strings.Contains(address, "\n") {
		return false, nil
	}
	topic, message := letterTopic+replica, append([]byte(address+"\n"), letter...)
	heard, err := h.bus.Publish(ctx, topic, message)
	if !heard && err == nil && !store.InMemory(h.bus) {
		store.Poll(ctx, wait, func() bool {
			// A letter to no address finds out cheaply whether the replica is back.
			if heard, err = h.bus.Publish(ctx, topic, []byte{'\n'}); heard {
				heard, err = h.bus.Publish(ctx, topic, message)
			}
			return heard || err != nil
		})
	}
	if !heard && err == nil {
		err = ErrUnheard
	}
	return heard, store.Unavailable(ctx, err)
}

// Nudge sends an empty letter once, to an address that can bear to miss it.
func (h *Hub) Nudge(ctx context.Context, address string) {
	if replica, _, _ := strings.Cut(address, "."); replica == h.replica {
		h.deliver(address, nil)
	} else if len(replica) == len(h.replica) && !strings.Contains(address, "\n") {
		_, _ = h.bus.Publish(ctx, letterTopic+replica, []byte(address+"\n"))
	}
}

func (h *Hub) deliver(address string, letter []byte) bool {
	h.mu.RLock()
	defer h.mu.RUnlock()
	accept := h.mailboxes[address]
	return accept != nil && accept(letter)
}
