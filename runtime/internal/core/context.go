package core

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// Why a call's context was cancelled.
var (
	ErrCancelled = errors.New("the client cancelled the request")
	ErrStopped   = errors.New("the server is shutting down")
)

// A Context is a cancellable context that is only set up if someone looks at
// it, which most quick handlers never do.
type Context struct {
	parent    context.Context
	withdrawn atomic.Bool

	mu     sync.Mutex
	cause  error
	real   context.Context
	cancel context.CancelCauseFunc
}

func (c *Context) get() context.Context {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.real == nil {
		c.real, c.cancel = context.WithCancelCause(c.parent)
		if c.cause != nil {
			c.cancel(c.cause)
		}
	}
	return c.real
}

// Cancel cancels the context.
func (c *Context) Cancel(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cause == ErrCancelled { //nolint:errorlint // passed as it is, and errors.Is would cost every call
		c.withdrawn.Store(true)
	}
	if c.cause == nil {
		c.cause = cause
	}
	if c.cancel != nil {
		c.cancel(cause)
	}
}

// Withdrawn reports whether the client cancelled the request, and so must be
// sent nothing more about it.
func (c *Context) Withdrawn() bool { return c.withdrawn.Load() }

// Deadline implements context.Context.
func (c *Context) Deadline() (time.Time, bool) { return c.parent.Deadline() }

// Done implements context.Context.
func (c *Context) Done() <-chan struct{} { return c.get().Done() }

// Err implements context.Context.
func (c *Context) Err() error { return c.get().Err() }

// Value implements context.Context.
func (c *Context) Value(key any) any { return c.get().Value(key) }
