package mcpclient

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
)

// Connect speaks newline-delimited JSON-RPC to a server that writes to r and
// reads from w, such as both ends of a net.Conn. ctx governs only connecting.
// Closing the client, or failing to connect, closes both r and w.
func Connect(ctx context.Context, r io.ReadCloser, w io.WriteCloser, opts *Options) (*Client, error) {
	o, err := opts.resolve()
	if err != nil {
		_, _ = w.Close(), r.Close()
		return nil, err
	}
	ctx, cancel := o.connecting(ctx)
	defer cancel()
	c := newClient(o)
	s := newStream(c, r, w)
	c.transport = s
	go func() { c.end(s.read()) }()
	go func() { c.end(s.write()) }()
	if err := c.negotiate(ctx); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

var errDisconnected = errors.New("the server closed the connection")

// A stream is the transport of one message a line.
type stream struct {
	client *Client
	r      io.ReadCloser
	w      io.WriteCloser
	// writeNow, if not nil, writes what w takes without waiting, and counts it.
	writeNow func([]byte) int

	turn  contextMutex // held from the first byte of a line to its last
	lines chan line    // passes the rest of a line, and the turn, to write
}

type line struct {
	text    []byte
	written chan struct{} // nil if nobody waits
}

func newStream(c *Client, r io.ReadCloser, w io.WriteCloser) *stream {
	c.lines = &stream{client: c, r: r, w: w, turn: newContextMutex(), lines: make(chan line, 1)}
	return c.lines
}

// send leaves any writing that might wait to another goroutine, so that a caller
// can give up on a server that is not reading, and no line is ever left half
// written. If it fails for a request, nothing of that was written.
func (s *stream) send(ctx context.Context, m *outgoing) error {
	select {
	case s.turn <- struct{}{}:
	default: // which is much dearer
		if err := s.await(ctx, s.turn, nil); err != nil {
			return err
		}
	}
	l := line{text: m.body}
	if s.writeNow != nil {
		if l.text = l.text[s.writeNow(l.text):]; len(l.text) == 0 {
			s.turn.unlock()
			return nil
		}
	}
	if m.exchange != nil {
		s.lines <- l
		return nil
	}
	l.written = make(chan struct{})
	s.lines <- l
	return s.await(ctx, nil, l.written)
}

// await takes the turn or waits for a line to be written, whichever is not nil.
func (s *stream) await(ctx context.Context, turn contextMutex, written <-chan struct{}) error {
	select {
	case turn <- struct{}{}:
	case <-written:
	case <-ctx.Done():
		return contextError(ctx)
	case <-s.client.lifetime.Done():
		return context.Cause(s.client.lifetime)
	}
	return nil
}

// write writes lines until it cannot, and says why.
func (s *stream) write() error {
	for {
		select {
		case l := <-s.lines:
			if _, err := s.w.Write(l.text); err != nil {
				return fmt.Errorf("writing to the server: %w", err)
			}
			s.turn.unlock()
			if l.written != nil {
				close(l.written)
			}
		case <-s.client.lifetime.Done():
			return context.Cause(s.client.lifetime)
		}
	}
}

const readBuffer = 64 << 10

// spareLines holds the memory of answers that nothing refers to any more.
var spareLines sync.Pool

// spareLine returns an empty buffer for a line of n bytes, or nil. A result may
// keep it for long, so it is never much larger than the line.
func spareLine(n int) []byte {
	if spare, ok := spareLines.Get().(*[]byte); ok && n <= cap(*spare) && cap(*spare) <= 2*n {
		return (*spare)[:0]
	}
	return nil
}

// recycle takes back a message that a stream has delivered.
func recycle(message []byte) {
	if 0 < len(message) && len(message) <= readBuffer {
		spareLines.Put(&message)
	}
}

// read delivers lines until it cannot, and says why.
func (s *stream) read() error {
	limit := s.client.opts.MaxMessageBytes
	in := bufio.NewReaderSize(s.r, readBuffer)
	var text []byte
	for {
		chunk, err := in.ReadSlice('\n')
		if len(text)+len(chunk)-len("\r\n") > limit {
			// Which request it answers is unknown, so all of them must fail.
			return limitError(limit)
		}
		if text == nil && err == nil {
			text = spareLine(len(chunk))
		}
		text = append(text, chunk...)
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		s.client.receive(text, nil)
		text = nil
		if errors.Is(err, io.EOF) {
			return errDisconnected
		} else if err != nil {
			return fmt.Errorf("reading from the server: %w", err)
		}
	}
}

func (s *stream) close() error {
	err := s.w.Close()
	_ = s.r.Close() // it may be the same thing as w
	return err
}
