package core

import (
	"bytes"
	"strconv"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// processBatch serves a batch's messages in turn: one answer holds them all.
// Once that answer has reached its limit, the remaining requests are refused
// without being run, so no result is lost.
func (s *Server) processBatch(c *Call) {
	if !c.SessionRevision().Has(wire.Batches) {
		c.Refuse(wire.CodeInvalidRequest, "batches exist only in revision "+wire.Rev20250326.String(), nil)
		return
	}
	var messages []mcpjson.Raw
	for message := range c.Msg.Data.Elements() {
		if messages = append(messages, message); len(messages) > s.MaxCalls {
			break
		}
	}
	if len(messages) == 0 || len(messages) > s.MaxCalls {
		c.Refuse(wire.CodeInvalidRequest, "a batch must hold 1 to "+strconv.Itoa(s.MaxCalls)+" messages (Options.MaxCalls)", nil)
		return
	}

	var answers [][]byte
	size := 0
	for _, message := range messages {
		if answer := s.processPart(c, message, size >= s.UnsentLimit()); len(answer) > 0 {
			answers, size = append(answers, answer), size+len(answer)+len(",")
		}
	}
	if len(answers) == 0 {
		return
	}
	if size += len("[]\n"); cap(c.Out.B) < size {
		c.Out.B = make([]byte, 0, size)
	}
	c.Out.Array("")
	for _, answer := range answers {
		c.Out.Trusted("", answer)
	}
	c.Out.EndArray()
}

// processPart returns the answer to one of a batch's messages.
func (s *Server) processPart(batch *Call, message []byte, full bool) []byte {
	part := &Call{Origin: batch.Origin, Peer: batch.Peer, Meter: batch.Meter, In: message, waitedInVain: batch.waitedInVain}
	s.Parse(part)
	switch m := &part.Msg; {
	case m.Batch || m.Method == wire.Initialize || m.Stateless():
		part.Fault = &wire.Fault{Code: wire.CodeInvalidRequest, Message: "a batch cannot hold a batch, initialize, or a request of another revision"}
	case full && m.IsRequest():
		part.Fault = &wire.Fault{
			Code:    wire.CodeInternalError,
			Message: "this request was not run, as its batch's answer has reached the limit of " + wire.Size(s.UnsentLimit()) + " (Options.MaxUnsentBytes); send it again",
		}
	}
	batch.flight.Begin(batch.Ctx, part)
	Isolate(func() { s.Process(part) })
	batch.flight.End(part)
	batch.waitedInVain = batch.waitedInVain || part.Unavailable != nil
	if answer := part.Out.B; len(answer) < cap(answer)/2 {
		return bytes.Clone(answer) // the spare room would be held, but not counted
	}
	return part.Out.B
}
