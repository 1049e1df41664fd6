// Package storetest gives tests a shared backend that fails on demand and works
// under a fake clock.
package storetest

import (
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
)

// A Service stands for Redis. The zero value is empty and works.
type Service struct {
	store.Memory
	// Down fails every operation of every link.
	Down atomic.Bool
	// MaxValue, if not zero, refuses larger records.
	MaxValue atomic.Int64
}

// A Link is one replica's connection to a Service, and is its mcp.Backend.
type Link struct {
	// Down fails every operation of this link.
	Down atomic.Bool
	// Operations and Sent count the calls and the bytes of the values given.
	Operations, Sent atomic.Int64

	service *Service
	mu      sync.Mutex
	topics  map[string]func([]byte)
	leave   []context.CancelFunc
}

// Link returns a new connection.
func (s *Service) Link() *Link { return &Link{service: s, topics: map[string]func([]byte){}} }

func (l *Link) use(ctx context.Context, value []byte) error {
	l.Operations.Add(1)
	l.Sent.Add(int64(len(value)))
	switch limit := l.service.MaxValue.Load(); {
	case ctx.Err() != nil:
		return errors.New("i/o timeout") // as a library may word it
	case l.Down.Load() || l.service.Down.Load():
		return errors.New("connection refused")
	case limit > 0 && int64(len(value)) > limit:
		return errors.New("out of memory")
	}
	return nil
}

// Create implements mcp.Backend.
func (l *Link) Create(ctx context.Context, kind, id string, value []byte, ttl time.Duration, limit int) (bool, error) {
	if err := l.use(ctx, value); err != nil {
		return false, err
	}
	return l.service.Create(ctx, kind, id, value, ttl, limit)
}

// Load implements mcp.Backend.
func (l *Link) Load(ctx context.Context, kind, id string) ([]byte, error) {
	if err := l.use(ctx, nil); err != nil {
		return nil, err
	}
	return l.service.Load(ctx, kind, id)
}

// Swap implements mcp.Backend.
func (l *Link) Swap(ctx context.Context, kind, id string, old, value []byte, ttl time.Duration) (bool, error) {
	if err := l.use(ctx, value); err != nil {
		return false, err
	}
	return l.service.Swap(ctx, kind, id, old, value, ttl)
}

// Count implements store.Counter.
func (l *Link) Count(ctx context.Context, kind string) (int, string, error) {
	if err := l.use(ctx, nil); err != nil {
		return 0, "", err
	}
	return l.service.Count(ctx, kind)
}

// Publish implements mcp.Backend.
func (l *Link) Publish(ctx context.Context, topic string, message []byte) (bool, error) {
	if err := l.use(ctx, message); err != nil {
		return false, err
	}
	return l.service.Publish(ctx, topic, message)
}

// Subscribe implements mcp.Backend, for one subscriber of each topic.
func (l *Link) Subscribe(ctx context.Context, topic string, deliver func([]byte)) {
	ctx, cancel := context.WithCancel(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.topics[topic], l.leave = deliver, append(l.leave, cancel)
	l.service.Subscribe(ctx, topic, deliver)
}

// Unsubscribe makes the link miss every message until Resubscribe.
func (l *Link) Unsubscribe() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, leave := range l.leave {
		leave()
	}
}

// Resubscribe restores the subscriptions, and reports the gap to each.
func (l *Link) Resubscribe() {
	l.mu.Lock()
	topics := maps.Clone(l.topics)
	l.mu.Unlock()
	for topic, deliver := range topics {
		l.Subscribe(context.Background(), topic, deliver)
		deliver(nil)
	}
}
