package session

import (
	"context"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
)

const (
	// maxAttempts bounds a loop in which other requests may win each round.
	maxAttempts = 32
	// evictionWait is how long a Save waits for its turn to make room.
	evictionWait = 2 * time.Second
)

// withRoom calls create, and ends unused sessions for as long as it finds the
// table full.
func (t *Table) withRoom(ctx context.Context, owner string, create func() (bool, error)) (bool, error) {
	created, err := create()
	if created || err != nil {
		return created, err
	}
	// Without turns, all would pick the same session to end.
	t.mu.Lock()
	if t.evicting == nil {
		t.evicting = make(chan struct{}, 1)
	}
	t.mu.Unlock()
	select {
	case t.evicting <- struct{}{}:
		defer func() { <-t.evicting }()
	case <-time.After(evictionWait):
		return false, nil
	}
	for range maxAttempts {
		if progress, err := t.evict(ctx, owner); !progress || err != nil {
			return false, err
		}
		if created, err := create(); created || err != nil {
			return created, err
		}
	}
	return false, nil
}

// evict ends the oldest session that was never used, or else the one that has
// been idle longest. It reports whether another try may find room.
func (t *Table) evict(ctx context.Context, owner string) (progress bool, err error) {
	n, id, err := t.fresh().Count(ctx)
	if err != nil {
		return false, err
	}
	if n > 1 { // the newest is most likely in the middle of its handshake
		old, err := t.Store.Load(ctx, kind, id)
		if err != nil {
			return false, store.Unavailable(ctx, err)
		}
		if !decode(old).fresh { // an earlier release has used or ended it
			t.fresh().Remove(ctx, id)
			return true, nil
		}
		if progress, err := t.displace(ctx, id, old, owner); progress || err != nil {
			return progress, err
		}
	}

	// Every session has the same time to live from its last use.
	if n, id, err = store.NewList(t.Store, kind).Count(ctx); n == 0 {
		return false, err
	}
	old, err := t.Store.Load(ctx, kind, id)
	if old == nil {
		return err == nil, store.Unavailable(ctx, err)
	}
	if time.Since(time.UnixMilli(decode(old).used)) < t.unusedAfter() {
		return false, nil
	}
	return t.displace(ctx, id, old, owner)
}

// unusedAfter is longer than the record of a session with an open stream, which
// refreshes it every quarter of Idle or every minute, can go unwritten.
func (t *Table) unusedAfter() time.Duration { return 2*t.slack() + min(t.Idle/4, time.Minute) }

// displace ends a session if it is the caller's own, or its owner has at least
// as many as the caller would then have.
func (t *Table) displace(ctx context.Context, id string, old []byte, caller string) (progress bool, err error) {
	if owner := decode(old).owner; owner != caller && owner != "" {
		theirs, _, err := t.holdings(owner).Count(ctx)
		if err != nil {
			return false, err
		}
		ours, _, err := t.holdings(caller).Count(ctx) // the new session is among them
		if err != nil || theirs < ours {
			return false, err
		}
	}
	_, err = t.remove(ctx, id, old)
	return true, err
}
