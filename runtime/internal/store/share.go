package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"math"
	"time"
)

// A Counter is a Store that can count its records, which fair shares need.
// mcp.Backend states the contract.
type Counter interface {
	Count(ctx context.Context, kind string) (n int, next string, err error)
}

// NoLimit is the limit of a Create that must not be refused.
const NoLimit = math.MaxInt32

// Allowance returns how far the total may go when a caller that already holds
// some of it asks for more. Beyond the limit lies a reserve of a quarter as
// much, open to a caller while it holds less than is left there. So a lone
// caller gets exactly the limit, and no caller can use up the reserve.
func Allowance(limit, held int) int {
	reserve := (limit-1)/4 + 1
	return limit + min(max(reserve-held, 0), math.MaxInt-limit)
}

// A List is a set of ids that expire, kept as small records of a kind of its
// own. The zero List, which a Store that cannot count gets, stays empty.
type List struct {
	store Store
	kind  string
}

var listed = []byte("1") // the format's version is all that an entry holds

// NewList returns the list of that name.
func NewList(s Store, name string) List {
	if _, ok := s.(Counter); !ok {
		return List{}
	}
	return List{s, name}
}

// Holdings returns the list of an owner's records of a kind. Callers without a
// name cannot be told apart, and have none.
func Holdings(s Store, kind, owner string) List {
	if owner == "" {
		return List{}
	}
	hash := sha256.Sum256([]byte(owner))
	return NewList(s, kind+"."+hex.EncodeToString(hash[:12]))
}

// Add adds an id.
func (l List) Add(ctx context.Context, id string, ttl time.Duration) error {
	if l.store == nil {
		return nil
	}
	_, err := l.store.Create(ctx, l.kind, id, listed, ttl, NoLimit)
	return Unavailable(ctx, err)
}

// Renew gives an id a new time to live. A failure only blurs the count.
func (l List) Renew(ctx context.Context, id string, ttl time.Duration) {
	if l.store != nil {
		_, _ = l.store.Swap(ctx, l.kind, id, listed, listed, ttl)
	}
}

// Remove removes an id. After a failure it is left to expire.
func (l List) Remove(ctx context.Context, id string) {
	if l.store != nil {
		_, _ = l.store.Swap(ctx, l.kind, id, listed, nil, 0)
	}
}

// Count returns the number of ids, and the one that expires next.
func (l List) Count(ctx context.Context) (n int, next string, err error) {
	if l.store == nil {
		return 0, "", nil
	}
	n, next, err = l.store.(Counter).Count(ctx, l.kind)
	return n, next, Unavailable(ctx, err)
}

// Admit adds a record to a caller's holdings if there is room for it. create
// stores the record unless that many exist; it is called with the limit and, if
// that fails, with the caller's [Allowance].
func Admit(ctx context.Context, holdings List, id string, ttl time.Duration, limit int, create func(limit int) (bool, error)) (bool, error) {
	// Listing comes first, so that a caller's simultaneous requests count each other.
	if err := holdings.Add(ctx, id, ttl); err != nil {
		return false, err
	}
	created, err := create(limit)
	if created || err != nil {
		return created, err
	}
	held, _, err := holdings.Count(ctx)
	// The count may be old by the time of the write. Stopping at half the reserve
	// keeps a burst to its share, whatever the order of its writes.
	if allowance := Allowance(limit, held-1); held > 0 && allowance-limit >= held {
		created, err = create(allowance)
	}
	if !created {
		holdings.Remove(ctx, id)
	}
	return created, err
}
