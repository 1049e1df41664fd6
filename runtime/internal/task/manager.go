package task

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	maxIDBytes = 64
	// DefaultMaxBytes is the default of Manager.MaxBytes.
	DefaultMaxBytes = 256 << 20
	// runnerWait is the longest that Get waits for a sign of life from a runner.
	runnerWait = 5 * time.Second
	// outageLogInterval spaces the runners' reports of an outage.
	outageLogInterval = 10 * time.Second
)

// ErrNotFound is returned for a task that has expired, never was, or belongs
// to another caller.
var ErrNotFound = errors.New("the task has expired or is unknown")

// A notFoundError is ErrNotFound with a known cause.
type notFoundError string

func (e notFoundError) Error() string { return string(e) }
func (e notFoundError) Unwrap() error { return ErrNotFound }

// errNoRecord reads as ErrNotFound does, so as to tell a stranger nothing.
var errNoRecord error = notFoundError(ErrNotFound.Error())

// A FullError names the limit that leaves no room for another task.
type FullError string

func (e FullError) Error() string { return "the server has reached its limit of " + string(e) }

// A Manager starts tasks and serves requests about them.
type Manager struct {
	Store      store.Store
	Hub        *hub.Hub
	TTL, Lease time.Duration
	Limit      int
	// MaxBytes limits the outcomes in this process's memory and, apart from
	// them, the calls and answers that its running tasks hold.
	MaxBytes int
	// Log, if set, receives the failures of writes that no request waits for.
	Log func(message string)

	setUp    sync.Once
	writers  chan struct{} // a token for each runner that is writing
	inputs   inputBudget
	outcomes outcomeBudget

	mu       sync.Mutex
	runners  map[*Runner]bool
	troubled time.Time // when this replica last saw the backend fail or return
	logged   time.Time
}

// Work is the body of a task. It returns a result or else an error object.
type Work func(ctx context.Context, r *Runner) (result, failure mcpjson.Raw)

func (m *Manager) init() {
	m.MaxBytes = cmp.Or(m.MaxBytes, DefaultMaxBytes)
	m.inputs.limit, m.outcomes.limit = m.MaxBytes, m.MaxBytes
	m.runners = map[*Runner]bool{}
	// After an outage every runner writes at once. Requests need connections too.
	m.writers = make(chan struct{}, 8*runtime.GOMAXPROCS(0))
	m.Hub.Observe("", func(e hub.Event) {
		if e.Kind == hub.LetterGap {
			m.noteTrouble()
			for _, r := range m.allRunners() {
				r.nudge()
			}
		}
	})
}

// renewal is the time between two renewals of a lease, and the time that a
// runner has to clear a doubt.
func (m *Manager) renewal() time.Duration { return m.Lease / 3 }

func (m *Manager) byteLimit() string {
	return wire.Size(m.MaxBytes) + " for tasks (Options.MaxTaskBytes)"
}

// Start fills in and stores a record, then runs work. Only the values of ctx
// reach the work.
func (m *Manager) Start(ctx context.Context, r *Record, work Work) error {
	m.setUp.Do(m.init)
	ctx = context.WithoutCancel(ctx) // a client that leaves must not leave a record without a runner
	if !m.inputs.take(r.Owner, r.CallBytes) {
		return FullError(m.byteLimit())
	}
	now := time.Now()
	r.created, r.updated, r.expires, r.lease = now, now, now.Add(m.TTL), now.Add(m.Lease)
	r.ID = newID(m.Hub.NewAddress(), r.expires)
	r.runner, r.status = r.ID, working
	created, err := store.Admit(ctx, store.Holdings(m.Store, kind, r.Owner), r.ID, m.TTL, m.Limit, func(limit int) (bool, error) {
		created, err := m.Store.Create(ctx, kind, r.ID, r.encode(), m.TTL, limit)
		return created, store.Unavailable(ctx, err)
	})
	if err == nil && !created {
		err = FullError(strconv.Itoa(m.Limit) + " tasks (Options.MaxTasks)")
	}
	if err != nil {
		m.inputs.give(r.Owner, r.CallBytes)
		return err
	}
	m.launch(ctx, r, work)
	return nil
}

// change applies f to an unfinished task, storing the record if f reports a
// change, and returns the record as it then is.
func (m *Manager) change(ctx context.Context, id, owner string, f func(*Record) bool) (*Record, error) {
	if len(id) > maxIDBytes {
		return nil, ErrNotFound
	}
	var r *Record
	err := store.Update(ctx, m.Store, kind, id, func(old []byte) ([]byte, time.Duration, error) {
		r = decode(id, old)
		left := time.Until(r.expires)
		switch {
		case old == nil:
			return nil, 0, errNoRecord
		case r.version > formatVersion:
			return nil, 0, errors.New("the task was stored by a newer release of this server")
		case r.Owner != owner || left < time.Millisecond:
			return nil, 0, ErrNotFound
		case r.dropped:
			return nil, 0, notFoundError("the task has ended, but its result was dropped to keep within the limit of " + m.byteLimit())
		case r.finished() || !f(r):
			return nil, 0, nil
		}
		return r.encode(), left, nil
	})
	return r, err
}

// Get returns an owner's task. If its record is lost or its lease has lapsed, Get
// waits a few seconds for the runner to put that right, or to prove dead.
func (m *Manager) Get(ctx context.Context, id, owner string) (r *Record, err error) {
	m.setUp.Do(m.init)
	settled := func() bool {
		r, err = m.change(ctx, id, owner, m.judgeLease)
		if errors.Is(err, errNoRecord) {
			return !unexpired(id) || store.InMemory(m.Store)
		}
		return err != nil || r.finished() || time.Now().Before(r.lease)
	}
	done := settled()
	switch {
	case err != nil && !done:
		m.Hub.Nudge(ctx, id)
	case err == nil && !r.finished() && m.overdue(r):
		m.Hub.Nudge(ctx, r.runner) // it may have finished, in a write that was lost
	}
	if !done {
		store.Poll(ctx, min(m.renewal(), runnerWait), settled)
	}
	if _, down := errors.AsType[*store.UnavailableError](err); down && ctx.Err() == nil {
		m.noteTrouble()
	}
	return r, err
}

// overdue reports whether a task's runner is a whole renewal behind.
func (m *Manager) overdue(r *Record) bool { return time.Until(r.lease) <= m.renewal() }

// judgeLease doubts a task whose runner is overdue, and fails one whose runner
// has had the chance to clear the doubt.
func (m *Manager) judgeLease(r *Record) (changed bool) {
	if !m.overdue(r) || m.Hub.IsOpen(r.runner) {
		return false
	}
	if r.doubted.IsZero() {
		r.doubted = time.Now()
		return true
	}
	m.mu.Lock()
	calm := time.Since(m.troubled)
	m.mu.Unlock()
	if time.Now().Before(r.lease) || min(time.Since(r.doubted), calm) < m.renewal() {
		return false
	}
	r.end(failure("the server process that ran this task was lost; the task may have done part of its work"))
	return true
}

func (m *Manager) noteTrouble() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.troubled = time.Now()
}

// Answer records the responses that a task is waiting for, ignoring others.
func (m *Manager) Answer(ctx context.Context, task *Record, responses mcpjson.Raw) error {
	return m.tell(ctx, task, func(r *Record) (changed bool) {
		for key, response := range responses.Members() {
			if r.requests[key] != nil {
				r.responses[key], _ = mcpjson.AppendCompact(nil, response) // the message was checked
				changed = true
			}
		}
		r.await(r.requests, r.message)
		return changed
	})
}

// Cancel cancels a task, unless it has finished.
func (m *Manager) Cancel(ctx context.Context, task *Record) error {
	return m.tell(ctx, task, func(r *Record) bool {
		r.set(cancelled, "cancelled by the client")
		return true
	})
}

func (m *Manager) tell(ctx context.Context, task *Record, f func(*Record) bool) error {
	changed := false
	_, err := m.change(ctx, task.ID, task.Owner, func(r *Record) bool {
		changed = f(r)
		return changed
	})
	if err == nil && changed {
		// A runner that misses this sees the change when it has subscribed
		// again, or at its next renewal.
		m.Hub.Nudge(context.WithoutCancel(ctx), task.runner)
	}
	return err
}

// Drain waits for the tasks that run here, and fails those left when ctx ends.
// A task that waits on its client is failed at once.
func (m *Manager) Drain(ctx context.Context) {
	var wg sync.WaitGroup
	for _, r := range m.allRunners() {
		wg.Go(func() { r.drain(ctx) })
	}
	wg.Wait()
}

func (m *Manager) allRunners() []*Runner {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.runners))
}

func (m *Manager) log(message string, err error) {
	if m.Log != nil {
		m.Log(message + ": " + cmp.Or(errors.Unwrap(err), err).Error())
	}
}

// logOutage speaks for all the runners, which meet an outage together.
func (m *Manager) logOutage(err error) {
	m.mu.Lock()
	due := time.Since(m.logged) >= outageLogInterval
	if due {
		m.logged = time.Now()
	}
	m.mu.Unlock()
	if due {
		m.log("tasks cannot be written to the backend, and will try again", err)
	}
}
