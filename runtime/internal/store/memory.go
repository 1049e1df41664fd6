package store

import (
	"bytes"
	"container/heap"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// Memory is the mcp.Backend of a single process. The zero value is empty.
type Memory struct {
	mu     sync.RWMutex
	kinds  map[string]*table
	topics map[string]map[*subscriber]bool
}

// A table holds the records of one kind. It is a heap, by expiry.
type table struct {
	byID     map[string]*record
	byExpiry []*record
	bytes    int
}

type record struct {
	id       string
	value    []byte
	expires  time.Time
	timer    *time.Timer
	position int // in byExpiry
}

type subscriber struct {
	ctx     context.Context
	deliver func([]byte)
}

// Create implements mcp.Backend.
func (m *Memory) Create(_ context.Context, kind, id string, value []byte, ttl time.Duration, limit int) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.kinds[kind].Len() >= limit {
		return false, nil
	}
	m.remove(kind, id)
	m.put(kind, id, value, ttl)
	return true, nil
}

// Load implements mcp.Backend.
func (m *Memory) Load(_ context.Context, kind, id string) ([]byte, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if r := m.find(kind, id); r != nil {
		return r.value, nil
	}
	return nil, nil
}

// Swap implements mcp.Backend.
func (m *Memory) Swap(_ context.Context, kind, id string, old, value []byte, ttl time.Duration) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if r := m.find(kind, id); r == nil || !bytes.Equal(r.value, old) {
		return false, nil
	}
	m.remove(kind, id)
	if value != nil {
		m.put(kind, id, value, ttl)
	}
	return true, nil
}

// Count implements Counter.
func (m *Memory) Count(_ context.Context, kind string) (n int, next string, err error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if t := m.kinds[kind]; t != nil {
		return t.Len(), t.byExpiry[0].id, nil
	}
	return 0, "", nil
}

// Bytes returns the total size of the records of a kind.
func (m *Memory) Bytes(kind string) int {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if t := m.kinds[kind]; t != nil {
		return t.bytes
	}
	return 0
}

func (m *Memory) find(kind, id string) *record {
	if t := m.kinds[kind]; t != nil {
		return t.byID[id]
	}
	return nil
}

func (m *Memory) put(kind, id string, value []byte, ttl time.Duration) {
	r := &record{id: strings.Clone(id), value: bytes.Clone(value), expires: time.Now().Add(ttl)}
	r.timer = time.AfterFunc(ttl, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.find(kind, r.id) == r {
			m.remove(kind, r.id)
		}
	})
	if m.kinds == nil {
		m.kinds = map[string]*table{}
	}
	if m.kinds[kind] == nil {
		m.kinds[kind] = &table{byID: map[string]*record{}}
	}
	heap.Push(m.kinds[kind], r)
}

func (m *Memory) remove(kind, id string) {
	r := m.find(kind, id)
	if r == nil {
		return
	}
	r.timer.Stop()
	heap.Remove(m.kinds[kind], r.position)
	r.value = nil                 // a stopped timer may hold on to its record for a while
	if m.kinds[kind].Len() == 0 { // each caller has kinds of its own
		delete(m.kinds, kind)
	}
}

func (t *table) Len() int {
	if t == nil {
		return 0
	}
	return len(t.byExpiry)
}

func (t *table) Less(i, j int) bool { return t.byExpiry[i].expires.Before(t.byExpiry[j].expires) }

func (t *table) Swap(i, j int) {
	t.byExpiry[i], t.byExpiry[j] = t.byExpiry[j], t.byExpiry[i]
	t.byExpiry[i].position, t.byExpiry[j].position = i, j
}

func (t *table) Push(x any) {
	r := x.(*record)
	r.position = len(t.byExpiry)
	t.byID[r.id], t.byExpiry = r, append(t.byExpiry, r)
	t.bytes += len(r.value)
}

func (t *table) Pop() any {
	last := len(t.byExpiry) - 1
	r := t.byExpiry[last]
	delete(t.byID, r.id)
	t.byExpiry = slices.Delete(t.byExpiry, last, last+1)
	t.bytes -= len(r.value)
	return r
}

// Publish implements mcp.Backend.
func (m *Memory) Publish(_ context.Context, topic string, message []byte) (bool, error) {
	m.mu.RLock()
	subscribers := slices.Collect(maps.Keys(m.topics[topic]))
	m.mu.RUnlock()
	delivered := false
	for _, s := range subscribers {
		if s.ctx.Err() == nil {
			s.deliver(bytes.Clone(message))
			delivered = true
		}
	}
	return delivered, nil
}

// Subscribe implements mcp.Backend.
func (m *Memory) Subscribe(ctx context.Context, topic string, deliver func([]byte)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := &subscriber{ctx, deliver}
	if m.topics == nil {
		m.topics = map[string]map[*subscriber]bool{}
	}
	if m.topics[topic] == nil {
		m.topics[topic] = map[*subscriber]bool{}
	}
	m.topics[topic][s] = true
	context.AfterFunc(ctx, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.topics[topic], s)
	})
}
