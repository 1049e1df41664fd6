package mcpoauth

import (
	"context"
	"slices"
	"sync"
)

// A Store keeps sign-ins. A key is a server's URL, with a digest in place of any
// query. The data is secret: it is JSON of a few kilobytes, with a version number.
// The methods may be called concurrently.
type Store interface {
	// Load returns what was saved under a key, or nil and no error if nothing was.
	// It may be called without the lock, and must not see half of a Save.
	Load(ctx context.Context, key string) ([]byte, error)
	// Save replaces what is under a key. The caller holds the key's lock.
	Save(ctx context.Context, key string, data []byte) error
	// Delete removes a key, which need not exist. The caller holds its lock.
	Delete(ctx context.Context, key string) error
	// Lock waits until ctx ends for a key's lock, which shuts out all others who
	// use the store, in any process. It is held from reading a refresh token, which
	// may work only once, to saving the next. It is not held while a user signs in.
	Lock(ctx context.Context, key string) (unlock func(), err error)
}

// A memoryStore lasts as long as the process.
type memoryStore struct {
	data  sync.Map // of []byte
	locks sync.Map // of chan struct{}, which is full while locked
}

func (s *memoryStore) Load(_ context.Context, key string) ([]byte, error) {
	value, _ := s.data.Load(key)
	data, _ := value.([]byte)
	return slices.Clone(data), nil
}

func (s *memoryStore) Save(_ context.Context, key string, data []byte) error {
	s.data.Store(key, slices.Clone(data))
	return nil
}

func (s *memoryStore) Delete(_ context.Context, key string) error {
	s.data.Delete(key)
	return nil
}

func (s *memoryStore) Lock(ctx context.Context, key string) (func(), error) {
	value, _ := s.locks.LoadOrStore(key, make(chan struct{}, 1))
	lock := value.(chan struct{})
	select {
	case lock <- struct{}{}:
		return func() { <-lock }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
