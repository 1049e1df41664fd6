package task

import (
	"context"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	// statusDelay merges a burst of status messages into one write.
	statusDelay = 50 * time.Millisecond
	// stopGrace is how long a shutdown waits for a failure to be recorded, and
	// for the cancelled work to return.
	stopGrace = time.Second
)

// A Runner keeps a task's record in step with its work.
type Runner struct {
	manager      *Manager
	id, owner    string
	nudged       chan struct{}
	answered     chan map[string]mcpjson.Raw
	done         chan struct{} // closed when the record is first seen finished, or has expired
	returned     chan struct{} // closed when the work has returned
	closeMailbox func()

	// known is the unfinished record as last seen, from which a lost one is
	// made again. Only the goroutine that supervises uses it.
	known Record

	mu         sync.Mutex
	message    string
	dirty      bool
	asking     map[string]mcpjson.Raw
	outcome    *outcome
	inputBytes int         // taken from the manager's budget
	recheck    *time.Timer // set while the runner only keeps a copy
}

func (m *Manager) launch(ctx context.Context, record *Record, work Work) {
	r := &Runner{
		manager: m, id: record.ID, owner: record.Owner, known: *record, inputBytes: record.CallBytes,
		nudged: make(chan struct{}, 1), answered: make(chan map[string]mcpjson.Raw, 1),
		done: make(chan struct{}), returned: make(chan struct{}),
	}
	ctx, cancel := context.WithDeadline(ctx, record.expires)
	r.closeMailbox = m.Hub.Open(record.runner, func([]byte) bool { r.nudge(); return true })
	m.mu.Lock()
	m.runners[r] = true
	m.mu.Unlock()

	go func() {
		o := failure("the task's handler ended its goroutine without returning")
		defer func() {
			r.finish(o)
			r.mu.Lock()
			m.inputs.give(r.owner, r.inputBytes)
			r.mu.Unlock()
			close(r.returned)
		}()
		if result, failure := work(ctx, r); failure != nil {
			o = &outcome{status: failed, message: wire.Text(failure.Get("message")), failure: failure}
		} else {
			o = &outcome{status: completed, result: result}
		}
	}()
	go func() {
		defer close(r.done)
		final := r.supervise(ctx, m.renewal())
		r.finish(&outcome{status: cancelled}) // whatever the work still returns is not kept
		cancel()
		r.retire(final)
	}()
}

// close ends the runner's part in its task.
func (r *Runner) close() {
	r.closeMailbox()
	r.manager.mu.Lock()
	defer r.manager.mu.Unlock()
	delete(r.manager.runners, r)
}

// nudge makes the runner compare its state with the record.
func (r *Runner) nudge() {
	r.mu.Lock()
	defer r.mu.Unlock()
	select {
	case r.nudged <- struct{}{}:
	default:
	}
	if r.recheck != nil && r.recheck.Stop() {
		r.recheck.Reset(0)
	}
}

// finish sets the outcome, unless there is one.
func (r *Runner) finish(o *outcome) { r.replace(nil, o) }

// replace changes the outcome, if it is still the old one.
func (r *Runner) replace(old, o *outcome) {
	r.mu.Lock()
	same := r.outcome == old
	if same {
		r.outcome = o
	}
	r.mu.Unlock()
	if same {
		r.nudge()
	}
}

// SetStatus sets the message that clients see while the task runs.
func (r *Runner) SetStatus(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.outcome != nil {
		return
	}
	if r.message = wire.Cut(message, maxStatusBytes); !r.dirty {
		r.dirty = true
		time.AfterFunc(statusDelay, r.nudge)
	}
}

// Ask shows requests to the client and waits until all have responses.
func (r *Runner) Ask(ctx context.Context, requests map[string]mcpjson.Raw) (map[string]mcpjson.Raw, error) {
	r.mu.Lock()
	r.asking = requests
	r.mu.Unlock()
	r.nudge()
	select {
	case responses := <-r.answered:
		return responses, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// holdAnswers counts more bytes of answers among the inputs of running tasks,
// and fails the task if there is no room for them.
func (r *Runner) holdAnswers(size int) bool {
	r.mu.Lock()
	fits := r.outcome == nil && r.manager.inputs.take(r.owner, size)
	if fits {
		r.inputBytes += size
	}
	r.mu.Unlock()
	if !fits {
		r.finish(failure("there is no room for the client's answer: " + FullError(r.manager.byteLimit()).Error()))
	}
	return fits
}

func (r *Runner) drain(ctx context.Context) {
	r.mu.Lock()
	asking := r.asking != nil
	r.mu.Unlock()
	if !asking {
		select {
		case <-r.done:
		case <-ctx.Done():
		}
	}
	r.finish(failure("the server shut down before this task finished; the task may have done part of its work"))
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	for _, end := range []chan struct{}{r.done, r.returned} {
		select {
		case <-end:
		case <-grace.Done():
		}
	}
}
