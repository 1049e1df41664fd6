// A server whose main is generated from providers in several packages.
//
//mcp:server name=wired-shop version=1 http include=./internal/...
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"example.com/demo/wired/internal/store"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

type Mode string

const (
	Fast Mode = "fast"
	Safe Mode = "safe"
)

//mcp:config
type Config struct {
	// How many items
	// are on a page.
	PageSize int            `jsonschema:"default=50,maximum=500"`
	Mode     Mode           `jsonschema:"default=safe"`
	Wait     time.Duration  `json:"max_wait" jsonschema:"default=5s"`
	Regions  []string       `jsonschema:"default=eu,default=us,uniqueItems"`
	Limits   map[string]int `json:",omitempty"`
	Retries  *int
	Verbose  bool
	// FailAt names the step that is to fail.
	FailAt string `json:",omitempty"`
}

// Show returns the configuration.
//
//mcp:tool rate=2/h
func (c Config) Show() Config { return c }

// A Cache is in front of the store.
type Cache struct{ store *store.Store }

//mcp:provide
func newCache(ctx context.Context, s *store.Store, c *Config, _ ...time.Duration) (*Cache, context.CancelFunc, error) {
	fmt.Fprintln(os.Stderr, "open cache")
	closeCache := func() { fmt.Fprintln(os.Stderr, "close cache") }
	if c.FailAt == "cache" {
		return nil, closeCache, errors.New("no cache for " + s.Address())
	}
	return &Cache{s}, closeCache, ctx.Err()
}

// Cached has a value receiver, though its provider returns a pointer.
//
//mcp:tool
func (c Cache) Cached() int { return c.store.Next() }

//mcp:setup
func (c Config) finish(s *mcp.Server, opts *mcphttp.Options) error {
	fmt.Fprintln(os.Stderr, "set up main")
	s.Options.Title += ", then main"
	opts.Handle("GET /hello", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTeapot) }))
	if c.FailAt == "setup" {
		return errors.New("told to fail")
	}
	return nil
}

//mcp:ready
func alwaysReady(context.Context) error { return nil }
