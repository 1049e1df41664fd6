package catalog

import (
	"slices"
	"sync"
)

// A table holds features by key and in the order of adding. Every change takes
// constant time on average: a removal leaves a gap, which is closed later.
type table[E Entry] struct {
	mu      sync.RWMutex
	byKey   map[string]int // the index in entries
	entries []E
	gaps    int
	// shared says that a caller of list may hold entries, which must then be
	// copied before anything below its length changes.
	shared bool
}

func (t *table[E]) add(e E, keys []string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, key := range keys {
		if _, ok := t.byKey[key]; ok || slices.Contains(keys[:i], key) {
			return taken(key)
		}
	}
	if t.byKey == nil {
		t.byKey = map[string]int{}
	}
	for _, key := range keys {
		t.byKey[key] = len(t.entries)
	}
	t.entries = append(t.entries, e)
	return nil
}

func (t *table[E]) replace(old, e E) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	i, ok := t.byKey[old.Keys()[0]]
	if !ok || t.entries[i] != old {
		return false
	}
	t.set(i, e)
	return true
}

func (t *table[E]) remove(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	i, ok := t.byKey[key]
	if !ok {
		return false
	}
	for _, key := range t.entries[i].Keys() {
		delete(t.byKey, key)
	}
	var none E
	t.set(i, none)
	t.gaps++
	if t.gaps > len(t.entries)/2 {
		t.closeGaps()
	}
	return true
}

func (t *table[E]) set(i int, e E) {
	if t.shared {
		t.entries, t.shared = slices.Clone(t.entries), false
	}
	t.entries[i] = e
}

func (t *table[E]) closeGaps() {
	var none E
	kept := make([]E, 0, len(t.entries)-t.gaps)
	for _, e := range t.entries {
		if e != none {
			for _, key := range e.Keys() {
				t.byKey[key] = len(kept)
			}
			kept = append(kept, e)
		}
	}
	t.entries, t.gaps, t.shared = kept, 0, false
}

func (t *table[E]) find(key string) (e E) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if i, ok := t.byKey[key]; ok {
		e = t.entries[i]
	}
	return e
}

func (t *table[E]) findBytes(key []byte) (e E) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if i, ok := t.byKey[string(key)]; ok {
		e = t.entries[i]
	}
	return e
}

func (t *table[E]) list() []E {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.gaps > 0 {
		t.closeGaps()
	}
	t.shared = true
	return slices.Clip(t.entries)
}
