package mcphttp

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const (
	// maxOrdinaryBytes is the most that a request can hold and not be large.
	maxOrdinaryBytes = 256 << 10
	// freeUrgentBytes is the size up to which an urgent message is not counted.
	freeUrgentBytes = 16 << 10
	// roomTimeout is how long a large message waits for room. Few clients retry
	// after a 503, and most bursts are over by then.
	roomTimeout = 5 * time.Second
)

// A capacity bounds the calls and bytes in flight in a whole Handler.
//
// Large requests may fill only three quarters of the bytes, so that ordinary
// ones still get in. Urgent messages, those that end or continue a call, have a
// further allowance, as they are what makes room.
type capacity struct {
	maxCalls, maxBytes               int64
	ordinaryBytes, largeBytes        int64 // for one request; for all large ones
	maxUrgentBytes                   int64
	errTooManyCalls, errTooManyBytes error
	calls, bytes, urgentBytes        atomic.Int64

	decoding sync.Mutex // orders Reserve

	mu    sync.Mutex
	large int           // shares that are large
	freed chan struct{} // closed when one gives bytes back; nil if nobody waits
}

func newCapacity(o *Options, maxMessageBytes int) *capacity {
	message := min(int64(maxMessageBytes), 1<<50)
	limit := int64(o.MaxBytesInFlight)
	if limit == 0 {
		limit = max(256<<20, 16*message)
	}
	limit = min(limit, 1<<60)
	const busy = "the server is busy: it has reached its limit of "
	return &capacity{
		maxCalls: int64(o.MaxCallsInFlight), maxBytes: limit,
		ordinaryBytes: min(maxOrdinaryBytes, limit/8), largeBytes: limit - limit/4,
		maxUrgentBytes:  3 * message,
		errTooManyCalls: errors.New(busy + strconv.Itoa(o.MaxCallsInFlight) + " calls in flight (mcphttp.Options.MaxCallsInFlight); try again"),
		errTooManyBytes: errors.New(busy + wire.Size(limit) + " in flight (mcphttp.Options.MaxBytesInFlight); try again"),
	}
}

// addWithin adds to a counter unless that would take it past a limit.
func addWithin(counter *atomic.Int64, n, limit int64) bool {
	for {
		old := counter.Load()
		if old+n > limit {
			return false
		}
		if counter.CompareAndSwap(old, old+n) {
			return true
		}
	}
}

// A share is what one request holds of a capacity. It is its call's Meter.
type share struct {
	of                 *capacity
	call, large        bool
	bytes, urgentBytes int64
	decoded, prepaid   int64 // bytes of arguments: so far, and counted already
}

// cost is what a message is expected to hold: itself, and as much again once
// its arguments are decoded.
func cost(messageBytes int) int64 { return 2 * int64(messageBytes) }

// grow takes more bytes if there is room. A request never counts for more than
// large ones may hold together, so that any one can be served.
func (s *share) grow(n int64) bool {
	c := s.of
	if n = min(n, c.largeBytes-s.bytes); n <= 0 {
		return true
	}
	if s.bytes+n <= c.ordinaryBytes {
		if !addWithin(&c.bytes, n, c.maxBytes) {
			return false
		}
		s.bytes += n
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	limit := c.largeBytes
	if c.large == 0 || c.large == 1 && s.large {
		limit = c.maxBytes // ordinary calls must not starve large ones either
	}
	if !addWithin(&c.bytes, n, limit) {
		return false
	}
	s.addLarge(n)
	return true
}

// addLarge is called with the capacity's lock held.
func (s *share) addLarge(n int64) {
	if s.bytes += n; !s.large {
		s.large = true
		s.of.large++
	}
}

// shrink gives back all but n bytes.
func (s *share) shrink(n int64) {
	c := s.of
	if s.bytes <= n {
		return
	}
	c.bytes.Add(n - s.bytes)
	if s.bytes = n; !s.large {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if n <= c.ordinaryBytes {
		s.large = false
		c.large--
	}
	if c.freed != nil {
		close(c.freed)
		c.freed = nil
	}
}

func (s *share) growUrgent(n int64) bool {
	if !addWithin(&s.of.urgentBytes, n, s.of.maxUrgentBytes) {
		return false
	}
	s.urgentBytes += n
	return true
}

// awaitRoom makes room for a message of which only the start has been read.
func (s *share) awaitRoom(ctx context.Context, start []byte, messageBytes int) error {
	c := s.of
	ctx, cancel := context.WithTimeout(ctx, roomTimeout)
	defer cancel()
	for urgent := startsUrgent(start); ; {
		c.mu.Lock()
		if c.freed == nil {
			c.freed = make(chan struct{})
		}
		freed := c.freed
		c.mu.Unlock()
		if s.grow(cost(messageBytes)) || urgent && s.growUrgent(int64(messageBytes)) {
			return nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
			if s.grow(cost(messageBytes)) { // ordinary calls make room unannounced
				return nil
			}
			return c.errTooManyBytes
		}
	}
}

// admit counts a message that has been read, and the headers that came with it.
func (s *share) admit(m *wire.Message, headerBytes int) error {
	c, size := s.of, int64(len(m.Data)+headerBytes)
	need := cost(len(m.Data)) + int64(headerBytes)
	s.shrink(need)
	// The decoder counts plain text as an eighth more than it is. Asking for that
	// would refuse the very message that has just waited for its room.
	s.prepaid = int64(len(m.Data) + len(m.Data)/8)
	if isUrgent(m) {
		if size <= freeUrgentBytes || s.urgentBytes > 0 || s.bytes > 0 || s.grow(need) || s.growUrgent(size) {
			return nil
		}
		return c.errTooManyBytes
	}
	if s.call = addWithin(&c.calls, 1, c.maxCalls); !s.call {
		return c.errTooManyCalls
	}
	// Headers alone never refuse a message that has waited for its room.
	if waited := s.bytes > 0; waited {
		s.force(need - s.bytes)
	} else if !s.grow(need) {
		return c.errTooManyBytes
	}
	return nil
}

// Reserve implements core.Meter.
func (s *share) Reserve(bytes int) error {
	s.decoded += int64(bytes)
	if s.decoded <= s.prepaid {
		return nil
	}
	// A call that is refused gives its bytes back before the next one asks, so
	// that calls which decode side by side cannot all be refused.
	s.of.decoding.Lock()
	defer s.of.decoding.Unlock()
	if !s.grow(s.decoded - s.prepaid) {
		s.shrink(0)
		return s.of.errTooManyBytes
	}
	s.prepaid = s.decoded
	return nil
}

// Charge implements core.Meter.
func (s *share) Charge(bytes int) { s.force(int64(bytes)) }

// force is grow for bytes that cannot be refused.
func (s *share) force(n int64) {
	c := s.of
	if n = min(n, c.largeBytes-s.bytes); n <= 0 {
		return
	}
	c.bytes.Add(n)
	if s.bytes+n <= c.ordinaryBytes {
		s.bytes += n
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	s.addLarge(n)
}

// addCalls stops counting a call while it waits on its client, or starts again.
func (s *share) addCalls(n int64) {
	if s.call {
		s.of.calls.Add(n)
	}
}

func (s *share) release() {
	s.addCalls(-1)
	s.shrink(0)
	if s.urgentBytes > 0 {
		s.of.urgentBytes.Add(-s.urgentBytes)
	}
	*s = share{of: s.of}
}
