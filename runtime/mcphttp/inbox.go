package mcphttp

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A post is a message for an HTTP+SSE connection.
type post struct {
	share
	message []byte
	header  map[string][]string
	caller  *core.Caller
	request bool // as opposed to an urgent message or a refusal

	// A request that another replica has accepted can be refused only on the stream.
	refusal   error
	refusedID mcpjson.Raw
}

// An inbox is the stream.Source of an HTTP+SSE connection: its posts, from
// whichever replica took them. It bounds the requests that are not yet answered,
// so the connection reads them all at once, and with them the cancellations and
// answers that come after.
type inbox struct {
	h       *Handler
	ended   <-chan struct{}
	address string // these two are of the request that opened the connection
	view    *core.View
	arrived chan struct{}
	next    *post // between Await and Next

	mu               sync.Mutex
	queue            []*post
	requests, others allowance
	closed           bool
}

// An allowance bounds the posts of one kind that have not been served.
type allowance struct{ posts, bytes int64 }

var errStreamClosed = errors.New("the stream has closed; open a new one")

func newInbox(h *Handler, ended <-chan struct{}) *inbox {
	calls, message := int64(h.server.MaxCalls), int64(min(h.server.MaxMessageBytes, 1<<30))
	return &inbox{
		h: h, ended: ended, arrived: make(chan struct{}, 1),
		requests: allowance{posts: 3*calls + max(calls, 1024), bytes: max(4*message, 1<<20)},
		others:   allowance{posts: 4*calls + 4096, bytes: max(2*message, 1<<20)},
	}
}

func (in *inbox) allowanceFor(p *post) *allowance {
	if p.request {
		return &in.requests
	}
	return &in.others
}

// add queues a post, or says why it cannot.
func (in *inbox) add(p *post) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	left := in.allowanceFor(p)
	switch {
	case in.closed:
		return errStreamClosed
	case left.posts <= 0 || left.bytes <= 0:
		return errors.New("too many messages are waiting on this stream, which runs " + strconv.Itoa(in.h.server.MaxCalls) +
			" calls at a time (Options.MaxCalls); send this one again when some are answered")
	}
	left.posts--
	left.bytes -= int64(len(p.message))
	in.queue = append(in.queue, p)
	in.wake()
	return nil
}

func (in *inbox) wake() {
	select {
	case in.arrived <- struct{}{}:
	default:
	}
}

// acceptLetter takes a post from another replica, which has answered 202
// already. The bus cannot wait, so a client that has not even read the refusals
// of its earlier posts loses its connection.
func (in *inbox) acceptLetter(letter []byte) bool {
	server := in.h.server
	var c core.Call
	if err := unpackLetter(server, letter, &c); err != nil {
		server.Log("dropped a message of " + strconv.Itoa(len(letter)) + " bytes from another replica: " + err.Error())
		return true
	}
	server.Parse(&c)
	p := &post{share: share{of: in.h.capacity}, message: c.In, header: c.Header, caller: c.Caller, request: !isUrgent(&c.Msg)}
	err := p.admit(&c.Msg, sizeOf(c.Header))
	if err == nil {
		err = in.add(p)
	}
	if err == nil {
		return true
	}
	p.release()
	if (c.Msg.IsRequest() || c.Msg.Batch) && in.add(&post{share: p.share, refusal: err, refusedID: bytes.Clone(c.Msg.ID)}) == nil {
		return true
	}
	in.close()
	return false
}

// close ends the input, and drops the posts that have not been read.
func (in *inbox) close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, p := range in.queue {
		p.release()
	}
	in.queue, in.closed = nil, true
	in.wake()
}

// Ready implements stream.Source.
func (in *inbox) Ready() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return len(in.queue) > 0
}

// Await implements stream.Source.
func (in *inbox) Await() error {
	for {
		in.mu.Lock()
		closed := in.closed
		if len(in.queue) > 0 {
			in.next, in.queue[0], in.queue = in.queue[0], nil, in.queue[1:]
		}
		in.mu.Unlock()
		if in.next != nil {
			return nil
		}
		if closed {
			return io.EOF
		}
		select {
		case <-in.arrived:
		case <-in.ended:
			return io.EOF
		}
	}
}

// Next implements stream.Source.
func (in *inbox) Next(c *core.Call) {
	p := in.next
	in.next = nil
	c.In, c.Header, c.Caller, c.Remote, c.Meter = p.message, p.header, p.caller, true, p
	c.Address, c.View = in.address, in.view
	if p.refusal != nil {
		c.Msg.ID, c.Fault = p.refusedID, &wire.Fault{Code: wire.CodeInternalError, Message: p.refusal.Error()}
	}
}

// Done implements stream.Source.
func (in *inbox) Done(c *core.Call) {
	p := c.Meter.(*post)
	p.release()
	in.mu.Lock()
	defer in.mu.Unlock()
	left := in.allowanceFor(p)
	left.posts++
	left.bytes += int64(len(p.message))
}
