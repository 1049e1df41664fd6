package stream

import (
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

const (
	// Until a feature has answered once, its answers are taken to be of
	// guessedBytes. The guess halves after every guessPeriod, so that slow calls
	// still come to run side by side.
	guessedBytes = 1 << 20
	guessPeriod  = 100 * time.Millisecond
	// minSmallAnswer keeps ordinary answers out of the budget however large
	// MaxCalls is.
	minSmallAnswer = 4 << 10
)

// An answerBudget bounds the answers that a connection holds for a client that
// does not read. An answer is never dropped, so the only way is to delay calls:
// one starts only if there is room for an answer as large as its feature's
// recent ones.
type answerBudget struct {
	limit int64
	// small is the size of answer at which all the requests that the limiter
	// admits would fit. Features with such answers never take the lock.
	small int

	mu       sync.Mutex
	reserved int64         // expected of the calls that run
	unsent   int64         // in answers that wait to be written
	changed  chan struct{} // closed at the next change; nil if nobody waits
}

// A share is one feature's part of the budget, which guards it.
type share struct {
	running, waiting int
	reserved         int64
	since            time.Time     // when running last rose from zero
	first            chan struct{} // held by the first of the waiting calls
}

func newAnswerBudget(s *core.Server) *answerBudget {
	limit := s.UnsentLimit()
	return &answerBudget{limit: int64(limit), small: max(limit/(2*s.MaxCalls), minSmallAnswer)}
}

// applies reports whether a feature's calls must reserve room.
func (b *answerBudget) applies(f *feature) bool {
	size := f.answerSize.Load()
	return size == 0 || size > int64(b.small)
}

// tryReserve reserves room for a call if it need not wait.
func (b *answerBudget) tryReserve(f *feature) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if f.waiting > 0 || !b.fits(f) {
		return false
	}
	b.count(f, +1)
	return true
}

// reserve waits for room, and reports false if the call is cancelled first.
// Only the first of a feature's waiting calls wakes at each change.
func (b *answerBudget) reserve(f *feature, cancelled <-chan struct{}) bool {
	b.mu.Lock()
	if f.waiting++; f.first == nil {
		f.first = make(chan struct{}, 1)
	}
	b.mu.Unlock()
	defer func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		f.waiting--
	}()
	select {
	case f.first <- struct{}{}:
		defer func() { <-f.first }()
	case <-cancelled:
		return false
	}
	for {
		changed, guessing := b.reserveOrWatch(f)
		if changed == nil {
			return true
		}
		var nextGuess <-chan time.Time
		if guessing {
			nextGuess = time.After(guessPeriod)
		}
		select {
		case <-changed:
		case <-nextGuess:
		case <-cancelled:
			return false
		}
	}
}

// reserveOrWatch returns nil if it has reserved room. guessing says that time
// alone may make room.
func (b *answerBudget) reserveOrWatch(f *feature) (changed <-chan struct{}, guessing bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.fits(f) {
		b.count(f, +1)
		return nil, false
	}
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	return b.changed, f.answerSize.Load() == 0 && b.unsent < b.limit
}

func (b *answerBudget) fits(f *feature) bool {
	switch size := f.answerSize.Load(); {
	case size == 0 && f.running == 0:
		return b.unsent < b.limit
	case size == 0:
		guess := int64(guessedBytes) >> (time.Since(f.since) / guessPeriod)
		return b.unsent+int64(f.running+1)*guess <= b.limit
	case size <= int64(b.small):
		return true
	case f.running == 0:
		// Another feature's slow calls must not shut this one out.
		return b.unsent == 0 || b.unsent+size <= b.limit
	default:
		return b.unsent+b.reserved+size <= b.limit
	}
}

// count changes how many of a feature's calls run, and what they are expected
// to need.
func (b *answerBudget) count(f *feature, calls int) {
	if f.running == 0 && f.answerSize.Load() == 0 {
		f.since = time.Now()
	}
	f.running += calls
	expected := int64(f.running) * f.answerSize.Load()
	b.reserved += expected - f.reserved
	f.reserved = expected
}

func (b *answerBudget) wake() {
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

// adjust gives up a call's room while it waits on the client, or takes it back.
func (b *answerBudget) adjust(f *feature, calls int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count(f, calls)
	b.wake()
}

// hold counts an answer as unsent, in place of the room that its call reserved,
// if any. Only a successful answer says what later ones will be like. It
// reports whether other answers are unsent too. release must follow.
func (b *answerBudget) hold(f *feature, size int, reserved, successful bool) (others bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if old := f.answerSize.Load(); successful && size > 0 {
		f.answerSize.Store(max(int64(size), old-old/8))
	}
	if reserved {
		b.count(f, -1)
	}
	b.unsent += int64(size)
	b.wake()
	return b.unsent > int64(size)
}

func (b *answerBudget) release(size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.unsent -= int64(size)
	b.wake()
}
