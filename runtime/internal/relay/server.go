package relay

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Host is the started server that holds an upstream's features, and is mounted in
// the one that serves them. Its core.Protocol is one.
type Host interface {
	// StandFor ties the server to its upstream. Its one resource is no longer
	// listed: from then on it gets the reads of URIs that no feature has, and filters
	// judge it in place of the upstream as a whole.
	StandFor(Upstream)
	// Followed returns the URIs that clients follow now and the upstream may have.
	Followed() []string
	// Shadowed returns the names and URIs of the features that are not offered above,
	// because they are taken there or too long.
	Shadowed() []string
}

// An Upstream is another server, as the one that stands for it sees it.
type Upstream interface {
	// Extensions returns the settings of the extensions that it declares.
	Extensions() map[string]mcpjson.Raw
	// Follow makes sure that changes to the resources are announced.
	Follow(ctx context.Context, uris []string) error
	// Listed reports whether its features have ever been listed.
	Listed() bool
	// Serve answers a method that the server does not know, from any of the upstreams,
	// of which this is the first. Both results are nil if none has the method.
	Serve(ctx context.Context, all []Upstream, method string, params mcpjson.Raw) (*Result, error)
}

// RunKey is the key under which a handler's context holds its [Run].
type RunKey struct{}

// A Run is the request that a handler passes on.
type Run interface {
	// Caller describes who made it.
	Caller() Caller
	// Party is as in [Request]. It works after the request has ended.
	Party() string
	// Resume returns the last memo, and the object of answers that came since. Either
	// may be nil.
	Resume() (memo, answers mcpjson.Raw)
	// Remember keeps compact JSON for the handler's next run, which may be on another
	// replica.
	Remember(memo mcpjson.Raw)
	// Ask notes questions, each an object of method and params, in the caller's
	// revision. It returns mcp.ErrInputRequired, or why the caller cannot answer.
	Ask(questions map[string]mcpjson.Raw) error
	// OnAbandon calls f once the handler will not be run again.
	OnAbandon(f func()) (stop func() bool)
	// Verbatim has a result sent in place of the handler's. It reports false if a hook,
	// middleware or the program may read that, and so needs it decoded.
	Verbatim(*Result) bool
}

// A Caller is what an upstream may learn of a request's sender: no credentials and
// no headers.
type Caller struct {
	Revision wire.Revision
	// Capabilities are those that it can use, as a modern revision spells them.
	Capabilities mcpjson.Raw
	// Meta holds the members of _meta that are not about this hop. It may be nil.
	Meta     map[string]any
	LogLevel string // "" if it wants no logs
	Progress bool   // it wants to hear of progress
	Asks     bool   // it can answer some kind of question
	Masked   bool   // it is to see only the errors that were written for it
}
