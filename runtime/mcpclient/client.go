package mcpclient

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Client is a connection to one server. It is safe for concurrent use. Every
// request is cancelled at the server when its context ends.
type Client struct {
	opts        Options
	transport   transport
	lines       *stream // the transport, if it is one message a line
	intercepted Sender  // the interceptors around afterInterceptors
	server      atomic.Pointer[ServerInfo]

	// lifetime ends with the connection, and its cause says why.
	lifetime context.Context
	end      context.CancelCauseFunc

	declared   atomic.Pointer[declaration]
	lastID     atomic.Int64
	callbacks  sync.Mutex // held around Options.Log and Options.Warn
	background sync.WaitGroup
	closeOnce  sync.Once
	warnings   warnings
	closeErr   error

	mu              sync.Mutex
	closing         bool
	pending         map[int64]*exchange
	serving         map[string]context.CancelFunc // the server's requests, by id
	servingBytes    int                           // what those hold together
	servingValues   int
	subscriptionSet map[*Subscription]bool
	departed        departures

	subscribing contextMutex   // guards subscribed
	subscribed  map[string]int // a handshake session's resource subscriptions
	toolHeaders toolHeaderCache
}

// ServerInfo is what a server says about itself. None of it is verified.
type ServerInfo struct {
	Name         string     `json:"name"`
	Version      string     `json:"version"`
	Title        string     `json:"title,omitempty"`
	Description  string     `json:"description,omitempty"`
	Icons        []mcp.Icon `json:"icons,omitempty"`
	Instructions string     `json:"instructions,omitempty"`
	// Protocol is the revision in use.
	Protocol string `json:"protocolVersion"`
	// Capabilities has a key for each that the server declares, such as "tools".
	Capabilities map[string]mcpjson.Raw `json:"capabilities"`
}

// A transport moves messages. It hands what arrives to Client.receive, and
// calls Client.end if the connection is lost for good.
type transport interface {
	// send delivers a message. Where a request has a stream of its own, send
	// reads that too, and returns when the answer has come or cannot come.
	send(ctx context.Context, m *outgoing) error
	close() error
}

func newClient(opts Options) *Client {
	c := &Client{
		opts:            opts,
		pending:         map[int64]*exchange{},
		serving:         map[string]context.CancelFunc{},
		subscriptionSet: map[*Subscription]bool{},
		subscribing:     newContextMutex(),
		subscribed:      map[string]int{},
		toolHeaders:     toolHeaderCache{tools: map[string]toolHeaders{}},
	}
	c.lifetime, c.end = context.WithCancelCause(context.Background())
	c.server.Store(&ServerInfo{})
	c.intercepted = chain(opts.Interceptors, c.afterInterceptors)
	return c
}

// Server returns what the server said about itself when the client connected,
// or last replaced its session. Do not modify its maps and slices.
func (c *Client) Server() ServerInfo { return *c.server.Load() }

// Close ends the connection; requests under way fail with [ErrClosed].
//
// For a child process, Close ends its input, then terminates and then kills it
// and its descendants, waiting [Options.CloseTimeout] between the steps. It
// returns an [*ExitError] if the process failed of its own accord.
func (c *Client) Close() error {
	c.closeOnce.Do(func() {
		c.mu.Lock()
		c.closing = true
		c.mu.Unlock()
		c.background.Wait()
		c.end(fmt.Errorf("the client is %w", ErrClosed))
		if c.transport != nil {
			c.closeErr = c.transport.close()
		}
		c.endWarningWindow()
	})
	return c.closeErr
}

// inBackground sends something that nobody waits for, such as a cancellation.
// Close lets it finish, since programs often close right after giving up on a
// call. The context of send has the values of ctx, which may have ended.
func (c *Client) inBackground(ctx context.Context, send func(ctx context.Context)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing {
		return
	}
	c.background.Go(func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.opts.CloseTimeout)
		defer cancel()
		defer context.AfterFunc(c.lifetime, cancel)()
		send(ctx)
	})
}

func (c *Client) revision() wire.Revision { return wire.ParseRevision(c.server.Load().Protocol) }

// offers reports whether the server declares a capability and, if flag is not
// empty, that flag within it.
func (c *Client) offers(capability, flag string) bool {
	raw, ok := c.server.Load().Capabilities[capability]
	if !ok || flag == "" {
		return ok && string(raw) != "null"
	}
	return string(raw.Get(flag)) == "true"
}
