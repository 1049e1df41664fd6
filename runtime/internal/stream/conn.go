package stream

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
)

// A Source yields a connection's messages. Only the reader calls its methods,
// except for Done.
type Source interface {
	// Await waits for a message to begin. It returns io.EOF at the end.
	Await() error
	// Next fills in the call's In and what it knows of its Origin, and may
	// replace its Meter. It may leave In empty, and may then set Fault and Msg.ID
	// to have a request refused.
	Next(*core.Call)
	// Ready reports whether a whole message is at hand.
	Ready() bool
	// Done says that a call which Next filled in has been served.
	Done(*core.Call)
}

// A Config describes a connection.
type Config struct {
	Server *core.Server
	Source Source
	// SourceLimitsRequests says that the source bounds the requests that are not
	// yet done, so that the connection can queue all that it yields.
	SourceLimitsRequests bool
	Writer               io.Writer
	// Prefix and Suffix frame each message that is written.
	Prefix, Suffix string
	// ShutdownTimeout is how long calls may go on once the context ends.
	ShutdownTimeout time.Duration
}

type conn struct {
	Config
	base      context.Context // the parent of every call's
	session   *session.Session
	flight    core.Flight
	out       *writer
	limiter   *limiter
	answers   *answerBudget
	arguments argumentBudget
	workers   *workers
	features  features
	watchOnce sync.Once

	open  context.Context // ends when no more input will be served
	close context.CancelCauseFunc
}

// Serve serves a connection until its input or ctx ends and the calls in
// flight have drained. It does not wait for a source that is blocked.
func Serve(ctx context.Context, config Config) error {
	c := &conn{Config: config, base: context.WithoutCancel(ctx), session: session.New(), features: features{}}
	c.open, c.close = context.WithCancelCause(ctx)
	defer c.close(nil)
	c.out = newWriter(config, c.close)
	c.limiter = newLimiter(config)
	c.answers = newAnswerBudget(c.Server)
	c.arguments.limit = 8 * int64(min(c.Server.MaxMessageBytes, 1<<30))
	c.workers = newWorkers(c.read, c.open.Done())

	c.workers.monitor()
	c.drain(ctx)

	if err := c.out.close(); err != nil {
		return err
	}
	if err := context.Cause(c.open); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// read serves messages until another worker takes over or the input ends.
func (c *conn) read() {
	for reading := true; reading; {
		// Answers wait while there is more to read, and leave in one write.
		if c.out.shouldFlush(c.Source.Ready()) {
			step := c.workers.stepAway(nil)
			_ = c.out.flush() // a failure closes the connection
			if !c.workers.comeBack(step) {
				return
			}
		}
		// An idle connection holds no job, and so none of a job's buffers.
		if err := c.Source.Await(); err != nil {
			c.close(err)
			return
		}
		reading = c.serveNext()
	}
}

// drain waits for the calls in flight and their answers, and cancels the calls
// when time runs out.
func (c *conn) drain(ctx context.Context) {
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		c.limiter.close()
		_ = c.out.flush() // close reports a failure
		c.limiter.awaitEmpty()
		c.out.finish()
	}()

	limit := time.NewTimer(c.Server.DrainTimeout)
	defer limit.Stop()
	for stopped, waiting := ctx.Done(), true; waiting; {
		select {
		case <-drained:
			return
		case <-stopped:
			stopped = nil
			limit.Reset(c.ShutdownTimeout)
		case <-limit.C:
			waiting = false
		case <-c.out.broken:
			waiting = false
		}
	}
	c.flight.Stop()
	core.Settle(drained)
}

// send writes a message that is not an answer.
func (c *conn) send(message []byte) error {
	c.out.awaitRoom()
	c.out.queue(message)
	return c.out.flush()
}

// startWatching tells a client that has sent initialize about changes.
func (c *conn) startWatching(from core.Origin) {
	c.watchOnce.Do(func() {
		relay, _ := c.Server.Watch(c.open, from, "") // only a stored session can fail
		go relay(c.send)
	})
}
