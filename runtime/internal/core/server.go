// Package core is the request path that every transport enters: a transport
// fills in a Call, and takes the answer out of it.
package core

import (
	"bytes"
	"cmp"
	"errors"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/seal"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Server is a started mcp.Server as its transports see it: its limits, its
// shared state, and the protocol that answers requests.
type Server struct {
	Protocol

	MaxMessageBytes, MaxDepth, MaxCalls int
	DrainTimeout                        time.Duration
	ShutdownTimeout                     time.Duration // zero for the transport's default

	Store store.Store
	Hub   *hub.Hub
	Key   *seal.Key

	lastLogged atomic.Int64
}

// Parse reads the call's message from In.
func (s *Server) Parse(c *Call) {
	message := bytes.TrimPrefix(c.In, []byte(wire.BOM))
	c.Fault = c.Msg.Parse(&c.scanner, message, s.MaxDepth)
	if len(message) > s.MaxMessageBytes {
		c.Fault = s.TooLarge()
	}
}

// TooLarge returns the refusal of a message that is over the limit.
func (s *Server) TooLarge() *wire.Fault {
	return &wire.Fault{
		Code:    wire.CodeInvalidRequest,
		Message: "the message is larger than the limit of " + wire.Size(s.MaxMessageBytes) + " (Options.MaxMessageBytes)",
	}
}

// Process acts on a parsed message, between Flight.Begin and Flight.End. It
// leaves the answer, if there is one, in Out.
func (s *Server) Process(c *Call) {
	switch m := &c.Msg; {
	case c.Fault != nil:
		c.Refuse(c.Fault.Code, c.Fault.Message, nil)
	case m.IsRequest():
		s.Answer(c)
	case m.Batch:
		s.processBatch(c)
	case m.Method == wire.Cancelled:
		s.cancel(c)
	case m.Method == "" && c.Session != nil:
		_, c.Unavailable = s.Hub.Send(c.Ctx, replyAddress(wire.Text(m.ID), c.Origin), m.Data)
	}
	if c.Unavailable != nil {
		s.LogUnavailable(c.Unavailable)
	}
}

// LogUnavailable logs the cause of a backend's failure, at most once a second.
func (s *Server) LogUnavailable(err error) {
	if now := time.Now().Unix(); s.lastLogged.Swap(now) != now {
		s.Log("the backend failed: " + cmp.Or(errors.Unwrap(err), err).Error())
	}
}

func (s *Server) cancel(c *Call) {
	switch id := c.Msg.Param("requestId"); {
	case c.Session == nil:
	case c.Session.Stored():
		c.Unavailable = s.Hub.Announce(c.Ctx, hub.Event{Kind: hub.Cancelled, Session: c.Session.ID, Subject: string(id)})
	default:
		c.flight.Cancel(c.Session.ID, id)
	}
}

// processBatch serves a batch's messages in turn: one answer holds them all.
func (s *Server) processBatch(c *Call) {
	var messages []mcpjson.Raw
	for message := range c.Msg.Data.Elements() {
		if messages = append(messages, message); len(messages) > s.MaxCalls {
			break
		}
	}
	switch {
	case !c.SessionRevision().Has(wire.Batches):
		c.Refuse(wire.CodeInvalidRequest, "batches exist only in revision "+wire.Rev20250326.String(), nil)
		return
	case len(messages) == 0 || len(messages) > s.MaxCalls:
		c.Refuse(wire.CodeInvalidRequest, "a batch must hold 1 to "+strconv.Itoa(s.MaxCalls)+" messages (Options.MaxCalls)", nil)
		return
	}
	c.Out.Array("")
	for _, message := range messages {
		part := &Call{Origin: c.Origin, Peer: c.Peer, In: message}
		if s.Parse(part); part.Msg.Batch || part.Msg.Method == wire.Initialize || part.Msg.Stateless() {
			part.Fault = &wire.Fault{Code: wire.CodeInvalidRequest, Message: "a batch cannot hold a batch, initialize, or a request of another revision"}
		}
		c.flight.Begin(c.Ctx, part)
		s.Process(part)
		if c.flight.End(part); len(part.Out.B) > 0 {
			c.Out.Trusted("", part.Out.B)
		}
	}
	if c.Out.EndArray(); string(c.Out.B) == "[]" {
		c.Out.B = c.Out.B[:0]
	}
}
