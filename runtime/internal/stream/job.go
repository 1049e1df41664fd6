package stream

import (
	"errors"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A job is a call and its place on the connection. It is the call's Peer
// and Meter.
type job struct {
	core.Call
	conn     *conn
	feature  *feature // nil for a message that is served in order
	step     step     // at which the reader stepped away to run it
	reserved bool     // it has room in the answerBudget
	decoded  int64    // its part of the argumentBudget
}

var jobs = sync.Pool{New: func() any { return new(job) }}

// serveNext serves one message, and reports whether this worker is still the
// reader.
func (c *conn) serveNext() bool {
	j := jobs.Get().(*job)
	j.Reuse()
	j.conn, j.Peer, j.Meter, j.Session = c, j, j, c.session
	defer j.release()
	c.Source.Next(&j.Call)
	if len(j.In) > 0 {
		c.Server.Parse(&j.Call)
	} else if j.Fault == nil {
		return true
	}
	if j.Fault != nil || !j.Msg.IsRequest() && !j.Msg.Batch {
		j.serveInOrder()
		return true
	}
	return j.serveRequest()
}

func (j *job) release() {
	j.conn.Source.Done(&j.Call)
	if j.decoded > 0 {
		j.conn.arguments.release(j)
	}
	j.conn, j.feature = nil, nil
	j.Reset()
	jobs.Put(j)
}

// serveRequest reports whether this worker is still the reader.
func (j *job) serveRequest() bool {
	c := j.conn
	if err := c.limiter.admit(len(j.In), c.out); errors.Is(err, errClosed) {
		return false
	} else if err != nil {
		j.Fault = &wire.Fault{Code: wire.CodeInternalError, Message: err.Error()}
		j.serveInOrder()
		return true
	}
	defer c.limiter.finish(len(j.In))

	if changesSession(j.Msg.Method) {
		j.serveInOrder()
		if j.SessionRevision() != 0 {
			c.startWatching(j.Origin)
		}
		return true
	}

	c.flight.Begin(c.base, &j.Call)
	j.feature = c.features.of(&j.Msg)
	j.step = c.workers.stepAway(j.feature)
	returned := false
	defer func() {
		if !returned { // the handler called runtime.Goexit
			c.workers.handOver(j.step)
			j.answer()
			_ = c.out.flush() // a failure closes the connection
		}
	}()
	j.run()
	returned = true
	j.answer()
	if c.workers.comeBack(j.step) {
		return true
	}
	_ = c.out.flush() // a failure closes the connection
	return false
}

// changesSession reports whether a method changes how later requests are served.
func changesSession(method string) bool {
	return method == wire.Initialize || method == wire.SetLevel || method == wire.Subscribe || method == wire.Unsubscribe
}

// serveInOrder serves a message before the next one is read.
func (j *job) serveInOrder() {
	j.conn.flight.Begin(j.conn.base, &j.Call)
	if j.Msg.IsRequest() && j.Fault == nil {
		// Middleware runs, and must not be able to end the reader's goroutine.
		core.Isolate(func() { j.conn.Server.Process(&j.Call) })
	} else {
		j.conn.Server.Process(&j.Call)
	}
	j.answer()
}

// run waits for the request's turn, and runs it.
func (j *job) run() {
	c, f := j.conn, j.feature
	if f.slow() {
		c.workers.handOver(j.step)
	}
	if !j.awaitTurn() {
		j.Refuse(wire.CodeInternalError, core.ErrStopped.Error(), nil)
		return
	}
	defer c.limiter.stop()
	if !f.shouldTime() {
		c.Server.Process(&j.Call)
		return
	}
	start := time.Now()
	c.Server.Process(&j.Call)
	f.recordTime(time.Since(start))
}

// awaitTurn reports false if the request is cancelled while it is queued.
func (j *job) awaitTurn() bool {
	c := j.conn
	if c.answers.applies(j.feature) {
		if !c.answers.tryReserve(j.feature) {
			c.workers.handOver(j.step)
			if !c.answers.reserve(j.feature, j.Ctx.Done()) {
				return false
			}
		}
		j.reserved = true
	}
	if c.limiter.tryStart() {
		return true
	}
	c.workers.handOver(j.step)
	return c.limiter.start(j.Ctx.Done())
}

// answer ends the call and queues its answer, if it has one.
func (j *job) answer() {
	c := j.conn
	c.flight.End(&j.Call)
	size := len(j.Out.B)
	if j.reserved || j.feature != nil && size > c.answers.small {
		others := c.answers.hold(j.feature, size, j.reserved, j.Code == 0)
		defer c.answers.release(size)
		j.reserved = false
		if others {
			j.Encoder = mcpjson.Encoder{} // a second copy, which would be held while this one waits
		}
		if size > c.answers.small {
			c.out.writeDirectly(j.Out.B) // it stays in the budget until it is written
			return
		}
	}
	if size > 0 {
		c.out.queue(j.Out.B)
	}
}

// Send implements core.Peer.
func (j *job) Send(message []byte) error { return j.conn.send(message) }

// Wait implements core.Peer.
func (j *job) Wait() (<-chan struct{}, error) {
	if err := j.conn.limiter.beginWait(len(j.In)); err != nil {
		return nil, err
	}
	if j.reserved {
		j.conn.answers.adjust(j.feature, -1)
	}
	j.conn.workers.handOver(j.step)
	return j.conn.open.Done(), nil
}

// Resume implements core.Peer.
func (j *job) Resume() {
	j.conn.limiter.endWait(len(j.In))
	if j.reserved {
		j.conn.answers.adjust(j.feature, +1)
	}
}
