package stream

import (
	"context"
	"sync"
)

// An argumentBudget bounds the decoded arguments that a connection's calls hold
// together, which can be a hundred times their messages. A call waits for room.
// One at a time may go past the limit, or those that wait could all be waiting
// for each other.
type argumentBudget struct {
	limit int64

	mu       sync.Mutex
	used     int64
	overdraw *job          // the call that may go past the limit
	freed    chan struct{} // closed when a call ends; nil if nobody waits
}

// Reserve implements core.Meter. It fails only if the call is cancelled.
func (j *job) Reserve(bytes int) error {
	for {
		freed := j.conn.arguments.take(j, int64(bytes))
		if freed == nil {
			return nil
		}
		select {
		case <-freed:
		case <-j.Ctx.Done():
			return context.Cause(j.Ctx)
		}
	}
}

// Charge implements core.Meter. Answers have a budget of their own.
func (*job) Charge(int) {}

// take returns nil if the call may have the bytes, or else what to wait for.
func (b *argumentBudget) take(j *job, bytes int64) (freed <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.used+bytes > b.limit && b.overdraw != j {
		if b.overdraw != nil {
			if b.freed == nil {
				b.freed = make(chan struct{})
			}
			return b.freed
		}
		b.overdraw = j
	}
	b.used += bytes
	j.decoded += bytes
	return nil
}

func (b *argumentBudget) release(j *job) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.used -= j.decoded
	if j.decoded = 0; b.overdraw == j {
		b.overdraw = nil
	}
	if b.freed != nil {
		close(b.freed)
		b.freed = nil
	}
}
