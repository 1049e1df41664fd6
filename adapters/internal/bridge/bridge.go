// Package bridge is what the adapters share: it serves the requests of another
// SDK's server, the host, from an mcp.Server. It speaks JSON and knows no SDK.
//
// Each feature is registered with the host, so that the host's routing,
// middleware and change notifications treat it as its own. What depends on who
// asks is decided for each request: a call goes through the server's filters,
// and a page of a list is corrected by [Page].
//
// Each request and each subscription has an mcp.Conn of its own. Sessions are
// the host's alone, so one that ends leaves nothing behind here.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Host is another SDK's server.
type Host interface {
	// Keys returns the keys of all the host's features of a kind.
	Keys(kind *Kind) []string
	// Add registers or replaces a feature, given as it is listed. It may panic,
	// which is how both SDKs refuse one.
	Add(kind *Kind, listing mcpjson.Raw) error
	// Remove undoes Add, and reports whether the SDK could. Like Add, it tells
	// clients of the change.
	Remove(kind *Kind, key string) bool
}

// A Bridge joins one server to one host. It is safe for concurrent use.
type Bridge struct {
	server   *mcp.Server
	endpoint *mcp.Endpoint
	host     Host

	syncing sync.Mutex
	// held is replaced whole, so that requests read it without a lock.
	held atomic.Pointer[map[*Kind]features]
	// refused holds the features that were left out, so that each is reported once.
	refused map[*Kind]features
}

// New starts the server, and returns a bridge that holds no features yet. It
// fails if the server and the host have a feature in common.
func New(server *mcp.Server, host Host) (*Bridge, error) {
	endpoint, err := server.Start()
	if err != nil {
		return nil, err
	}
	b := &Bridge{server: server, endpoint: endpoint, host: host, refused: map[*Kind]features{}}
	b.held.Store(&map[*Kind]features{})
	for _, kind := range kinds {
		all, _ := describe(server, kind)
		for _, key := range b.clashes(kind, all) {
			err = errors.Join(err, kind.refusal(key, errClash))
		}
	}
	return b, err
}

// Open registers the server's features with the host, and keeps them current
// from then on. The error names those that the host refused.
func (b *Bridge) Open() (err error) {
	b.syncing.Lock()
	defer b.syncing.Unlock()
	// Listening first leaves no moment in which to miss a change.
	b.endpoint.Connect(context.Background(), func(_ context.Context, message []byte) error {
		b.follow(text(mcpjson.Raw(message).Get("method")))
		return nil
	}).Resume(mcp.Sender{}, mcp.Client{}, "")
	for _, kind := range kinds {
		_, refusals := b.sync(kind)
		err = errors.Join(err, refusals)
	}
	return err
}

// Report writes a fault that no client can be told of to the server's log.
func (b *Bridge) Report(err error) {
	if logger := b.server.Options.Logger; logger != nil {
		logger.ErrorContext(context.Background(), err.Error())
		return
	}
	log := b.server.Options.ErrorLog
	if log == nil {
		log = os.Stderr
	}
	fmt.Fprintln(log, "mcp:", err)
}
