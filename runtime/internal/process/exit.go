package process

import (
	"context"
	"sync"
)

var cleanups struct {
	mu   sync.Mutex
	list []func()
}

// Lifetime ends when a signal interrupts the set-up, or else just before the
// clean-ups run.
var Lifetime, endLifetime = context.WithCancel(context.Background())

// OnExit adds a clean-up, for Main to run before it exits.
func OnExit(cleanup func()) {
	cleanups.mu.Lock()
	defer cleanups.mu.Unlock()
	cleanups.list = append(cleanups.list, cleanup)
}

// cleanUp runs the clean-ups, the last added first. One that panics does not
// keep the others from running.
var cleanUp = sync.OnceFunc(func() {
	endLifetime()
	cleanups.mu.Lock()
	list := cleanups.list
	cleanups.mu.Unlock()
	for _, cleanup := range list {
		defer cleanup()
	}
})

// A UsageError is a fault in flags or variables. It makes Main exit with status 2.
type UsageError string

func (e UsageError) Error() string { return string(e) }
