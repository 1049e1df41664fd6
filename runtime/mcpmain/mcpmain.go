// Package mcpmain is for a program that mcp.Main or mcphttp.Main runs: its
// settings, its environment variables and its clean-ups. A generated main
// function uses it for //mcp:config and //mcp:provide.
//
// Call [UseEnv], [UseSlog] and [Define] before Main. Setup functions then open
// what the server needs, with [Context], and close it with [OnExit].
package mcpmain

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
)

// UseEnv makes Main read each built-in flag and each [Setting] from an environment
// variable too: --log-level from PREFIX_LOG_LEVEL. A flag on the command line
// wins, an empty variable counts as unset, and --help and --version have none.
//
// An empty prefix means the server's name. Letters are put in upper case, and
// whatever is not an ASCII letter or digit becomes an underscore.
func UseEnv(prefix string) { process.Env.Read, process.Env.Prefix = process.ReadEnv, prefix }

// Context returns the context for setup functions, and for the background work
// that they start. It ends when a signal interrupts the set-up. Otherwise it
// lasts while calls drain, and ends just before the clean-ups run.
func Context() context.Context { return process.Lifetime }

// OnExit adds a clean-up. Main runs them before it exits, the last added first:
// once calls and tasks have drained, and also when the start has failed or was
// interrupted. A second signal, or a call of [os.Exit], skips them. A nil
// function is ignored.
func OnExit(cleanup func()) {
	if cleanup != nil {
		process.OnExit(cleanup)
	}
}
