package store

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

//mcp:config
type Config struct {
	DB struct {
		// Where the items are.
		URL  string `mcp:"secret" jsonschema:"default=db://built-in-default,pattern=^db:"`
		Pool uint8  `jsonschema:"default=4,minimum=1"`
	}
}

type Store struct {
	url  string
	next int
}

//mcp:provide
func Open(c Config) (*Store, func()) {
	fmt.Fprintln(os.Stderr, "open store")
	return &Store{url: c.DB.URL}, func() { fmt.Fprintln(os.Stderr, "close store") }
}

// Unneeded is never called.
//
//mcp:provide
func Unneeded(missing chan int) string { panic(missing) }

func (s *Store) Address() string { return s.url }

// Next counts calls, and so shows that there is one store.
//
//mcp:tool
func (s *Store) Next() int {
	s.next++
	return s.next
}

// Leak puts the secret in an error.
//
//mcp:tool
func (s *Store) Leak() error { return errors.New("cannot reach " + s.url) }

//mcp:ready
func (s *Store) Ping(context.Context) error {
	if s.next == 0 {
		return errors.New("cold")
	}
	return nil
}

//mcp:setup
func Title(s *mcp.Server) {
	fmt.Fprintln(os.Stderr, "set up store")
	s.Options.Title = "Store"
}
