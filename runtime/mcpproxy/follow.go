package mcpproxy

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// follows holds the resources that callers subscribe to. Each is followed upstream
// once, however many callers want it, until a sweep finds that none does.
type follows struct {
	mu      sync.Mutex
	byURI   map[string]*batch
	batches []*batch
}

// A batch is the URIs that one request added, and that share a subscription.
type batch struct {
	uris  []string
	asked bool // since the last sweep; guarded by follows.mu

	mu     sync.Mutex // held while subscribing
	link   *link      // the last that it subscribed on
	active *atomic.Bool
	stop   context.CancelFunc
	swept  bool
}

// follow subscribes to those of the URIs that are not followed yet.
func (p *Proxy) follow(ctx context.Context, uris []string) error {
	f := &p.follows
	f.mu.Lock()
	added, wanted := &batch{asked: true}, map[*batch]bool{}
	for _, uri := range slices.Compact(slices.Sorted(slices.Values(uris))) {
		if b := f.byURI[uri]; b != nil {
			b.asked, wanted[b] = true, true
		} else {
			added.uris, wanted[added] = append(added.uris, uri), true
		}
	}
	if len(f.byURI)+len(added.uris) > p.opts.MaxSubscriptions {
		f.mu.Unlock()
		message := fmt.Sprintf("%s is at its limit of %d subscriptions (MaxSubscriptions)", p.subject(), p.opts.MaxSubscriptions)
		return &mcp.Error{Code: mcp.CodeInternalError, Message: message}
	}
	if wanted[added] {
		if f.byURI == nil {
			f.byURI = map[string]*batch{}
		}
		for _, uri := range added.uris {
			f.byURI[uri] = added
		}
		f.batches = append(f.batches, added)
	}
	f.mu.Unlock()

	// If there is no link, the next one subscribes.
	if l := p.current(); l != nil {
		for b := range wanted {
			p.subscribe(ctx, l, b)
		}
	}
	return nil
}

// subscribe reports whether it made a new subscription. A refusal is no error, as a
// resource may come to exist: it is tried again with each refresh.
func (p *Proxy) subscribe(ctx context.Context, l *link, b *batch) (made bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.swept || b.link == l && b.active.Load() || !l.offers("resources", "subscribe") {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, subscribeTimeout)
	defer cancel()
	size := len(b.uris)
	if !l.revision.Modern() {
		size = 1 // or one that is refused would take the others with it
	}
	lifetime, stop := context.WithCancel(l.lifetime)
	active := new(atomic.Bool)
	for uris := range slices.Chunk(b.uris, size) {
		subscription, err := l.client.Subscribe(ctx, mcpclient.Filter{URIs: uris})
		if err != nil {
			continue
		}
		made = true
		active.Store(true)
		go l.read(lifetime, subscription, active, func(change mcpclient.Change) { p.resourceChanged(lifetime, uris, change.URI) })
	}
	if b.link == l {
		b.stop()
	}
	b.link, b.active, b.stop = l, active, stop
	return made
}

// read handles a subscription's changes until ctx ends. If it ends first, the link is
// in doubt.
func (l *link) read(ctx context.Context, s *mcpclient.Subscription, active *atomic.Bool, handle func(mcpclient.Change)) {
	defer s.Close()
	for {
		change, err := s.Next(ctx)
		if ctx.Err() != nil {
			return
		} else if err != nil {
			active.Store(false)
			l.doubt()
			return
		}
		handle(change)
	}
}

// resourceChanged announces a change, which may be to a part of what was subscribed to.
func (p *Proxy) resourceChanged(ctx context.Context, subscribed []string, uri string) {
	_ = p.child.ResourceChanged(ctx, uri) // a backend's failure still tells this replica's clients
	if slices.Contains(subscribed, uri) {
		return
	}
	for _, whole := range subscribed {
		if strings.HasPrefix(uri, whole) {
			_ = p.child.ResourceChanged(ctx, whole)
		}
	}
}

func (p *Proxy) batches() []*batch {
	p.follows.mu.Lock()
	defer p.follows.mu.Unlock()
	return slices.Clone(p.follows.batches)
}

// refollow makes the subscriptions that a link lacks, and returns their URIs.
func (p *Proxy) refollow(ctx context.Context, l *link) (uris []string) {
	for _, b := range p.batches() {
		if p.subscribe(ctx, l, b) {
			uris = append(uris, b.uris...)
		}
	}
	return uris
}

// announceFollowed tells callers to read again what a new connection may have changed.
func (p *Proxy) announceFollowed() {
	for _, b := range p.batches() {
		for _, uri := range b.uris {
			_ = p.child.ResourceChanged(p.lifetime, uri)
		}
	}
}

// sweepFollows ends the subscriptions that no caller has any more. It adds those that
// callers made through another replica.
func (p *Proxy) sweepFollows(ctx context.Context) {
	if uris := p.host.Followed(); len(uris) > 0 {
		if err := p.follow(ctx, uris); err != nil {
			p.warn("%w", err)
		}
	}
	var unwanted []*batch
	f := &p.follows
	f.mu.Lock()
	f.batches = slices.DeleteFunc(f.batches, func(b *batch) bool {
		if b.asked {
			b.asked = false
			return false
		}
		for _, uri := range b.uris {
			delete(f.byURI, uri)
		}
		unwanted = append(unwanted, b)
		return true
	})
	f.mu.Unlock()
	for _, b := range unwanted {
		b.mu.Lock()
		if b.swept = true; b.stop != nil {
			b.stop()
		}
		b.mu.Unlock()
	}
}
