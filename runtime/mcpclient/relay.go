package mcpclient

import (
	"context"
	"errors"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A server's log messages and handshake-era asks do not name the request that they
// are about. This file finds the request, where package mcpproxy made it for a caller.

var errSeveralCallers = &askError{mcp.CodeInvalidRequest, "several callers have requests under way or just cancelled, and the gateway cannot tell whom this one is for"}

// lingering is how long a cancelled request still counts as under way. A server may go
// on with it, and never says when it has stopped.
const lingering = time.Minute

// departures holds the last two parties that cancelled a request, the latest first.
// That is enough to tell whether any but a given one has.
type departures [2]struct {
	party string
	until time.Time
}

func (d *departures) add(party string) {
	if d[0].party != party {
		d[1] = d[0]
	}
	d[0].party, d[0].until = party, time.Now().Add(lingering)
}

func (d *departures) anyBut(party string) bool {
	other := d[0]
	if other.party == party {
		other = d[1]
	}
	return time.Now().Before(other.until)
}

// depart notes that a request is about to be cancelled.
func (c *Client) depart(r *request) {
	if r.relayed == nil {
		return
	}
	if _, level := r.relayed.Declared(); c.revision().Modern() && (level == "" || r.isPoll) {
		return // it can cause no log message, and such a server sends no requests
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.departed.add(r.relayed.Party())
}

// relayedFor returns the relayed request that a message is about, or nil. Unless the
// message came in the response to one, that is a guess among the requests under way,
// which is made only if they are all one party's.
func (c *Client) relayedFor(via *exchange, ended map[relay.Request]bool) (relay.Request, error) {
	if via != nil {
		if ended[via.relayed] {
			return nil, nil
		}
		return via.relayed, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	var best *exchange
	for _, x := range c.pending {
		switch {
		case x.relayed == nil || ended[x.relayed]:
		case best == nil:
			best = x
		case x.relayed.Party() != best.relayed.Party():
			return nil, errSeveralCallers
		case x.relayed.Asking() != best.relayed.Asking():
			if best.relayed.Asking() {
				best = x
			}
		case x.id > best.id:
			best = x
		}
	}
	if best == nil {
		return nil, nil
	} else if c.departed.anyBut(best.relayed.Party()) {
		return nil, errSeveralCallers
	}
	return best.relayed, nil
}

// answerVia answers a server's request, which came in the response to via if that
// is not nil.
func (c *Client) answerVia(ctx context.Context, a ask, via *exchange) (any, error) {
	var last relay.Request
	ended := map[relay.Request]bool{}
	for a.Method != wire.Ping {
		relayed, err := c.relayedFor(via, ended)
		if err != nil {
			return nil, err
		} else if relayed == nil || last != nil && relayed.Party() != last.Party() {
			break
		}
		result, err := relayed.Ask(ctx, a.Method, a.Params)
		if errors.Is(err, relay.ErrNotRelayed) {
			break
		} else if !errors.Is(err, relay.ErrEnded) {
			return result, err
		}
		last, ended[relayed] = relayed, true
	}
	return c.answer(ctx, a)
}

// forCaller marks a request as relayed, if ctx says that it is.
func (r *request) forCaller(ctx context.Context) {
	if r.relayed, _ = ctx.Value(relay.RequestKey{}).(relay.Request); r.relayed != nil {
		r.isPoll = r.method == wire.GetTask || r.method == wire.UpdateTask
	}
}
