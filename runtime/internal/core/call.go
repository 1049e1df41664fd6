package core

import (
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Caller has the fields of mcp.Caller, so that pointers convert.
type Caller struct {
	Subject string
	Issuer  string
	Scopes  []string
	Expires time.Time
	Claims  mcpjson.Raw
}

// Owner names the caller for the things that belong to it; "" is nobody.
func (c *Caller) Owner() string {
	if c == nil {
		return ""
	}
	return strconv.QuoteToASCII(c.Issuer) + strconv.QuoteToASCII(c.Subject)
}

// An Origin is what a transport knows about the sender of a message.
type Origin struct {
	Session *session.Session
	Caller  *Caller
	Header  map[string][]string
	// Remote is set for a sender that must hold a feature's scopes.
	Remote bool
	// Bare is set where a request that has neither a session nor _meta is
	// served all the same, in the latest revision.
	Bare bool
}

// SessionRevision returns the revision that a handshake chose, or zero.
func (o *Origin) SessionRevision() wire.Revision {
	if o.Session == nil {
		return 0
	}
	return o.Session.State().Revision
}

// A Peer is the way back to the client while a request runs.
type Peer interface {
	// Send sends a message ahead of the answer.
	Send(message []byte) error
	// Wait says that the request now waits on the client, and so must not count
	// against the calls that run. gone closes when waiting has become useless.
	// Unless there is an error, Resume must follow.
	Wait() (gone <-chan struct{}, err error)
	Resume()
}

// A Call is one message on its way through the server, with the buffers that
// serve it. Transports reuse calls.
type Call struct {
	Origin
	Peer Peer
	In   []byte

	Msg   wire.Message
	Fault *wire.Fault
	Ctx   *Context
	// Mismatch says how the headers disagree with a tool's arguments. The server
	// refuses such a call, and gives this reason only if the sender may know of
	// the tool.
	Mismatch string

	Decoder mcpjson.Decoder
	Encoder mcpjson.Encoder

	Out           wire.Builder
	Code          int      // of the error in Out, or zero
	MissingScopes []string // the scopes needed, if that was the error
	Unavailable   error    // the backend's failure, if that was the error

	scanner    mcpjson.Scanner
	flight     *Flight
	prev, next *Call
}

// Refuse makes the answer an error.
func (c *Call) Refuse(code int, message string, data mcpjson.Raw) {
	id := c.Msg.ID
	if id == nil && c.SessionRevision().Has(wire.NullID) {
		id = mcpjson.Raw("null")
	}
	c.Code = code
	c.Out = wire.Builder{B: c.Out.B[:0]}
	c.Out.Envelope(id)
	c.Out.Error("error", code, message, data)
	c.Out.End()
}

// Reset readies the call for another message. It keeps its buffers, unless
// they are far larger than the last message needed.
func (c *Call) Reset() {
	if len(c.In)+len(c.Out.B) > 1<<20 {
		process.ReclaimSoon()
	}
	if oversized(c.In) {
		c.In, c.Decoder, c.scanner = nil, mcpjson.Decoder{}, mcpjson.Scanner{}
	}
	if oversized(c.Out.B) {
		c.Out.B, c.Encoder = nil, mcpjson.Encoder{}
	}
	c.In, c.Out = c.In[:0], wire.Builder{B: c.Out.B[:0]}
	c.Origin, c.Msg, c.Fault, c.Ctx = Origin{}, wire.Message{}, nil, nil
	c.Code, c.MissingScopes, c.Unavailable, c.Mismatch = 0, nil, nil, ""
}

func oversized(b []byte) bool { return cap(b) > 64<<10 && len(b) < cap(b)/4 }
