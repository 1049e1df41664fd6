// Package direct serves a connection whose transport hands over each message in
// a function call, and waits for its answer. It is what mcp.Conn is made of.
package direct

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// Send passes a message to the client. ctx is that of the request that the
// message belongs to, or else the connection's.
type Send = func(ctx context.Context, message []byte) error

// A Conn is one client's connection. It is safe for concurrent use.
type Conn struct {
	server  *core.Server
	send    Send // nil if only answers can be sent
	session *session.Session
	flight  core.Flight
	watch   sync.Once

	// Requests that wait on the client are counted apart from those that run, so
	// that they cannot keep others from running.
	running chan struct{}
	waiting atomic.Int64

	open  context.Context
	close context.CancelFunc
}

// New returns a connection that lasts until ctx ends or it is closed.
func New(ctx context.Context, server *core.Server, send Send) *Conn {
	c := &Conn{server: server, send: send, session: session.New(), running: make(chan struct{}, server.MaxCalls)}
	c.open, c.close = context.WithCancel(ctx)
	context.AfterFunc(c.open, c.flight.Stop)
	return c
}

// Close cancels the calls in flight, and ends the change notifications.
func (c *Conn) Close() { c.close() }

// Resume gives the session the state that a handshake elsewhere has settled.
func (c *Conn) Resume(from core.Origin, state session.State) {
	from.Session = c.session
	_ = c.session.Update(c.open, func(s *session.State) error { // only a stored session can fail
		*s = state
		return nil
	})
	if c.send != nil {
		c.watch.Do(func() { c.sendChanges(from) })
	}
}

// An exchange is one message and its answer. It is its call's Peer.
type exchange struct {
	core.Call
	conn *Conn
	ctx  context.Context
}

// Handle serves a message, and returns its answer if it has one.
func (c *Conn) Handle(ctx context.Context, from core.Origin, message []byte) []byte {
	from.Session = c.session
	x := &exchange{Call: core.Call{Origin: from, In: message}, conn: c, ctx: ctx}
	if c.send != nil {
		x.Peer = x
	}
	c.server.Parse(&x.Call)
	c.flight.Begin(ctx, &x.Call)
	x.process()
	c.flight.End(&x.Call)
	if x.Msg.Method == wire.Initialize && x.SessionRevision() != 0 && c.send != nil {
		c.watch.Do(func() { c.sendChanges(from) })
	}
	if len(x.Out.B) == 0 {
		return nil
	}
	return x.Out.B
}

func (x *exchange) process() {
	// Cancellations and the client's answers need no turn: they are what frees one.
	if x.Fault == nil && (x.Msg.IsRequest() || x.Msg.Batch) {
		if err := x.awaitTurn(); err != nil {
			x.Refuse(wire.CodeInternalError, err.Error(), nil)
			return
		}
		defer func() { <-x.conn.running }()
	}
	core.Isolate(func() { x.conn.server.Process(&x.Call) })
}

func (x *exchange) awaitTurn() error {
	if x.conn.open.Err() != nil {
		return errors.New("the connection is closed")
	}
	select {
	case x.conn.running <- struct{}{}:
		return nil
	case <-x.Ctx.Done():
		return context.Cause(x.Ctx)
	}
}

func (c *Conn) sendChanges(to core.Origin) {
	relay, _ := c.server.Watch(c.open, to, "") // only a stored session can fail
	go relay(func(message []byte) error { return c.send(c.open, message) })
}

// Send implements core.Peer.
func (x *exchange) Send(message []byte) error { return x.conn.send(x.ctx, message) }

// Wait implements core.Peer.
func (x *exchange) Wait() (<-chan struct{}, error) {
	c := x.conn
	if c.waiting.Add(1) > int64(c.server.MaxCalls) {
		c.waiting.Add(-1)
		return nil, errors.New("too many requests are waiting on this client: the limit is " + strconv.Itoa(c.server.MaxCalls) + " (Options.MaxCalls)")
	}
	<-c.running
	return c.open.Done(), nil
}

// Resume implements core.Peer.
func (x *exchange) Resume() {
	x.conn.running <- struct{}{}
	x.conn.waiting.Add(-1)
}
