package mcp

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/direct"
)

// A Conn is one client's connection over a transport of your own, at the level
// of JSON-RPC messages. It serves every revision, with progress, logs, asks,
// cancellation and change notifications. It is safe for concurrent use.
type Conn struct{ conn *direct.Conn }

// A Sender is what a transport knows about who sent a message. None of it may
// be changed once it has been passed to [Conn.Handle].
type Sender struct {
	// Caller is what [CallerFrom] returns, and whose scopes count. It may be nil.
	Caller *Caller
	// Header is what [Header] reads.
	Header map[string][]string
	// Trusted waives scopes, as on standard input and output. Without it, a
	// feature's scopes must all be the Caller's.
	Trusted bool
}

// Connect opens a connection that lasts until ctx ends or it is closed.
//
// send delivers what the server says besides answers: notifications, and its
// requests to clients of revisions before 2026-07-28. Its context is the one that
// [Conn.Handle] got for the request that the message belongs to, or else one made
// from ctx. It may be called from several goroutines at once, and may keep the
// message. With a nil send, notifications are dropped and such requests fail.
func (e *Endpoint) Connect(ctx context.Context, send func(ctx context.Context, message []byte) error) *Conn {
	return &Conn{direct.New(ctx, e.server(), send)}
}

// Handle serves one message from the client, and returns its answer. That is nil
// for a notification, a response, or a request that the client has cancelled.
// Handlers get ctx's values, and are cancelled with it.
//
// Handle returns when the request is done, which may take a later message, such
// as the client's answer to an ask. So call it on a new goroutine for each message.
// Requests beyond [Options].MaxCalls wait their turn.
func (c *Conn) Handle(ctx context.Context, from Sender, message []byte) []byte {
	return c.conn.Handle(ctx, core.Origin{Caller: (*core.Caller)(from.Caller), Header: from.Header, Remote: !from.Trusted}, message)
}

// Close cancels the requests in flight, and refuses later ones. It does not wait
// for them. Tasks go on, as another connection may ask for them.
func (c *Conn) Close() { c.conn.Close() }
