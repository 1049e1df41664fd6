package mcpproxy

import (
	"context"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

const (
	// The wait before connecting again doubles from firstBackoff to longestBackoff. After
	// a connection that lasted for longestBackoff there is none.
	firstBackoff   = 100 * time.Millisecond
	longestBackoff = 10 * time.Second
	// patience is the longest back-off that calls wait through.
	patience = time.Second
	// checkInterval is the least time between two checks of a doubted connection.
	checkInterval = time.Second
	// After a burst of announced changes, one is taken up in each changeInterval. Some
	// servers announce another whenever they are listed.
	changeBurst    = 10
	changeInterval = time.Second
	// subscribeTimeout is how long an upstream has to agree to a subscription.
	subscribeTimeout = 10 * time.Second
)

// keep keeps the upstream connected and its lists fresh, until ctx ends. It starts
// with a link, or with the failure to make one.
func (p *Proxy) keep(ctx context.Context, connect Connector, l *link, failure error) {
	var backoff time.Duration
	for {
		if l != nil {
			began := time.Now()
			failure = p.watch(ctx, l)
			if time.Since(began) >= longestBackoff {
				backoff = 0
			}
			var down error
			if backoff > patience {
				down = p.unavailable()
			}
			if !p.whileKeeping(ctx, func() { p.setState(nil, down) }) {
				return
			}
			p.warn("the connection is lost, and will be made again: %w", failure)
		} else {
			backoff = max(backoff, firstBackoff)
		}
		if pause(ctx, backoff) != nil {
			return
		}
		backoff = min(max(2*backoff, firstBackoff), longestBackoff)

		var (
			all lists
			err error
		)
		l, all, err = p.open(ctx, connect)
		kept := p.whileKeeping(ctx, func() {
			if err == nil {
				p.use(l, all)
			} else {
				p.setState(nil, p.unavailable())
			}
		})
		switch {
		case !kept && l != nil:
			l.retire()
			_ = l.client.Close()
			return
		case !kept:
			return
		case err != nil && err.Error() != failure.Error():
			failure = err
			p.warn("cannot connect, and will keep trying: %w", err)
		}
	}
}

// whileKeeping makes a change, unless the keeper whose context is ctx has been stopped.
func (p *Proxy) whileKeeping(ctx context.Context, change func()) bool {
	p.editing.Lock()
	defer p.editing.Unlock()
	if ctx.Err() != nil {
		return false
	}
	change()
	return true
}

// watch follows a link's changes until it is lost or ctx ends, and says why.
func (p *Proxy) watch(ctx context.Context, l *link) error {
	ticker := time.NewTicker(p.opts.Refresh)
	defer ticker.Stop()
	var checked, due time.Time
	for {
		wanted, announced := allSections, false
		select {
		case kind := <-l.changed:
			wanted, announced = sectionsOf[kind], true
			due = time.Now().Add(max(time.Until(due), 0) + changeInterval)
			_ = pause(ctx, time.Until(due)-changeBurst*changeInterval)
		case <-ticker.C:
			p.sweepFollows(ctx)
		case <-l.doubted:
			_ = pause(ctx, checkInterval-time.Since(checked))
			checked = time.Now()
		case <-ctx.Done():
			return ctx.Err()
		}
		if !announced {
			l.listen(ctx)
		}
		fetched, err := p.fetch(ctx, l, wanted)
		l.silent.Store(timedOut(err))
		if timedOut(err) && ctx.Err() == nil {
			p.warn("%w", err) // it may only be busy with a call
			continue
		} else if err != nil {
			return err
		}
		p.whileKeeping(ctx, func() {
			if p.offer(fetched); announced {
				p.announce(wanted)
			}
		})
		if !announced {
			for _, uri := range p.refollow(ctx, l) {
				_ = p.child.ResourceChanged(ctx, uri) // it may have, while nobody listened
			}
		}
	}
}

// listen subscribes to the changes of lists, unless it has. The subscription's end is
// also the first sign of a lost connection. Without one, lists are only polled.
func (l *link) listen(ctx context.Context) {
	filter := mcpclient.Filter{
		Tools: l.offers("tools", "listChanged"), Prompts: l.offers("prompts", "listChanged"), Resources: l.offers("resources", "listChanged"),
	}
	if l.listening.Load() || l.revision.Modern() && !filter.Tools && !filter.Prompts && !filter.Resources {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, subscribeTimeout)
	defer cancel()
	subscription, err := l.client.Subscribe(ctx, filter)
	if err != nil {
		return
	}
	l.listening.Store(true)
	go l.read(l.lifetime, subscription, &l.listening, func(change mcpclient.Change) {
		select {
		case l.changed <- change.Kind:
		case <-l.lifetime.Done():
		}
	})
}

func pause(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
