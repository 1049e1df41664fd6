package task

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	// maxRefusals is how often an outcome is sent to a backend that takes smaller
	// writes. The waits between add up to one lease.
	maxRefusals = 5
	// failureBytes is the size below which a failure would save nothing worth
	// giving up an outcome for.
	failureBytes = 512
)

// A supervisor writes a runner's state to the record, through failures.
type supervisor struct {
	*Runner
	pending     *outcome  // the outcome that the fields below are about
	release     func()    // takes it out of the memory budget, once it is in
	failures    int       // writes that have failed in a row
	refusal     error     // of the last write of the whole state, until a renewal shows it to be one
	refusals    int       // whole writes that failed although renewals did not
	nextAttempt time.Time // of a whole write
	answerBytes int       // counted so far
}

// supervise makes its first write after a delay or a nudge. It returns the
// finished record, or nil if the task has expired.
func (r *Runner) supervise(ctx context.Context, delay time.Duration) *Record {
	s := &supervisor{Runner: r}
	defer s.track(nil)
	for {
		nudged := r.nudged
		if s.failures > 0 {
			nudged = nil // or a chatty handler would set the pace of the retries
		}
		select {
		case <-time.After(delay):
		case <-nudged:
		case <-ctx.Done():
			return nil
		}
		record, err := s.step(ctx)
		switch {
		case errors.Is(err, ErrNotFound):
			return nil
		case err == nil && record.finished():
			return record
		}
		delay = s.delay()
	}
}

func (s *supervisor) delay() time.Duration {
	renewal := s.manager.renewal()
	switch {
	case s.failures > 0:
		// Even the longest leaves several chances to clear a doubt.
		return min(renewal/5, time.Second) >> max(3-s.failures, 0)
	case !s.nextAttempt.IsZero():
		return min(renewal, time.Until(s.nextAttempt))
	}
	return renewal
}

// step makes one write: of the runner's whole state or, after a failure, only of
// the lease, so that a large outcome is not sent in vain. It can safely be repeated.
func (s *supervisor) step(ctx context.Context) (*Record, error) {
	select {
	case s.manager.writers <- struct{}{}:
		defer func() { <-s.manager.writers }()
	case <-ctx.Done():
		return nil, ErrNotFound
	}
	s.mu.Lock()
	message, asking, outcome := s.message, s.asking, s.outcome
	s.dirty = false
	s.mu.Unlock()
	s.track(outcome)

	whole, sent := s.failures == 0 && !time.Now().Before(s.nextAttempt), false
	record, err := s.write(ctx, func(record *Record) bool {
		record.lease, record.doubted = time.Now().Add(s.manager.Lease), time.Time{}
		if sent = whole; whole {
			if record.await(asking, message); outcome != nil {
				record.end(outcome)
			}
		}
		return true
	})
	switch {
	case errors.Is(err, ErrNotFound) || ctx.Err() != nil:
		return nil, ErrNotFound
	case err != nil:
		s.failed(err, sent)
		return nil, err
	case record.finished():
		return record, nil
	case whole:
		s.refusals, s.nextAttempt = 0, time.Time{}
	case s.refusal != nil:
		s.refused()
	case s.nextAttempt.IsZero():
		s.nextAttempt = time.Now() // the backend is back, and has yet to get the whole state
	}
	s.known, s.failures = *record, 0
	if s.countAnswers(record.responses) && whole && asking != nil && record.status == working {
		s.mu.Lock()
		s.asking = nil
		s.mu.Unlock()
		s.answered <- record.responses
	}
	return record, nil
}

// write changes the record, or makes it again if the backend has lost it.
func (r *Runner) write(ctx context.Context, f func(*Record) bool) (*Record, error) {
	record, err := r.manager.change(ctx, r.id, r.owner, f)
	left := time.Until(r.known.expires)
	if !errors.Is(err, errNoRecord) || left < time.Millisecond {
		return record, err
	}
	restored := r.known
	f(&restored)
	_, err = r.manager.Store.Create(ctx, kind, r.id, restored.encode(), left, store.NoLimit)
	return &restored, store.Unavailable(ctx, err)
}

// track starts afresh when the outcome has changed.
func (s *supervisor) track(o *outcome) {
	if o == s.pending {
		return
	}
	if s.release != nil {
		s.release()
	}
	s.pending, s.release, s.refusal, s.refusals, s.nextAttempt = o, nil, nil, 0, time.Time{}
}

func (s *supervisor) failed(err error, sentWhole bool) {
	if s.failures++; sentWhole {
		s.refusal = err
	} else {
		s.manager.logOutage(err)
	}
	if o, r := s.pending, s.Runner; o != nil && s.release == nil {
		s.release = s.manager.outcomes.add(s.owner, o.size(), func() {
			r.replace(o, failure("the task has ended, but its result could not be stored in time: "+FullError(r.manager.byteLimit()).Error()))
		})
	}
}

// refused backs off from a write that the backend does not take while it takes
// others, and in the end fails the task with a record that is small.
func (s *supervisor) refused() {
	m, cause := s.manager, s.refusal
	s.refusal = nil
	s.refusals++
	s.nextAttempt = time.Now().Add(m.Lease / 15 << (min(s.refusals, maxRefusals) - 1))
	switch task := "a task of " + wire.Quote(s.known.Tool); {
	case s.refusals == 2: // one may be the start of an outage
		m.log("the backend does not take the state of "+task+", which will try again", cause)
	case s.refusals == maxRefusals && s.pending != nil && s.pending.size() > failureBytes:
		size := strconv.Itoa(s.pending.size()) + " bytes"
		m.log(task+" has failed, as the backend does not take its result of "+size, cause)
		s.replace(s.pending, failure("the task did its work, but the server could not store its result of "+size))
	}
}

// countAnswers reports whether the task may keep the answers in its record.
func (s *supervisor) countAnswers(responses map[string]mcpjson.Raw) bool {
	size := 0
	for _, response := range responses {
		size += len(response)
	}
	more := size - s.answerBytes
	if more > 0 && !s.holdAnswers(more) {
		return false
	}
	s.answerBytes = max(s.answerBytes, size)
	return true
}
