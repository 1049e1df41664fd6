package mcpproxy

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A link is one connection to the upstream.
type link struct {
	client   *mcpclient.Client
	revision wire.Revision
	calls    int // in flight; guarded by Proxy.mu

	// lifetime ends when another takes its place, though calls may go on.
	lifetime context.Context
	retire   context.CancelFunc

	listening atomic.Bool // a subscription reports the changes of lists
	silent    atomic.Bool // the last request for its lists got no answer in time
	changed   chan mcpclient.ChangeKind
	doubted   chan struct{} // something has failed, so the connection may be lost
}

func (l *link) doubt() {
	select {
	case l.doubted <- struct{}{}:
	default:
	}
}

// offers reports whether the upstream declares a flag of a capability.
func (l *link) offers(capability, flag string) bool {
	return string(l.client.Server().Capabilities[capability].Get(flag)) == "true"
}

var errNoCaller = &mcp.Error{Code: mcp.CodeInvalidRequest, Message: "a gateway can pass a question on only during a call by a client that can answer it"}

// clientOptions declare all that some caller may support, since a session's
// capabilities are fixed before any caller is known. The functions get only the
// questions that are for no caller.
func (p *Proxy) clientOptions() *mcpclient.Options {
	return &mcpclient.Options{
		Name:   "mcpproxy",
		Ask:    func(context.Context, mcpclient.Form) (any, error) { return nil, errNoCaller },
		AskURL: func(context.Context, string, string) error { return errNoCaller },
		Sample: func(context.Context, mcp.SampleRequest) (*mcp.SampleResult, error) { return nil, errNoCaller },
		Roots: func(context.Context) ([]mcp.Root, error) {
			if p.opts.Roots == nil {
				return nil, errNoCaller
			}
			return p.opts.Roots, nil
		},
		// Servers list their views only for a client that declares this.
		Extensions: map[string]mcpjson.Raw{"io.modelcontextprotocol/ui": mcpjson.Raw(`{"mimeTypes":["text/html;profile=mcp-app"]}`)},
		Log:        func(mcpclient.LogEntry) {},
		LogLevel:   mcp.LogDebug, // each caller's own level is applied here
		Warn:       func(err error) { p.warn("%w", err) },
	}
}

// open makes a connection that is ready for use, and fetches its lists.
func (p *Proxy) open(ctx context.Context, connect Connector) (*link, lists, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.lifetime, cancel)()
	client, err := connect(ctx, p.clientOptions())
	if err != nil {
		return nil, lists{}, err
	} else if client == nil {
		return nil, lists{}, errors.New("the connector returned no client")
	}
	l := &link{
		client: client, revision: wire.ParseRevision(client.Server().Protocol),
		changed: make(chan mcpclient.ChangeKind), doubted: make(chan struct{}, 1),
	}
	l.lifetime, l.retire = context.WithCancel(p.lifetime)
	l.listen(ctx) // before listing, so that no change is missed
	all, err := p.fetch(ctx, l, allSections)
	if err != nil {
		l.retire()
		_ = client.Close()
		return nil, lists{}, err
	}
	p.refollow(ctx, l)
	return l, all, nil
}

// use makes a link the one that new calls take. The caller holds p.editing.
func (p *Proxy) use(l *link, all lists) {
	info := l.client.Server()
	p.info.Store(&info)
	if p.opts.Identify {
		p.host.(interface{ Identify(*mcp.Options) }).Identify(&mcp.Options{
			Name: info.Name, Version: info.Version, Title: info.Title,
			Description: info.Description, Icons: info.Icons, Instructions: info.Instructions,
		})
	}
	p.setState(l, nil)
	p.offer(all)
	p.announce(allSections)
	p.announceFollowed()
}

// setState enters UP given a link, DOWN given an error, and else RECONNECTING.
func (p *Proxy) setState(l *link, down error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	old := p.link
	p.link, p.down = l, down
	if l != nil {
		p.links[l] = true
	}
	if old != nil {
		if old.retire(); old.calls == 0 {
			p.closeLocked(old)
		}
	}
	if p.settled != nil {
		close(p.settled)
		p.settled = nil
	}
	if l == nil && down == nil {
		p.settled = make(chan struct{})
	}
}

func (p *Proxy) closeLocked(l *link) {
	if p.links[l] {
		delete(p.links, l)
		p.running.Go(func() { _ = l.client.Close() })
	}
}

// current returns the link in use, or nil.
func (p *Proxy) current() *link {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.link
}

// silent reports whether the upstream seems to hang. A request that may as well be
// another upstream's must not wait for it.
func (p *Proxy) silent() bool {
	l := p.current()
	return l != nil && l.silent.Load()
}

// acquire returns the link for a new call, which keeps it open until release.
func (p *Proxy) acquire(ctx context.Context) (*link, error) {
	for {
		p.mu.Lock()
		l, down, settled := p.link, p.down, p.settled
		if l != nil {
			l.calls++
		}
		p.mu.Unlock()
		if settled == nil {
			return l, down
		}
		select {
		case <-settled:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// retain is acquire for a link that the caller holds already.
func (p *Proxy) retain(l *link) {
	p.mu.Lock()
	defer p.mu.Unlock()
	l.calls++
}

func (p *Proxy) release(l *link) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if l.calls--; l.calls == 0 && l != p.link {
		p.closeLocked(l)
	}
}
