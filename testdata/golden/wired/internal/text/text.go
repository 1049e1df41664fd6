package text

import (
	"strings"

	"example.com/demo/wired/internal/store"
)

// Tools needs no provider.
type Tools struct{}

// Upper is in capitals.
//
//mcp:tool
func (*Tools) Upper(text string) string { return strings.ToUpper(text) }

type counter struct{ store *store.Store }

// NewCounter provides a value of a type that main cannot name, for a pointer receiver.
//
//mcp:provide
func NewCounter(s *store.Store) counter { return counter{s} }

// Count shares the store.
//
//mcp:tool
func (c *counter) Count() int { return c.store.Next() }
