package mcp

import (
	"fmt"
	"runtime/debug"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// errPanic is all that a client learns of a panic.
var errPanic = internalError("internal error")

// A panicError is a panic as hooks see it.
type panicError struct{ value string }

func (e *panicError) Error() string { return "panic: " + e.value }
func (e *panicError) Unwrap() error { return errPanic }

// protect calls f. If f panics or calls runtime.Goexit, it logs that and sets
// *err. Nothing stops a Goexit, so then only deferred functions see the error.
func (r *run) protect(err *error, f func()) {
	returned := false
	defer func() {
		if returned {
			return
		}
		crash := &panicError{"runtime.Goexit was called"}
		if value := recover(); value != nil {
			crash.value = fmt.Sprint(value)
		}
		r.server.Log("panic in " + wire.Quote(r.req.Method) + " " + wire.Quote(r.req.Name) + ": " + oneLine(process.Redact(crash.value)) + "\n" + string(debug.Stack()))
		*err = crash
	}()
	f()
	returned = true
}
