package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxUnread limits the distinct changes that wait in a subscription, beyond
// one for each resource that it names.
const maxUnread = 10_000

// A Filter chooses the changes that a [Subscription] reports: those to the lists
// of tools, prompts and resources, and those to the contents of given resources.
type Filter struct {
	Tools     bool     `json:"toolsListChanged,omitempty"`
	Prompts   bool     `json:"promptsListChanged,omitempty"`
	Resources bool     `json:"resourcesListChanged,omitempty"`  // the list of them
	URIs      []string `json:"resourceSubscriptions,omitempty"` // their contents
}

// A Change says that something on the server should be fetched again.
type Change struct {
	Kind ChangeKind
	URI  string // of the resource, if Kind is ResourceUpdated
}

// A ChangeKind says what has changed.
type ChangeKind string

// The kinds of change.
const (
	ToolListChanged     ChangeKind = "tools/list_changed"
	PromptListChanged   ChangeKind = "prompts/list_changed"
	ResourceListChanged ChangeKind = "resources/list_changed"
	ResourceUpdated     ChangeKind = "resources/updated"
)

// A Subscription is a queue of changes. One that is already waiting in it is
// not queued again, so a slow reader holds nothing up.
type Subscription struct {
	client   *Client
	wanted   []string // the URIs that were asked for
	lifetime context.Context
	end      context.CancelCauseFunc
	acked    chan struct{}
	wake     chan struct{}

	mu       sync.Mutex
	accepted *Filter
	queue    []Change
	queued   map[Change]bool
}

// Subscribe asks to be told of changes, and returns once the server has agreed.
// ctx governs only that: the subscription lasts until it is closed. What the
// server does not support is no error, and is missing from
// [Subscription.Accepted].
func (c *Client) Subscribe(ctx context.Context, f Filter) (*Subscription, error) {
	if err := context.Cause(c.lifetime); err != nil {
		return nil, err
	}
	s := &Subscription{client: c, wanted: slices.Clone(f.URIs), acked: make(chan struct{}), wake: make(chan struct{}, 1), queued: map[Change]bool{}}
	s.lifetime, s.end = context.WithCancelCause(c.lifetime)
	c.mu.Lock()
	c.subscriptionSet[s] = true
	c.mu.Unlock()
	context.AfterFunc(s.lifetime, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.subscriptionSet, s)
	})
	open := s.openInSession
	if c.revision().Modern() {
		open = s.openListen
	}
	if err := open(ctx, f); err != nil {
		s.end(err)
		return nil, err
	}
	return s, nil
}

// Accepted returns the part of the filter that the server supports.
func (s *Subscription) Accepted() Filter {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.accepted == nil {
		return Filter{}
	}
	f := *s.accepted
	f.URIs = slices.Clone(f.URIs)
	return f
}

// Next waits for a change. When the subscription has ended and its queue is
// empty, the error says why: [io.EOF] if the server ended it in good order. If
// ctx ends first, Next returns its error and the subscription goes on.
func (s *Subscription) Next(ctx context.Context) (Change, error) {
	for {
		ended := context.Cause(s.lifetime)
		if change, ok := s.pop(); ok {
			return change, nil
		}
		if ended != nil {
			return Change{}, ended
		}
		select {
		case <-s.wake:
		case <-s.lifetime.Done():
		case <-ctx.Done():
			return Change{}, ctx.Err()
		}
	}
}

// Close ends the subscription. [Subscription.Next] then returns the changes that
// were waiting, and after them [ErrClosed].
func (s *Subscription) Close() { s.end(fmt.Errorf("the subscription is %w", ErrClosed)) }

func (s *Subscription) pop() (Change, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) == 0 {
		return Change{}, false
	}
	change := s.queue[0]
	s.queue = s.queue[1:]
	delete(s.queued, change)
	if len(s.queue) > 0 {
		s.signal() // for another reader
	}
	return change, true
}

func (s *Subscription) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// push queues a change, if the subscription is for it.
func (s *Subscription) push(change Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.accepted == nil || s.queued[change] || s.lifetime.Err() != nil || !s.accepted.matches(change):
	case len(change.URI) > maxQueuedText && !slices.Contains(s.accepted.URIs, change.URI):
		s.end(fmt.Errorf("the server reported a change to a URI over the limit of %s", wire.Size(maxQueuedText)))
	case len(s.queue) >= maxUnread+len(s.accepted.URIs):
		s.end(fmt.Errorf("over %d changes went unread", maxUnread))
	default:
		s.queue, s.queued[change] = append(s.queue, change), true
		s.signal()
	}
}

func (f *Filter) matches(change Change) bool {
	switch change.Kind {
	case ToolListChanged:
		return f.Tools
	case PromptListChanged:
		return f.Prompts
	case ResourceListChanged:
		return f.Resources
	case ResourceUpdated:
		// An update may name a part of the resource that was subscribed to.
		return slices.ContainsFunc(f.URIs, func(uri string) bool {
			rest, ok := strings.CutPrefix(change.URI, uri)
			return ok && (rest == "" || strings.HasSuffix(uri, "/") || strings.ContainsAny(rest[:1], "/?#"))
		})
	}
	return false
}

func (s *Subscription) accept(f Filter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.accepted == nil {
		// A server may respell URIs, but not add to them: their number sets the
		// length of the queue, and the work for each notification.
		if len(f.URIs) > len(s.wanted) {
			granted := slices.Sorted(slices.Values(f.URIs))
			f.URIs = slices.DeleteFunc(s.wanted, func(uri string) bool {
				_, found := slices.BinarySearch(granted, uri)
				return !found
			})
		}
		s.accepted = &f
		close(s.acked)
	}
}

// openListen subscribes with one long request.
func (s *Subscription) openListen(ctx context.Context, f Filter) error {
	go func() {
		// The request has the values of ctx, and lasts as long as the subscription.
		ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(s.lifetime, cancel)()
		_, err := s.client.do(ctx, request{method: wire.Listen, params: object{"notifications": f}, subscription: s, oneRound: true})
		if err == nil {
			err = io.EOF
		}
		s.end(err)
	}()
	select {
	case <-s.acked:
	case <-s.lifetime.Done():
	case <-ctx.Done():
		return s.client.abandonedError(ctx, wire.Listen)
	}
	select {
	case <-s.acked:
		return nil
	default:
		return fmt.Errorf("the subscription ended before the server agreed to it: %w", context.Cause(s.lifetime))
	}
}

// receiveChange hands a notification to the subscriptions that it is for.
func (c *Client) receiveChange(method string, params mcpjson.Raw, via *exchange) {
	var p struct {
		URI           string `json:"uri"`
		Notifications Filter `json:"notifications"`
		Meta          struct {
			ID mcpjson.Raw `json:"io.modelcontextprotocol/subscriptionId"`
		} `json:"_meta"`
	}
	if err := c.checkValues(params); err != nil {
		c.warn("skipped a notification: %w", err)
		return
	}
	if _, wrong := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(params, &p)); wrong {
		return
	}
	change := Change{Kind: ChangeKind(strings.TrimPrefix(method, "notifications/"))}
	if change.Kind == ResourceUpdated {
		change.URI = p.URI
	}
	if x := c.exchange(p.Meta.ID); x != nil {
		via = x
	}
	switch {
	case via != nil && via.subscription != nil && method == wire.Acknowledged:
		via.subscription.accept(p.Notifications)
	case via != nil && via.subscription != nil:
		via.subscription.push(change)
	case p.Meta.ID == nil:
		// A session names no subscription, and nor do some newer servers.
		for _, s := range c.subscriptions() {
			s.push(change)
		}
	}
}

func (c *Client) subscriptions() []*Subscription {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Collect(maps.Keys(c.subscriptionSet))
}
