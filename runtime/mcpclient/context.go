package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// contextError returns an error that wraps both an ended context's error and its cause.
func contextError(ctx context.Context) error {
	err, cause := ctx.Err(), context.Cause(ctx)
	if errors.Is(cause, err) || errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	return fmt.Errorf("%w (%w)", cause, err)
}

// abandonedError is the error of a request whose context has ended.
func (c *Client) abandonedError(ctx context.Context, method string) error {
	err := contextError(ctx)
	if !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	var detail string
	if p, ok := c.transport.(*process); ok {
		detail = "; its process was still running" + stderrSuffix(p.stderr.String())
	}
	return fmt.Errorf("the server did not answer %s: %w%s", method, err, detail)
}

// pause waits for d, unless ctx or the connection ends first.
func (c *Client) pause(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return contextError(ctx)
	case <-c.lifetime.Done():
		return context.Cause(c.lifetime)
	}
}

// A contextMutex is a mutex that a context can stop waiting for.
type contextMutex chan struct{}

func newContextMutex() contextMutex { return make(contextMutex, 1) }

func (m contextMutex) lock(ctx context.Context) error {
	select {
	case m <- struct{}{}:
		return nil
	case <-ctx.Done():
		return contextError(ctx)
	}
}

func (m contextMutex) unlock() { <-m }
