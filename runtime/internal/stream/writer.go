package stream

import (
	"io"
	"sync"
	"sync/atomic"
)

const (
	// batchBytes is how much output is held back while there is more to read.
	batchBytes = 48 << 10
	// directBytes is the size from which a message is written without a copy.
	directBytes = 64 << 10
	// backlogBytes is how much unwritten output stops the reading of input.
	backlogBytes = 4 << 20
)

// A MessageWriter is a Config.Writer that can add the Prefix and Suffix itself.
// A message is always one call, or a keep-alive could land inside it.
type MessageWriter interface {
	Message(message []byte) error
}

// A writer coalesces messages. Whoever flushes also writes what others queue
// meanwhile, so only one goroutine is ever stuck on a client that stalls.
type writer struct {
	w              io.Writer
	prefix, suffix string
	fail           func(error)
	broken         chan struct{} // closed after a failed write
	direct         atomic.Int64  // bytes that writeDirectly has yet to write
	// nextDirect is held by the one call to writeDirectly that waits on changed,
	// so that each write does not wake them all.
	nextDirect chan struct{}

	mu             sync.Mutex
	changed        sync.Cond
	pending, spare []byte
	writing        bool
	closed         bool
	err            error
}

func newWriter(config Config, fail func(error)) *writer {
	w := &writer{w: config.Writer, prefix: config.Prefix, suffix: config.Suffix, fail: fail, broken: make(chan struct{}), nextDirect: make(chan struct{}, 1)}
	w.changed.L = &w.mu
	return w
}

// queue adds a message to the output. A large one is written at once.
func (w *writer) queue(message []byte) {
	if len(message) >= directBytes {
		w.writeDirectly(message)
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.closed {
		w.pending = append(append(append(w.pending, w.prefix...), message...), w.suffix...)
	}
}

// writeDirectly writes a message without a copy, and returns when it has.
func (w *writer) writeDirectly(message []byte) {
	w.direct.Add(int64(len(message)))
	w.nextDirect <- struct{}{}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.awaitIdle()
	<-w.nextDirect
	w.write(message)
	w.direct.Add(-int64(len(message)))
}

// shouldFlush waits while the client is far behind, then reports whether the
// reader should flush, given whether it has more input at hand.
func (w *writer) shouldFlush(moreInput bool) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.awaitRoomLocked()
	return !w.writing && (len(w.pending) >= batchBytes || len(w.pending) > 0 && !moreInput)
}

// awaitRoom waits while the client is far behind.
func (w *writer) awaitRoom() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.awaitRoomLocked()
}

func (w *writer) awaitRoomLocked() {
	for w.writing && !w.closed && int64(len(w.pending))+w.direct.Load() > backlogBytes {
		w.changed.Wait()
	}
}

func (w *writer) awaitIdle() {
	for w.writing && !w.closed {
		w.changed.Wait()
	}
}

// flush sees to it that the output is written.
func (w *writer) flush() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.writing {
		w.write(nil)
	}
	return w.err
}

// finish returns when all the output has been written.
func (w *writer) finish() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.awaitIdle()
	w.write(nil)
}

// write writes what is pending, then large, then whatever came meanwhile. It
// is called with the lock held, and lets go of it around each write.
func (w *writer) write(large []byte) {
	if w.closed {
		return
	}
	w.writing = true
	for !w.closed && len(w.pending)+len(large) > 0 {
		batch := w.pending
		w.pending, w.spare = w.spare, nil
		w.mu.Unlock()
		var err error
		if len(batch) > 0 {
			_, err = w.w.Write(batch)
		}
		if err == nil && len(large) > 0 {
			err = w.writeLarge(large)
		}
		w.mu.Lock()
		if large = nil; cap(batch) <= 4*directBytes {
			w.spare = batch[:0]
		}
		if err != nil {
			w.closed, w.err = true, err
			w.fail(err)
			close(w.broken)
		}
		w.changed.Broadcast()
	}
	w.writing = false
	w.changed.Broadcast()
}

// writeLarge frames a message without copying it, where it can.
func (w *writer) writeLarge(message []byte) error {
	if framer, ok := w.w.(MessageWriter); ok && w.prefix != "" {
		return framer.Message(message)
	}
	if w.prefix != "" {
		message = append([]byte(w.prefix), message...)
	}
	_, err := w.w.Write(append(message, w.suffix...))
	return err
}

// close drops all later output, and returns the error of a failed write.
func (w *writer) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = true
	w.changed.Broadcast()
	return w.err
}
