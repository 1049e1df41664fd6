package core

import (
	"strconv"
	"sync/atomic"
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
	Address string // of the sender over HTTP
	View    *View  // nil unless the sender has asked for part of the server
	// Remote is set for a sender that must hold a feature's scopes.
	Remote bool
	// Bare is set where a request that has neither a session nor _meta is
	// served all the same, in the latest revision.
	Bare bool
	// SessionPerRequest is set where Session lasts only for this request, so
	// that nothing can be remembered in it.
	SessionPerRequest bool
}

// Stateless ends the refusal of what a SessionPerRequest cannot do.
const Stateless = "this server keeps no sessions (--stateless)"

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

// A Meter counts the memory that a call holds against a limit that it shares
// with other calls.
type Meter interface {
	// Reserve counts more bytes, or says why there is no room for them.
	Reserve(bytes int) error
	// Charge counts an answer, which exists already and is never refused.
	Charge(bytes int)
}

// A Call is one message on its way through the server, with the buffers that
// serve it. Transports reuse calls.
type Call struct {
	Origin
	Peer  Peer
	Meter Meter // nil where calls share no limit
	In    []byte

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
	Overloaded    error    // the Meter's refusal, if that was the error

	// waitedInVain says that a part of this batch has waited for a replica that did
	// not come back. The other parts do not wait again.
	waitedInVain bool

	scanner   mcpjson.Scanner
	inherited int64 // its part of inheritedBytes
	place
}

// Reserve reports whether the call's arguments may take more memory. If not,
// the call is answered with the reason, unless its handler succeeds all the same.
func (c *Call) Reserve(bytes int) bool {
	if c.Meter != nil && c.Overloaded == nil {
		c.Overloaded = c.Meter.Reserve(bytes)
	}
	return c.Overloaded == nil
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

const (
	smallBuffer = 64 << 10
	// maxInheritedBytes bounds the large buffers that calls in flight have taken
	// over from earlier ones. Without it, each of many small, slow calls could
	// keep a buffer that one large message left behind.
	maxInheritedBytes = 64 << 20
)

var inheritedBytes atomic.Int64

// Reuse readies a call that was taken from a pool. Reset must follow.
func (c *Call) Reuse() {
	size := int64(cap(c.In) + cap(c.Out.B))
	if size <= 2*smallBuffer {
		return
	}
	if inheritedBytes.Add(size) <= maxInheritedBytes {
		c.inherited = size
		return
	}
	inheritedBytes.Add(-size)
	*c = Call{}
}

// Reset readies the call for another message. It keeps its buffers, unless
// they are far larger than the last message needed.
func (c *Call) Reset() {
	if len(c.In)+len(c.Out.B) > 1<<20 {
		process.ReclaimSoon()
	}
	if c.inherited > 0 {
		inheritedBytes.Add(-c.inherited)
		c.inherited = 0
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
	c.Meter, c.Overloaded, c.Decoder.Meter, c.waitedInVain = nil, nil, nil, false
}

func oversized(b []byte) bool { return cap(b) > smallBuffer && len(b) < cap(b)/4 }
