// Hoard is a server whose tools keep their arguments in memory, for the tests of
// package e2e.
//
//mcp:server http
package main

//go:generate go tool mcpgen

import (
	"context"
	"runtime"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Row takes 160 bytes of memory, and three of JSON.
type Row struct {
	A, B, C, D, E, F, G, H, I, J string `json:",omitempty"`
}

// Load is what Keep is given.
type Load struct {
	Rows  []Row `json:"rows,omitempty"`
	Value any   `json:"value,omitempty"`
}

// Keep reports progress, then holds its arguments until it is cancelled.
//
//mcp:tool
func Keep(ctx context.Context, load Load) {
	mcp.Progress(ctx, 1, 0, "")
	<-ctx.Done()
	runtime.KeepAlive(load)
}

// Length returns the length of a text.
//
//mcp:tool
func Length(text string) int { return len(text) }

// Allocate takes memory, so that a test can show that its cap is real.
//
//mcp:tool
func Allocate(mebibytes int) int {
	var blocks [][]byte
	for range mebibytes {
		blocks = append(blocks, make([]byte, 1<<20))
	}
	return len(blocks)
}
