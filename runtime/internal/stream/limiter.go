package stream

import (
	"errors"
	"strconv"
	"sync"
	"time"
)

// A limiter bounds a connection's requests. Up to MaxCalls run, and as many
// again queue, so that cancellations behind them are still read. Requests that
// wait on the client are counted apart: if they filled the queue, the responses
// that they wait for could never be read.
type limiter struct {
	maxCalls, maxBytes int
	unboundedQueue     bool
	stallTimeout       time.Duration
	running            chan struct{} // a semaphore

	mu       sync.Mutex
	changed  sync.Cond
	active   load   // queued, running or unsent
	waiting  load   // on the client
	finished uint64 // requests, ever
	stalled  bool   // none has finished for stallTimeout, with the queue full
	closed   bool
}

type load struct{ calls, bytes int }

func (l *load) add(calls, size int) {
	l.calls += calls
	l.bytes += calls * size
}

func newLimiter(config Config) *limiter {
	s := config.Server
	l := &limiter{
		maxCalls: s.MaxCalls, maxBytes: 2 * s.MaxMessageBytes, unboundedQueue: config.SourceLimitsRequests,
		stallTimeout: s.DrainTimeout, running: make(chan struct{}, s.MaxCalls),
	}
	l.changed.L = &l.mu
	return l
}

var errClosed = errors.New("the connection is closing")

// admit waits for room in the queue. If no request finishes for a long time it
// refuses instead, as the end of input may be waiting behind this one.
func (l *limiter) admit(size int, out *writer) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for !l.closed && l.full(size) {
		if l.stalled {
			return errors.New("the connection is full, and none of its calls has ended for " + l.stallTimeout.String() + ": " + l.limits())
		}
		go func() { _ = out.flush() }() // answers held back must not wait too; a failure closes the connection
		finished := l.finished
		timer := time.AfterFunc(l.stallTimeout, func() {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.stalled = l.finished == finished
			l.changed.Broadcast()
		})
		l.changed.Wait()
		timer.Stop()
	}
	if l.closed {
		return errClosed
	}
	l.active.add(1, size)
	return nil
}

func (l *limiter) full(size int) bool {
	return (l.active.calls >= 2*l.maxCalls || l.active.bytes+size > l.maxBytes) && !l.unboundedQueue
}

func (l *limiter) limits() string {
	return "the limit is " + strconv.Itoa(l.maxCalls) + " (Options.MaxCalls), or twice Options.MaxMessageBytes in all"
}

// finish undoes admit.
func (l *limiter) finish(size int) {
	l.mu.Lock()
	l.active.add(-1, size)
	l.finished++
	l.stalled = false
	l.mu.Unlock()
	l.changed.Broadcast()
}

func (l *limiter) tryStart() bool {
	select {
	case l.running <- struct{}{}:
		return true
	default:
		return false
	}
}

// start waits for a request's turn to run, unless it is cancelled first.
func (l *limiter) start(cancelled <-chan struct{}) bool {
	select {
	case l.running <- struct{}{}:
		return true
	case <-cancelled:
		return false
	}
}

// stop undoes start or tryStart.
func (l *limiter) stop() { <-l.running }

// beginWait moves a running request to those that wait on the client.
func (l *limiter) beginWait(size int) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting.calls >= l.maxCalls || l.waiting.bytes+size > l.maxBytes {
		return errors.New("too many requests are waiting on this client: " + l.limits())
	}
	l.active.add(-1, size)
	l.waiting.add(1, size)
	l.stop()
	l.changed.Broadcast()
	return nil
}

// endWait undoes beginWait, once the request can run again.
func (l *limiter) endWait(size int) {
	l.start(nil)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting.add(-1, size)
	l.active.add(1, size)
}

func (l *limiter) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.closed = true
	l.changed.Broadcast()
}

func (l *limiter) awaitEmpty() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.active.calls+l.waiting.calls > 0 {
		l.changed.Wait()
	}
}
