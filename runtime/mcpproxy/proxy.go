package mcpproxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// Options configure a [Proxy]. The zero value of each field is its default, and a
// nil *Options means all the defaults.
type Options struct {
	// Roots, if not nil, is the answer whenever the upstream asks for roots. Default:
	// the caller is asked.
	Roots []mcp.Root
	// Identify makes the server give the upstream's name, version, title, description,
	// icons and instructions as its own, anew with each connection. Set it for at most
	// one of a server's proxies. Default: the server's options give them.
	Identify bool
	// Refresh is how often the lists are fetched again, for an upstream that does not
	// announce every change. Default: 1 min.
	Refresh time.Duration
	// MaxWaiting limits the calls that are held open upstream while their callers answer
	// a question or follow a task. Default: 10,000.
	MaxWaiting int
	// MaxSubscriptions limits the resources that are followed upstream. Default: 10,000.
	MaxSubscriptions int
	// Warn is told of a lost connection, of failures to reconnect, and of features that
	// cannot be offered. It may be called concurrently, and must not call the proxy.
	// Default: package log.
	Warn func(error)
}

// A Connector connects to an upstream, each time that is needed. opts declares what
// the proxy can pass on. The connector may set its other fields, such as Header, and
// replace Log to get the log messages that are for no caller.
type Connector func(ctx context.Context, opts *mcpclient.Options) (*mcpclient.Client, error)

// Start returns a connector that runs a command with [mcpclient.Start].
func Start(cmd mcpclient.Command) Connector {
	return func(ctx context.Context, opts *mcpclient.Options) (*mcpclient.Client, error) {
		return mcpclient.Start(ctx, cmd, opts)
	}
}

// Dial returns a connector that reaches a URL with [mcpclient.Dial].
func Dial(serverURL string) Connector {
	return func(ctx context.Context, opts *mcpclient.Options) (*mcpclient.Client, error) {
		return mcpclient.Dial(ctx, serverURL, opts)
	}
}

// A Proxy keeps one upstream's features on offer in a server. Its methods are safe
// for concurrent use.
type Proxy struct {
	opts   Options
	prefix string
	id     string      // tells it from the other proxies of its server
	child  *mcp.Server // holds the features, and is mounted
	host   relay.Host
	info   atomic.Pointer[mcpclient.ServerInfo]

	lifetime context.Context
	end      context.CancelFunc
	running  sync.WaitGroup // keepers, and the closing of connections

	// editing orders the changes of connection and of lists. It is taken before mu.
	editing     sync.Mutex
	stopKeeping context.CancelFunc
	offered     offered

	mu      sync.Mutex
	link    *link         // nil unless UP
	down    error         // what calls fail with; nil unless DOWN
	settled chan struct{} // closed when RECONNECTING ends; nil in other states
	links   map[*link]bool
	held    map[string]*held

	follows follows
}

// unnamed numbers the proxies that have no prefix.
var unnamed atomic.Int64

// New mounts a proxy in a server, before or while serving. It offers nothing until
// [Proxy.Connect]. As with [mcp.Server.Mount], tools and prompts are named prefix_name,
// or keep their names if prefix is empty, and resources keep their URIs. The features
// are in the toolset that is named prefix.
//
// New fails if the prefix is illegal or another proxy's, or an option is negative.
func New(s *mcp.Server, prefix string, opts *Options) (*Proxy, error) {
	p := &Proxy{
		opts: *cmp.Or(opts, &Options{}), prefix: prefix, id: prefix, child: mcp.NewServer(mcp.Options{}),
		stopKeeping: func() {}, links: map[*link]bool{}, held: map[string]*held{},
	}
	if p.opts.Refresh < 0 || min(p.opts.MaxWaiting, p.opts.MaxSubscriptions) < 0 {
		return nil, errors.New("a limit or duration in mcpproxy.Options is negative")
	}
	p.opts.Refresh = cmp.Or(p.opts.Refresh, time.Minute)
	p.opts.MaxWaiting, p.opts.MaxSubscriptions = cmp.Or(p.opts.MaxWaiting, 10_000), cmp.Or(p.opts.MaxSubscriptions, 10_000)
	if prefix == "" {
		p.id = "~" + strconv.FormatInt(unnamed.Add(1), 10)
	}
	p.down = p.unavailable()
	p.info.Store(new(mcpclient.ServerInfo))

	endpoint, err := p.child.Start()
	if err != nil {
		return nil, err
	}
	if err := p.child.AddResource(mcp.Resource{URI: "upstream:" + p.id, Toolset: prefix}, p.readUnlisted); err != nil {
		return nil, fmt.Errorf("cannot mount %q: %w", prefix, err)
	}
	p.host = (*core.Endpoint)(endpoint).Server().Protocol.(relay.Host)
	p.host.StandFor(upstream{p})
	p.lifetime, p.end = context.WithCancel(context.Background())
	if err := s.Mount(prefix, p.child); err != nil {
		p.end()
		return nil, err
	}
	return p, nil
}

var errClosed = fmt.Errorf("the proxy is %w", mcpclient.ErrClosed)

// Connect connects to an upstream and offers its features. From then on, connect is
// also how a lost connection is made again. ctx governs only this attempt.
//
// Calling it again swaps the upstream: calls in flight finish on the old connection,
// sessions and subscriptions go on, and clients hear that the lists have changed.
//
// If it fails, a connection that works stays in use. If there is none, the proxy
// keeps trying connect in the background.
func (p *Proxy) Connect(ctx context.Context, connect Connector) error {
	l, lists, err := p.open(ctx, connect)

	p.editing.Lock()
	defer p.editing.Unlock()
	if p.lifetime.Err() != nil {
		if l != nil {
			_ = l.client.Close()
		}
		return errClosed
	}
	if err != nil && p.current() != nil {
		return err
	}
	p.stopKeeping()
	keeping, stop := context.WithCancel(p.lifetime)
	p.stopKeeping = stop
	if err == nil {
		p.use(l, lists)
	} else {
		p.setState(nil, p.unavailable())
	}
	p.running.Go(func() { p.keep(keeping, connect, l, err) })
	return err
}

// Suspend gives up the connection, once its calls have finished, and makes no other
// until [Proxy.Connect]. The lists stay, and each new call fails with reason, which
// clients see even under [mcp.Options.MaskErrors]. A nil reason gives a plain one.
func (p *Proxy) Suspend(reason error) {
	p.editing.Lock()
	defer p.editing.Unlock()
	if p.lifetime.Err() == nil {
		p.stopKeeping()
		p.setState(nil, cmp.Or(mcp.Public(reason), p.unavailable()))
	}
}

// Hold gives up the connection, once its calls have finished, and has new calls wait
// for [Proxy.Connect] or [Proxy.Suspend]. If no call is in flight, it returns when the
// connection has closed, so that the next upstream finds this one's locks and ports free.
func (p *Proxy) Hold() {
	p.editing.Lock()
	old := p.current()
	if p.lifetime.Err() == nil {
		p.stopKeeping()
		p.setState(nil, nil)
	}
	p.editing.Unlock()

	p.mu.Lock()
	closing := old != nil && !p.links[old]
	p.mu.Unlock()
	if closing {
		_ = old.client.Close() // which waits for the closing that has begun
	}
}

// Server returns what the upstream said about itself when it was last connected, or
// the zero value. Do not modify its maps and slices.
func (p *Proxy) Server() mcpclient.ServerInfo { return *p.info.Load() }

// Close withdraws the features and closes every connection, as [mcpclient.Client.Close]
// does. Calls in flight fail. It returns the error of closing the connection in use.
func (p *Proxy) Close() (err error) {
	p.editing.Lock()
	if p.lifetime.Err() != nil {
		p.editing.Unlock()
		return nil
	}
	p.end()
	current := p.current()
	p.setState(nil, p.unavailable())
	p.offer(lists{sections: allSections})
	p.info.Store(new(mcpclient.ServerInfo))
	p.editing.Unlock()

	p.mu.Lock()
	for _, l := range slices.Collect(maps.Keys(p.links)) {
		p.closeLocked(l)
	}
	p.mu.Unlock()
	p.running.Wait()
	if current != nil {
		return current.client.Close() // which repeats its error
	}
	return nil
}

// subject names the upstream in a message.
func (p *Proxy) subject() string {
	if p.prefix == "" {
		return "the upstream server"
	}
	return "the server " + strconv.Quote(p.prefix)
}

// unavailable is all that callers learn of a failure to connect. The cause may hold an
// address, or the upstream's standard error.
func (p *Proxy) unavailable() error {
	return mcp.Public(errors.New(p.subject() + " is not available; try again later"))
}

func (p *Proxy) warn(format string, args ...any) {
	err := fmt.Errorf("%s: %w", p.subject(), fmt.Errorf(format, args...))
	if p.opts.Warn != nil {
		p.opts.Warn(err)
	} else {
		log.Print(err)
	}
}
