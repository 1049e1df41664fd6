// A provider is all that a receiver with state needs, on stdio too.
//
//mcp:server name=provided version=1 env=TALLY
package main

import "log/slog"

// These take the names that the generated main would like.
var s, ctx, err, counter, serverOptions int

type Counter struct{ n int }

//mcp:provide
func newCounter(start int) (*Counter, error) { return &Counter{start}, nil }

//mcp:provide
func start() int { return 41 }

// Next returns the next number.
//
//mcp:tool
func (c *Counter) Next() int {
	c.n++
	slog.Debug("counted")
	return c.n
}
