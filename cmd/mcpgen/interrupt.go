package main

import (
	"context"
	"fmt"
	"time"
)

// untilInterrupted returns what work does, unless ctx ends first. Type-checking
// and reading standard input cannot be stopped, so work may be left running
// while the process exits. It must therefore write nothing.
func untilInterrupted[T any](ctx context.Context, work func() (T, error)) (T, error) {
	// cleanUp is time for work to end the go commands that it has started.
	const cleanUp = 200 * time.Millisecond
	var result, none T
	var err error
	done := make(chan struct{})
	go func() {
		result, err = work()
		close(done)
	}()
	select {
	case <-done:
		if ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
		select {
		case <-done:
		case <-time.After(cleanUp):
		}
	}
	return none, interrupted(ctx)
}

// interrupted returns an error if ctx has ended. It is checked before each write.
func interrupted(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return fmt.Errorf("%w; nothing was written", context.Cause(ctx))
}
