package catalog

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Cursor says where a list goes on. Its position is enough for any replica to
// continue from; its snapshot, if that replica has it, only saves work.
type Cursor struct {
	Position int
	Snapshot string
}

const maxSnapshotID = 32

// Encode returns the cursor as a client gets it for the named list.
func (c Cursor) Encode(list string) string {
	text := list + ":" + strconv.Itoa(c.Position)
	if c.Snapshot != "" {
		text += ":" + c.Snapshot
	}
	return base64.RawURLEncoding.EncodeToString([]byte(text))
}

// ParseCursor undoes Encode, and reports whether that is what made the text.
func ParseCursor(list, text string) (c Cursor, ok bool) {
	decoded, _ := base64.RawURLEncoding.DecodeString(text)
	position, snapshot, _ := strings.Cut(strings.TrimPrefix(string(decoded), list+":"), ":")
	c.Position, _ = strconv.Atoi(position)
	c.Snapshot = snapshot
	return c, c.Position > 0 && len(snapshot) <= maxSnapshotID && c.Encode(list) == text
}

// The limits of Snapshots. Passing one costs work, and never a wrong answer.
const (
	maxSnapshots     = 64
	maxSnapshotItems = 250_000 // in all, though one longer list is kept alone
	snapshotIdle     = time.Minute
)

// Snapshots keeps long lists between their pages, so that paging through one
// does not build it again for each page. The zero value is empty.
type Snapshots[T any] struct {
	mu    sync.Mutex
	kept  []*snapshot[T] // oldest first
	items int
}

type snapshot[T any] struct {
	id, owner string
	items     []T
	expiry    *time.Timer
}

// Keep keeps an owner's list, dropping the oldest ones to make room.
func (s *Snapshots[T]) Keep(id, owner string, items []T) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.kept) >= maxSnapshots || len(s.kept) > 0 && s.items+len(items) > maxSnapshotItems {
		s.drop(0)
	}
	expiry := time.AfterFunc(snapshotIdle, func() { s.Drop(id, owner) })
	s.kept = append(s.kept, &snapshot[T]{id, owner, items, expiry})
	s.items += len(items)
}

// Find returns a list that is still kept, or nil.
func (s *Snapshots[T]) Find(id, owner string) []T {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.index(id, owner)
	if i < 0 {
		return nil
	}
	s.kept[i].expiry.Reset(snapshotIdle)
	return s.kept[i].items
}

// Drop forgets a list.
func (s *Snapshots[T]) Drop(id, owner string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.index(id, owner); i >= 0 {
		s.drop(i)
	}
}

func (s *Snapshots[T]) index(id, owner string) int {
	return slices.IndexFunc(s.kept, func(k *snapshot[T]) bool { return k.id == id && k.owner == owner })
}

func (s *Snapshots[T]) drop(i int) {
	s.kept[i].expiry.Stop()
	s.items -= len(s.kept[i].items)
	s.kept = slices.Delete(s.kept, i, i+1)
}
