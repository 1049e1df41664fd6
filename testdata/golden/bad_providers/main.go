//mcp:server include=./lib
package main

import (
	"context"
	"io"
	"os"

	"example.com/demo/bad_providers/left"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

type (
	A     struct{ n int }
	B     struct{ n int }
	C     struct{ n int }
	Bare  struct{ n int }
	Twice struct{ n int }
)

// Tool has no provider for its receiver.
//
//mcp:tool rate=often
func (*Bare) Tool() {}

//mcp:provide
func newA(*B) *A { return nil }

//mcp:provide
func newB(*C) *B { return nil }

//mcp:provide
func newC(*A) *C { return nil }

//mcp:provide
func first() *Twice { return nil }

//mcp:provide
func second() *Twice { return nil }

//mcp:provide
func openFile() (*os.File, func() error) { return nil, nil }

//mcp:provide
func migrate() error { return nil }

//mcp:provide
func server() *mcp.Server { return nil }

//mcp:provide
func newAny[T any]() *T { return nil }

//mcp:setup
func install(
	_ *A,
	_ Twice,
	_ io.Writer,
	_ *left.Out,
	_ string,
	_ *mcphttp.Options,
) {
}

//mcp:setup
func count() int { return 0 }

//mcp:ready
func noContext() error { return nil }

//mcp:ready
func noHTTP(context.Context) error { return nil }

//mcp:provide
var misplaced int
