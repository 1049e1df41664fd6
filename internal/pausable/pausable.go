// Package pausable has timeouts that code further down a call can stop for a
// while, as signing in does when it waits for a person.
package pausable

import (
	"context"
	"sync"
	"time"
)

type timeoutKey struct{}

// A timeout is a context that ends once its clock has run for long enough.
type timeout struct {
	context.Context
	outer *timeout

	mu       sync.Mutex
	timer    *time.Timer
	deadline time.Time     // while running
	left     time.Duration // while paused
	pauses   int
	expired  bool
}

// WithTimeout is [context.WithTimeoutCause] with a clock that [Pause] stops. The
// cause should wrap [context.DeadlineExceeded], because the Err of a context that
// is derived from this one says only that it was cancelled.
func WithTimeout(parent context.Context, d time.Duration, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(parent)
	t := &timeout{Context: ctx, outer: innermost(parent), deadline: time.Now().Add(d)}
	t.timer = time.AfterFunc(d, func() {
		t.mu.Lock()
		t.expired = ctx.Err() == nil
		t.mu.Unlock()
		cancel(cause)
	})
	return t, func() {
		cancel(nil)
		t.timer.Stop()
	}
}

func innermost(ctx context.Context) *timeout {
	t, _ := ctx.Value(timeoutKey{}).(*timeout)
	return t
}

func (t *timeout) Value(key any) any {
	if key == (timeoutKey{}) {
		return t
	}
	return t.Context.Value(key)
}

// Deadline moves later with every pause, and there is none during one.
func (t *timeout) Deadline() (time.Time, bool) {
	outer, ok := t.Context.Deadline()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pauses > 0 || ok && outer.Before(t.deadline) {
		return outer, ok
	}
	return t.deadline, true
}

func (t *timeout) Err() error {
	err := t.Context.Err()
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil && t.expired {
		return context.DeadlineExceeded
	}
	return err
}

// Pause stops the clock of every [WithTimeout] in ctx until resume is called,
// which must be done once. Pauses may overlap.
func Pause(ctx context.Context) (resume func()) {
	for t := innermost(ctx); t != nil; t = t.outer {
		t.pause()
	}
	return func() {
		for t := innermost(ctx); t != nil; t = t.outer {
			t.resume()
		}
	}
}

func (t *timeout) pause() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pauses++
	if t.pauses == 1 {
		t.timer.Stop()
		t.left = time.Until(t.deadline)
	}
}

func (t *timeout) resume() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pauses--
	if t.pauses == 0 && t.Context.Err() == nil {
		t.deadline = time.Now().Add(t.left)
		t.timer.Reset(t.left)
	}
}

// Inherit returns ctx, changed so that [Pause] stops the timeouts of from.
func Inherit(ctx, from context.Context) context.Context {
	return context.WithValue(ctx, timeoutKey{}, innermost(from))
}
