// Package sse reads and writes server-sent events.
package sse

import (
	"errors"
	"io"
	"math"
	"net/http"
	"sync"
	"time"
)

// ContentType is the media type of an event stream.
const ContentType = "text/event-stream"

// Prefix and Suffix frame a message, which must be one line, as an event.
const (
	Prefix = "event: message\ndata: "
	Suffix = "\n\n"
)

var prefix, suffix, comment = []byte(Prefix), []byte(Suffix), []byte(":" + Suffix)

// A Writer is a response that has become an event stream. It is safe for
// concurrent use, and sends a comment whenever it has been quiet for a while.
type Writer struct {
	w                  http.ResponseWriter
	control            *http.ResponseController
	keepAlive, timeout time.Duration

	mu    sync.Mutex
	quiet *time.Timer
	err   error
}

// NewWriter starts the stream. A write that takes longer than timeout ends it.
// Close must be called before the HTTP handler returns.
func NewWriter(w http.ResponseWriter, keepAlive, timeout time.Duration) *Writer {
	h := w.Header()
	h.Set("Content-Type", ContentType)
	h.Set("Cache-Control", "no-cache, no-transform")
	h.Set("X-Accel-Buffering", "no")
	w.WriteHeader(http.StatusOK)
	s := &Writer{w: w, control: http.NewResponseController(w), keepAlive: keepAlive, timeout: timeout}
	s.quiet = time.AfterFunc(math.MaxInt64, s.keepOpen)
	s.quiet.Reset(keepAlive) // only now, as keepOpen reads the field
	return s
}

// keepOpen sends a comment, unless a write is under way, which resets the timer.
func (s *Writer) keepOpen() {
	if s.mu.TryLock() {
		defer s.mu.Unlock()
		_ = s.writeLocked(comment) // the next write sees a failure
	}
}

// Comment sends something that clients ignore.
func (s *Writer) Comment() error {
	return s.write(comment)
}

// Message sends a message as an event.
func (s *Writer) Message(message []byte) error {
	return s.write(prefix, message, suffix)
}

// Write sends bytes that are already framed.
func (s *Writer) Write(p []byte) (int, error) {
	if err := s.write(p); err != nil {
		return 0, err
	}
	return len(p), nil
}

// write sends parts with nothing between them.
func (s *Writer) write(parts ...[]byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writeLocked(parts...)
}

func (s *Writer) writeLocked(parts ...[]byte) (err error) {
	if s.err != nil {
		return s.err
	}
	// Deadlines are a safeguard that not every ResponseWriter offers.
	_ = s.control.SetWriteDeadline(time.Now().Add(s.timeout))
	for _, part := range parts {
		if err == nil {
			_, err = s.w.Write(part)
		}
	}
	if err == nil {
		err = s.control.Flush()
	}
	_ = s.control.SetWriteDeadline(time.Time{})
	if errors.Is(err, http.ErrNotSupported) {
		// The bytes will still arrive when the handler returns.
		return errors.New("cannot stream: HTTP middleware wraps the ResponseWriter without a Flush or Unwrap method")
	}
	if s.err = err; err == nil {
		s.quiet.Reset(s.keepAlive)
	}
	return err
}

// Close fails all later writes, and waits for one that is under way.
func (s *Writer) Close() {
	if !s.mu.TryLock() {
		_ = s.control.SetWriteDeadline(time.Now().Add(time.Second))
		s.mu.Lock()
	}
	defer s.mu.Unlock()
	s.quiet.Stop()
	s.err = io.ErrClosedPipe
}
