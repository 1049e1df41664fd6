package session

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
)

const (
	// maxCancelledBytes bounds the ids of cancelled requests in a record, though
	// the latest is always kept.
	maxCancelledBytes = 2 << 10
	// catchUpDelay spaces the attempts to read a record after a gap.
	catchUpDelay = time.Second
	// endedKind marks, for endedTTL, the sessions that their clients have ended.
	// One that the backend has lost is as absent, but its calls should go on.
	endedKind = kind + ".ended"
	endedTTL  = 10 * time.Minute
)

// Cancel tells every replica that a stored session's request is cancelled. It
// also notes the id in the record, for a replica that is not listening just now.
func (s *Session) Cancel(ctx context.Context, h *hub.Hub, requestID string) error {
	noted := s.table.noteCancellation(ctx, s, requestID)
	if errors.Is(noted, ErrNotFound) {
		noted = nil // the session's end cancels all
	}
	return cmp.Or(h.Announce(ctx, hub.Event{Kind: hub.Cancelled, Session: s.ID, Subject: requestID}), noted)
}

func (t *Table) noteCancellation(ctx context.Context, s *Session, requestID string) error {
	if store.InMemory(t.Store) {
		return nil
	}
	return s.Update(ctx, func(state *State) error {
		ids, size := append(slices.Clone(state.cancelled), requestID), 0
		for i, id := range slices.Backward(ids) {
			if size += len(id) + len(`"",`); size > maxCancelledBytes && i < len(ids)-1 {
				ids = ids[i+1:]
				break
			}
		}
		state.cancelled = ids
		state.cancellations++
		return nil
	})
}

// noteEnd leaves word of a session's end for a replica that is not listening.
func (t *Table) noteEnd(ctx context.Context, id string) {
	if !store.InMemory(t.Store) {
		// A failure must not keep a client from freeing room in a full backend.
		_, _ = t.Store.Create(ctx, endedKind, id, []byte(strconv.Itoa(formatVersion)), endedTTL, t.Limit)
	}
}

// Track marks a session that was just loaded as having a call on this replica,
// until Untrack.
func (t *Table) Track(s *Session) {
	if store.InMemory(t.Store) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.busy == nil {
		t.busy = map[*Session]int64{}
	}
	t.busy[s] = s.State().cancellations
}

// Untrack undoes Track.
func (t *Table) Untrack(s *Session) {
	if store.InMemory(t.Store) {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.busy, s)
}

// CatchUp answers a hub.Gap. It tells this replica of the cancellations that the
// tracked sessions have had since their calls began, and of those sessions' ends.
func (t *Table) CatchUp(h *hub.Hub) {
	t.mu.Lock()
	sessions := slices.Collect(maps.Keys(t.busy))
	t.mu.Unlock()
	for {
		sessions = slices.DeleteFunc(sessions, func(s *Session) bool { return t.catchUp(h, s) })
		if len(sessions) == 0 {
			return
		}
		time.Sleep(catchUpDelay)
	}
}

func (t *Table) catchUp(h *hub.Hub, s *Session) (done bool) {
	t.mu.Lock()
	before, running := t.busy[s]
	t.mu.Unlock()
	if !running {
		return true
	}
	value, err := t.Store.Load(context.Background(), kind, s.ID)
	if err != nil {
		return false
	}
	if value == nil {
		ended, err := t.Store.Load(context.Background(), endedKind, s.ID)
		if ended != nil {
			h.Notify(hub.Event{Kind: hub.SessionEnded, Session: s.ID})
		}
		return err == nil
	}
	r := decode(value)
	missed := min(max(r.cancellations-before, 0), int64(len(r.cancelled)))
	for _, id := range r.cancelled[len(r.cancelled)-int(missed):] {
		h.Notify(hub.Event{Kind: hub.Cancelled, Session: s.ID, Subject: id})
	}
	return true
}
