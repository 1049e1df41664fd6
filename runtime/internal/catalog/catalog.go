// Package catalog holds a server's features: what it has, where it finds more,
// who may see each, and how a long list is cut into pages.
//
// A catalog lists its own tables first, then its sources in the order of adding.
// A key belongs to the feature that has had it longest, so a source cannot take
// one over.
package catalog

import (
	"errors"
	"slices"
	"strconv"
	"sync/atomic"
)

// A Section is one of a catalog's lists. Each has keys of its own.
type Section uint8

// The sections.
const (
	Tools Section = iota
	Resources
	Templates
	Prompts
	// Upstreams is never listed. It has an entry for each other server whose features
	// are passed on, which stands for all that it serves without listing.
	Upstreams

	Sections // how many there are
)

// An Entry is a feature. The zero value stands for none.
type Entry interface {
	comparable
	// Keys returns what the feature is found by: its name, then any aliases.
	Keys() []string
	// Serial is lower for a feature that came to the catalog earlier.
	Serial() uint64
}

// A Source offers features that it does not hand over, such as another
// server's. It returns the same value for a feature until that changes.
type Source[E Entry] interface {
	Find(section Section, key string) E
	List(section Section) []E
}

// A Catalog is safe for concurrent use. The zero value is empty.
type Catalog[E Entry] struct {
	tables  [Sections]table[E]
	sources atomic.Pointer[[]Source[E]]
}

// Sources returns the sources in the order of adding.
func (c *Catalog[E]) Sources() []Source[E] {
	if sources := c.sources.Load(); sources != nil {
		return *sources
	}
	return nil
}

// AddSource adds a source, unless one of its keys is taken. Calls to it must
// not overlap.
func (c *Catalog[E]) AddSource(source Source[E]) error {
	var none E
	for section := range Sections {
		for _, e := range source.List(section) {
			for _, key := range e.Keys() {
				if c.Find(section, key) != none {
					return taken(key)
				}
			}
		}
	}
	c.sources.Store(new(append(slices.Clip(c.Sources()), source)))
	return nil
}

func taken(key string) error { return errors.New(strconv.Quote(key) + " is already taken") }

// Add adds a feature, unless one of its keys is taken.
func (c *Catalog[E]) Add(section Section, e E) error {
	var none E
	keys := e.Keys()
	for _, key := range keys {
		if c.findInSources(section, key) != none {
			return taken(key)
		}
	}
	return c.tables[section].add(e, keys)
}

// Replace puts a feature in the place of one of the catalog's own that has the
// same keys. It reports false if that one has been removed.
func (c *Catalog[E]) Replace(section Section, old, e E) bool {
	return c.tables[section].replace(old, e)
}

// Remove removes one of the catalog's own features, under all its keys, and
// reports whether there was one.
func (c *Catalog[E]) Remove(section Section, key string) bool { return c.tables[section].remove(key) }

// Find returns the feature that has a key, or none.
func (c *Catalog[E]) Find(section Section, key string) E {
	var none E
	if e := c.tables[section].find(key); e != none {
		return e
	}
	return c.findInSources(section, key)
}

// FindBytes is Find without making a string for the catalog's own features.
func (c *Catalog[E]) FindBytes(section Section, key []byte) E {
	var none E
	if e := c.tables[section].findBytes(key); e != none || c.Sources() == nil {
		return e
	}
	return c.findInSources(section, string(key))
}

func (c *Catalog[E]) findInSources(section Section, key string) E {
	var none, oldest E
	for _, source := range c.Sources() {
		if e := source.Find(section, key); e != none && (oldest == none || e.Serial() < oldest.Serial()) {
			oldest = e
		}
	}
	return oldest
}

// List returns a section's features in order. The slice must not be changed.
func (c *Catalog[E]) List(section Section) []E {
	all := c.tables[section].list()
	for _, source := range c.Sources() {
		for _, e := range source.List(section) {
			// A source may have gained a name that was already taken here.
			if c.Find(section, e.Keys()[0]) == e {
				all = append(all, e)
			}
		}
	}
	return all
}
