// Package store keeps the records of sessions and tasks, and shares out the
// room for them among callers.
package store

import (
	"context"
	"errors"
	"time"
)

// A Store holds records that expire. mcp.Backend states the contract.
type Store interface {
	Create(ctx context.Context, kind, id string, value []byte, ttl time.Duration, limit int) (bool, error)
	Load(ctx context.Context, kind, id string) ([]byte, error)
	Swap(ctx context.Context, kind, id string, old, value []byte, ttl time.Duration) (bool, error)
}

// InMemory reports whether a backend is this process's memory, which has no
// outages and no other replicas.
func InMemory(backend any) bool {
	_, ok := backend.(*Memory)
	return ok
}

// maxConflicts is how many other writers may come between before Update gives up.
const maxConflicts = 256

// Update replaces a record with what change makes of it, trying again when
// another writer comes between. change gets nil for a missing record, and
// returns nil to leave things as they are.
func Update(ctx context.Context, s Store, kind, id string, change func(old []byte) ([]byte, time.Duration, error)) error {
	for range maxConflicts {
		if err := ctx.Err(); err != nil {
			return err
		}
		old, err := s.Load(ctx, kind, id)
		if err != nil {
			return Unavailable(ctx, err)
		}
		value, ttl, err := change(old)
		if value == nil || err != nil {
			return err
		}
		if swapped, err := s.Swap(ctx, kind, id, old, value, ttl); swapped || err != nil {
			return Unavailable(ctx, err)
		}
	}
	return Unavailable(ctx, errors.New("too many writers compete for one "+kind))
}

// Poll calls done at growing intervals, until it reports true, limit has passed
// or ctx ends. It makes about ten calls in five seconds.
func Poll(ctx context.Context, limit time.Duration, done func() bool) {
	for delay := 25 * time.Millisecond; limit > 0; delay = min(2*delay, time.Second) {
		select {
		case <-time.After(min(delay, limit)):
		case <-ctx.Done():
			return
		}
		if done() {
			return
		}
		limit -= delay
	}
}

// An UnavailableError is a failure of the backend. Its text is fit for a
// client; the cause, which may name hosts, is for the log.
type UnavailableError struct{ Cause error }

func (e *UnavailableError) Error() string {
	return "the state that this server shares with its replicas is unavailable; try again later"
}

func (e *UnavailableError) Unwrap() error { return e.Cause }

// Unavailable marks the error of an operation, if there is one, as the
// backend's. If the operation was cancelled the backend is not to blame, however
// it words its error, and the cause is [context.Canceled].
func Unavailable(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(ctx.Err(), context.Canceled):
		return &UnavailableError{context.Canceled}
	}
	return &UnavailableError{err}
}
