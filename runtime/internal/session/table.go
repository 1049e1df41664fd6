package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const (
	maxIDBytes = 64
	// DefaultMaxBytes is the default of Table.MaxBytes.
	DefaultMaxBytes = 256 << 20
	// smallBytes is the size up to which a record is never refused for its size,
	// so that large sessions cannot shut out ordinary ones.
	smallBytes = 2 << 10
)

// ErrNotFound is returned for a session that has ended, never was, or belongs
// to another caller.
var ErrNotFound = errors.New("the session has ended or is unknown; send initialize again")

// errNewer is an ErrNotFound, so that the client opens a session that works here.
var errNewer = fmt.Errorf("%w (a newer release of this server stored it)", ErrNotFound)

// A Table keeps sessions where every replica finds them.
type Table struct {
	Store store.Store
	Idle  time.Duration // how long an unused session lasts
	Limit int
	// MaxBytes limits the records in a Store that is this process's memory.
	MaxBytes int

	mu       sync.Mutex
	evicting chan struct{}      // holds a token while a Save makes room
	busy     map[*Session]int64 // those with a call here, and their count of cancellations then
}

// slack is how stale a record's last use may be. It saves most requests a write.
func (t *Table) slack() time.Duration { return t.Idle / 16 }

// ttl is capped so that the largest duration, for "never", does not overflow.
func (t *Table) ttl() time.Duration { return max(t.Idle, t.Idle+t.slack()) }

// fresh lists the sessions that have not been used since initialize.
func (t *Table) fresh() store.List { return store.NewList(t.Store, kind+".fresh") }

func (t *Table) holdings(owner string) store.List { return store.Holdings(t.Store, kind, owner) }

// Save stores a session that was just initialized. A full table first ends an
// unused session, and then draws on the owner's share of the reserve.
func (t *Table) Save(ctx context.Context, s *Session, owner string) error {
	ctx = context.WithoutCancel(ctx) // a client that leaves must not leave the lists half done
	s.table, s.owner = t, owner
	value := encode(s.State(), owner, true)
	if err := t.checkSize(nil, value); err != nil {
		return err
	}
	created, err := store.Admit(ctx, t.holdings(owner), s.ID, t.ttl(), t.Limit, func(limit int) (bool, error) {
		return t.withRoom(ctx, owner, func() (bool, error) {
			created, err := t.Store.Create(ctx, kind, s.ID, value, t.ttl(), limit)
			return created, store.Unavailable(ctx, err)
		})
	})
	switch {
	case err != nil:
		return err
	case !created:
		return errors.New("the server has reached its limit of " + strconv.Itoa(t.Limit) + " sessions (mcphttp.Options.MaxSessions)")
	}
	return t.fresh().Add(ctx, s.ID, t.ttl())
}

// checkSize refuses to let a large record grow in a memory that is full of them.
func (t *Table) checkSize(old, value []byte) error {
	memory, ok := t.Store.(*store.Memory)
	limit := cmp.Or(t.MaxBytes, DefaultMaxBytes)
	if ok && len(value) > max(smallBytes, len(old)) && memory.Bytes(kind)+len(value)-len(old) > limit {
		return errors.New("the server has reached its limit of " + wire.Size(limit) + " for sessions (mcphttp.Options.MaxSessionBytes)")
	}
	return nil
}

// Load returns an owner's session, and counts as a use of it.
func (t *Table) Load(ctx context.Context, id, owner string) (*Session, error) {
	if len(id) > maxIDBytes {
		return nil, ErrNotFound
	}
	s := &Session{ID: id, table: t, owner: owner}
	return s, t.update(ctx, s, nil)
}

// Delete ends a session.
func (t *Table) Delete(ctx context.Context, s *Session) error {
	t.noteEnd(ctx, s.ID)
	for range maxAttempts {
		old, err := t.Store.Load(ctx, kind, s.ID)
		if old == nil || err != nil {
			return store.Unavailable(ctx, err)
		}
		if deleted, err := t.remove(ctx, s.ID, old); deleted || err != nil {
			return err
		}
	}
	return store.Unavailable(ctx, errors.New("too many writers compete for one session"))
}

// remove deletes a session, unless its record has changed.
func (t *Table) remove(ctx context.Context, id string, old []byte) (bool, error) {
	deleted, err := t.Store.Swap(ctx, kind, id, old, nil, 0)
	if deleted {
		r, ctx := decode(old), context.WithoutCancel(ctx)
		t.holdings(r.owner).Remove(ctx, id)
		if r.fresh {
			t.fresh().Remove(ctx, id)
		}
	}
	return deleted, store.Unavailable(ctx, err)
}

func (t *Table) update(ctx context.Context, s *Session, change func(*State) error) error {
	var r record
	written := false
	err := store.Update(ctx, t.Store, kind, s.ID, func(old []byte) ([]byte, time.Duration, error) {
		switch r = decode(old); {
		case r.version > formatVersion:
			return nil, 0, errNewer
		case r.version != formatVersion || r.owner != s.owner || r.Revision == 0:
			return nil, 0, ErrNotFound
		}
		if written = change != nil || r.fresh || time.Since(time.UnixMilli(r.used)) >= t.slack(); !written {
			return nil, 0, nil
		}
		if change != nil {
			if err := change(&r.State); err != nil {
				return nil, 0, err
			}
		}
		value := encode(&r.State, s.owner, false)
		return value, t.ttl(), t.checkSize(old, value)
	})
	if err != nil {
		return err
	}
	s.state.Store(&r.State)
	if written {
		t.holdings(s.owner).Renew(ctx, s.ID, t.ttl())
		if r.fresh {
			t.fresh().Remove(ctx, s.ID)
		}
	}
	return nil
}
