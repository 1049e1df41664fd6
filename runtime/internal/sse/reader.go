package sse

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"time"
)

// ErrTooLarge reports an event that is over a [Reader]'s limit.
var ErrTooLarge = errors.New("event too large")

const (
	// fieldRoom is how far a line may exceed the limit, for its field name.
	fieldRoom = 16
	// maxID limits an event's id, which a client keeps and sends back as a header.
	maxID = 8 << 10
	// maxKept limits Reader.Stray, and the buffer that is kept between lines.
	maxKept = 64 << 10
)

// A Reader parses an event stream. Use either Next or NextLine, not both.
type Reader struct {
	// LastID is the id of the last whole event, from which a stream resumes. It
	// is empty if there is none, or it was over 8 KiB.
	LastID string
	// Retry is how long the server wants a client to wait before resuming.
	Retry time.Duration
	// Stray is the first 64 KiB of the lines that NextLine has passed over, apart
	// from comments. A body that is no event stream at all ends up here.
	Stray []byte

	in      *bufio.Reader
	limit   int
	line    []byte
	started bool
	afterCR bool
}

// NewReader returns a reader of events whose data is at most limit bytes.
func NewReader(r io.Reader, limit int) *Reader {
	return &Reader{in: bufio.NewReader(r), limit: limit}
}

// Next returns the type and data of the next event that has data. The data is
// the caller's to keep. An event that the stream's end cuts short is dropped.
func (r *Reader) Next() (event string, data []byte, err error) {
	id := r.LastID
	for {
		line, err := r.readLine()
		if err != nil {
			return "", nil, err
		}
		if len(line) == 0 {
			r.LastID = id
			if len(data) > 1 {
				if event == "" {
					event = "message"
				}
				return event, data[:len(data)-1], nil
			}
			event, data = "", nil
			continue
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(name) {
		case "event":
			event = string(value)
		case "data":
			if len(data)+len(value) > r.limit {
				return "", nil, ErrTooLarge
			}
			data = append(append(data, value...), '\n')
		case "id":
			if len(value) > maxID {
				id = ""
			} else if bytes.IndexByte(value, 0) < 0 {
				id = string(value)
			}
		case "retry":
			if ms, err := strconv.ParseUint(string(value), 10, 32); err == nil {
				r.Retry = time.Duration(ms) * time.Millisecond
			}
		}
	}
}

// NextLine returns the next data field that is not blank, without waiting for
// the end of its event. It is for streams that have a whole message on each line,
// and may leave out the empty lines between. If the stream ends within the line,
// NextLine returns both what it has and the error. The data is good only until
// the next call.
func (r *Reader) NextLine() ([]byte, error) {
	for {
		line, err := r.readLine()
		line = bytes.TrimSpace(line)
		data, isData := bytes.CutPrefix(line, []byte("data:"))
		switch {
		case isData && len(data) > 0:
			return bytes.TrimSpace(data), err
		case !isData && !bytes.HasPrefix(line, []byte(":")):
			r.Stray = append(r.Stray, line[:min(len(line), maxKept-len(r.Stray))]...)
		}
		if err != nil {
			return nil, err
		}
	}
}

// readLine reads up to CR, LF or CRLF. It never waits to see what follows a CR.
// With an error of the stream, it returns the part of a line that came before.
func (r *Reader) readLine() ([]byte, error) {
	if r.line = r.line[:0]; cap(r.line) > maxKept {
		r.line = nil
	}
	for {
		if _, err := r.in.Peek(1); err != nil {
			return r.withoutBOM(), err
		}
		chunk, _ := r.in.Peek(r.in.Buffered())
		if r.afterCR {
			r.afterCR = false
			if chunk[0] == '\n' {
				_, _ = r.in.Discard(1)
				continue
			}
		}
		end := bytes.IndexAny(chunk, "\r\n")
		if end >= 0 {
			r.afterCR = chunk[end] == '\r'
			chunk = chunk[:end]
		}
		if len(r.line)+len(chunk)-fieldRoom > r.limit {
			return nil, ErrTooLarge
		}
		r.line = append(r.line, chunk...)
		if end < 0 {
			_, _ = r.in.Discard(len(chunk))
			continue
		}
		_, _ = r.in.Discard(end + 1)
		return r.withoutBOM(), nil
	}
}

// withoutBOM returns the line just read, less a mark at the start of the stream.
func (r *Reader) withoutBOM() []byte {
	if r.started {
		return r.line
	}
	r.started = true
	return bytes.TrimPrefix(r.line, []byte("\ufeff"))
}
