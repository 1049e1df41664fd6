package mcp

import (
	"context"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/direct"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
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

func (s Sender) origin() core.Origin {
	return core.Origin{Caller: (*core.Caller)(s.Caller), Header: s.Header, Remote: !s.Trusted}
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
	return c.conn.Handle(ctx, from.origin(), message)
}

// Resume takes the place of initialize and logging/setLevel, for a client before
// revision 2026-07-28 that sent them elsewhere: to another process, or to the
// server that this one is part of. Call it once, before [Conn.Handle]. No
// middleware sees it. From then on send gets the changes that from may hear of.
//
// Only the client's Name, Version, Protocol and Capabilities are read. As in
// initialize, an unknown Protocol means the newest that has a handshake. An empty
// or unknown level means [LogInfo].
func (c *Conn) Resume(from Sender, client Client, level LogLevel) {
	state := session.State{Revision: handshakeRevision([]byte(client.Protocol))}
	state.Capabilities, _ = mcpjson.AppendCompact(nil, client.Capabilities)
	if state.Capabilities.Kind() != mcpjson.Object {
		state.Capabilities = mcpjson.Raw("{}")
	}
	var info wire.Builder
	info.Object("")
	info.String("name", client.Name)
	info.String("version", client.Version)
	info.End()
	state.ClientInfo = info.B
	if level.rank() >= 0 {
		state.LogLevel = string(level)
	}
	c.conn.Resume(from.origin(), state)
}

// Close cancels the requests in flight, and refuses later ones. It does not wait
// for them. Tasks go on, as another connection may ask for them.
func (c *Conn) Close() { c.conn.Close() }
