package main

import (
	"context"
	"fmt"
	"os"
	"time"
)

// repeatWindow is how soon after an interrupt another counts as the same key press.
// Under "go tool" or "go run", the terminal sends one and the go command passes on its own.
const repeatWindow = 500 * time.Millisecond

// withoutRepeats passes on one signal for each key press, until ctx ends.
func withoutRepeats(ctx context.Context, signals <-chan os.Signal) <-chan os.Signal {
	presses := make(chan os.Signal, 1)
	go func() {
		var last time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case s := <-signals:
				if time.Since(last) >= repeatWindow && len(presses) == 0 {
					last = time.Now()
					presses <- s
				}
			}
		}
	}()
	return presses
}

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
