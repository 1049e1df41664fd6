package core

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Wait is the peer's Wait, for a call that may have no peer.
func (c *Call) Wait() (<-chan struct{}, error) {
	if c.Peer == nil {
		return nil, errors.New("this transport cannot stream")
	}
	return c.Peer.Wait()
}

// replyAddress is where the response to a server's request is sent. It holds
// the session, so that no other client can answer.
func replyAddress(id string, from Origin) string { return id + "/" + from.Session.ID }

// Ask sends questions, each an object of method and params, to a handshake-era
// client as requests, and waits for all the answers. An error response becomes
// an object with an "error" member.
func (s *Server) Ask(ctx context.Context, c *Call, questions map[string]mcpjson.Raw, patience time.Duration) (map[string]mcpjson.Raw, error) {
	gone, err := c.Wait()
	if err != nil {
		return nil, err
	}
	defer c.Peer.Resume()

	type response struct {
		key     string
		message mcpjson.Raw
	}
	responses := make(chan response, len(questions))
	unanswered := map[string]string{} // the id of each key
	defer withdraw(c, unanswered)
	for _, key := range slices.Sorted(maps.Keys(questions)) {
		id := s.Hub.NewAddress()
		var answered atomic.Bool
		defer s.Hub.Open(replyAddress(id, c.Origin), func(message []byte) bool {
			if !answered.Swap(true) {
				responses <- response{key, message}
			}
			return true
		})()
		var b wire.Builder
		b.Envelope(mcpjson.AppendString(nil, id))
		b.Trusted("", questions[key][1:]) // its members and closing brace
		if err := c.Peer.Send(b.B); err != nil {
			return nil, err
		}
		unanswered[key] = id
	}

	answers := map[string]mcpjson.Raw{}
	for expired := time.After(patience); len(unanswered) > 0; {
		select {
		case r := <-responses:
			delete(unanswered, r.key)
			if answers[r.key] = r.message.Get("result"); answers[r.key] == nil {
				answers[r.key] = r.message
			}
		case <-expired:
			return nil, errors.New("the client did not answer within " + patience.String() + " (Options.StateTTL)")
		case <-gone:
			return nil, errors.New("the connection closed before the client answered")
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return answers, nil
}

// withdraw lets the client close the dialogs that nobody waits for any more.
func withdraw(c *Call, ids map[string]string) {
	for _, id := range ids {
		message, _ := wire.Notification(wire.Cancelled, func(b *wire.Builder) { b.String("requestId", id) })
		_ = c.Peer.Send(message) // the client may be gone
	}
}

// passOnResponse sends a client's response to the replica that asked.
func (s *Server) passOnResponse(c *Call) {
	address := replyAddress(wire.Text(c.Msg.ID), c.Origin)
	if c.waitedInVain {
		_, c.Unavailable = s.Hub.SendNow(c.Ctx, address, c.Msg.Data)
	} else {
		_, c.Unavailable = s.Hub.Send(c.Ctx, address, c.Msg.Data)
	}
}
