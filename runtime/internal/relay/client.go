// Package relay is what package mcpproxy needs of a client and of a server
// beyond their public API.
package relay

import (
	"context"
	"errors"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// RequestKey is the key under which the context of mcpclient's Do holds a [Request].
type RequestKey struct{}

// A Request is one that a client sends for somebody else, the caller. In a modern
// revision it takes one round, whatever the type of its result.
type Request interface {
	// Declared returns the caller's capabilities, and the log level that it wants or
	// "". They take the place of the client's in a modern revision.
	Declared() (capabilities mcpjson.Raw, logLevel string)
	// Party is equal for requests whose callers may see each other's messages.
	Party() string
	// Log takes the parameters of a log message, and must not block or keep them.
	Log(params mcpjson.Raw)
	// Ask has the caller answer a request of a handshake-era server. It fails with
	// ErrEnded or ErrNotRelayed, or with what the server is to be told.
	Ask(ctx context.Context, method string, params mcpjson.Raw) (result mcpjson.Raw, err error)
	// Asking reports whether an Ask is under way.
	Asking() bool
	// Answered takes each result that comes for it, on the goroutine that made it.
	Answered(result mcpjson.Raw, outline Outline)
}

var (
	// ErrEnded means that the request succeeded without the answer, so the question
	// belongs to another.
	ErrEnded = errors.New("the request has ended")
	// ErrNotRelayed leaves a question to the client's own options.
	ErrNotRelayed = errors.New("the question is not for the caller")
)
