package ratelimit

import (
	"container/list"
	"sync"
	"time"
)

// maxKeys bounds a limiter's memory. Beyond it, the key that was used longest ago
// starts afresh.
const maxKeys = 100_000

// buckets holds a token bucket for each key that was used within one period. Any
// other would be full, like a new one.
type buckets struct {
	mu    sync.Mutex
	byKey map[digest]*list.Element
	order list.List // of *bucket, the most recently used first
}

// A bucket counts as the one in Redis does: each token that is taken moves on the
// time at which it will be full again.
type bucket struct {
	id         digest
	used, full time.Time
}

func (b *buckets) take(id digest, count int, per time.Duration) (wait time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	element := b.byKey[id]
	if element == nil {
		b.makeRoom(now.Add(-per))
		element = b.order.PushFront(&bucket{id: id})
		b.byKey[id] = element
	}
	b.order.MoveToFront(element)
	found := element.Value.(*bucket)
	found.used = now

	interval := per / time.Duration(count)
	untilFull := max(found.full.Sub(now), 0)
	if wait = untilFull - interval*time.Duration(count-1); wait > 0 {
		return wait
	}
	found.full = now.Add(untilFull + interval)
	return 0
}

// makeRoom drops the buckets that were last used before a time, and one more if
// the table is full.
func (b *buckets) makeRoom(before time.Time) {
	for last := b.order.Back(); last != nil; last = b.order.Back() {
		oldest := last.Value.(*bucket)
		if len(b.byKey) < maxKeys && !oldest.used.Before(before) {
			return
		}
		b.order.Remove(last)
		delete(b.byKey, oldest.id)
	}
	b.byKey = map[digest]*list.Element{} // an emptied map would keep its memory
}
