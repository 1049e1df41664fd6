// Package core is the request path that every transport enters: a transport
// fills in a Call, and takes the answer out of it.
package core

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/seal"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A Server is a started mcp.Server as its transports see it: its limits, its
// shared state, and the protocol that answers requests.
type Server struct {
	Protocol

	MaxMessageBytes, MaxDepth, MaxCalls int
	DrainTimeout                        time.Duration
	ShutdownTimeout                     time.Duration // zero for the transport's default
	StateTTL                            time.Duration
	MaxIDBytes, MaxUnsentBytes          int // zero for the default

	Store store.Store
	Hub   *hub.Hub
	Key   *seal.Key

	Logger process.Logger // nil unless the options have one
	// CounterRetryAt is set while the Store fails to count rate limits.
	CounterRetryAt atomic.Pointer[time.Time]

	lastLogged atomic.Int64
}

// Parse reads the call's message from In.
func (s *Server) Parse(c *Call) {
	message := bytes.TrimPrefix(c.In, []byte(wire.BOM))
	c.Fault = c.Msg.Parse(&c.scanner, message, s.MaxDepth)
	if len(message) > s.MaxMessageBytes {
		c.Fault = s.TooLarge()
	}
	// Both are kept while the call runs, and repeated in what is sent about it.
	if limit := s.idLimit(); len(c.Msg.ID) > limit {
		c.Msg.ID, c.Fault = nil, cmp.Or(c.Fault, longID(`"id"`, limit))
	} else if len(c.Msg.ProgressToken) > limit {
		c.Fault = cmp.Or(c.Fault, longID(`"progressToken"`, limit))
	}
}

func (s *Server) idLimit() int { return cmp.Or(s.MaxIDBytes, 4<<10) }

func longID(name string, limit int) *wire.Fault {
	return &wire.Fault{
		Code:    wire.CodeInvalidRequest,
		Message: "invalid request: " + name + " is longer than the limit of " + wire.Size(limit) + " (Options.MaxIDBytes)",
	}
}

// UnsentLimit returns how many bytes of answers may be held for one batch or
// one connection.
func (s *Server) UnsentLimit() int { return cmp.Or(s.MaxUnsentBytes, 64<<20) }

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
		if c.Overloaded != nil {
			// The handler took the refusal for a fault in the arguments.
			c.Refuse(wire.CodeInternalError, c.Overloaded.Error(), nil)
		}
	case m.Batch:
		s.processBatch(c)
	case m.Method == wire.Cancelled:
		s.cancel(c)
	case m.Method == "" && c.Session != nil:
		s.passOnResponse(c)
	}
	if c.Meter != nil && len(c.Out.B) > smallBuffer {
		c.Meter.Charge(len(c.Out.B))
	}
	// An operation that was cut short by the call's own end says nothing about
	// the backend.
	if c.Unavailable != nil && c.Ctx.Err() == nil {
		s.LogUnavailable(c.Unavailable)
	}
}

// LogUnavailable logs the cause of a backend's failure, at most once a second.
func (s *Server) LogUnavailable(err error) {
	if errors.Is(err, context.Canceled) {
		return // the request was given up, which is no fault of the backend's
	}
	if now := time.Now().Unix(); s.lastLogged.Swap(now) != now {
		s.Log("the backend failed: " + cmp.Or(errors.Unwrap(err), err).Error())
	}
}

// cancel acts on a notifications/cancelled. The call may be on another replica.
func (s *Server) cancel(c *Call) {
	switch id := c.Msg.Param("requestId"); {
	case c.Session == nil || id == nil || len(id) > s.idLimit():
	case c.Session.Stored():
		c.Unavailable = c.Session.Cancel(c.Ctx, s.Hub, string(id))
	default:
		c.flight.Cancel(c.Session.ID, id)
	}
}
