package task

import (
	"context"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
)

// copyLeases is for how many leases a runner keeps a copy of a stored outcome.
const copyLeases = 4

// retire takes over when the task's record is finished or, if nil, has expired.
func (r *Runner) retire(final *Record) {
	r.known.requests, r.known.responses = nil, nil
	r.mu.Lock()
	r.asking, r.outcome = nil, &outcome{status: cancelled}
	r.mu.Unlock()
	switch {
	case final == nil:
		r.close()
	case store.InMemory(r.manager.Store):
		r.manager.countStored(final)
		r.close()
	default:
		r.known.lease = final.lease
		r.keepCopy(final.outcome())
	}
}

// countStored puts an outcome that the store holds in memory under the budget.
func (m *Manager) countStored(final *Record) {
	id := final.ID
	release := m.outcomes.add(final.Owner, final.outcome().size(), func() {
		// The record stays, to say what became of the result. Memory cannot fail.
		_ = store.Update(context.Background(), m.Store, kind, id, func(old []byte) ([]byte, time.Duration, error) {
			if old == nil {
				return nil, 0, nil
			}
			r := decode(id, old)
			r.dropped, r.message = true, ""
			return r.encode(), time.Until(r.expires), nil
		})
	})
	time.AfterFunc(time.Until(final.expires), release)
}

// keepCopy holds an outcome, because a backend that fails over may lose its last
// writes. At each nudge, and once more before it lets go, the runner looks
// whether the record is still finished, and writes the outcome again if not.
func (r *Runner) keepCopy(o *outcome) {
	m := r.manager
	ctx, forget := context.WithDeadline(context.Background(), r.known.expires)
	release := m.outcomes.add(r.owner, o.size(), func() {
		forget()
		r.nudge()
	})
	until := time.Now().Add(copyLeases * m.Lease)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.outcome = o
	r.recheck = time.AfterFunc(time.Until(until), func() {
		select {
		case <-r.nudged:
		default:
		}
		last, renewed := !time.Now().Before(until), r.known.lease
		final := r.supervise(ctx, 0)
		if final != nil && final.lease.After(renewed) { // it was written again
			r.known.lease, until, last = final.lease, time.Now().Add(copyLeases*m.Lease), false
		}
		if final == nil || last {
			forget()
			release()
			r.close()
			r.mu.Lock()
			defer r.mu.Unlock()
			r.outcome = &outcome{status: cancelled} // a handler's stray goroutine may hold the runner
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.nudged) > 0 {
			r.recheck.Reset(0)
		} else {
			r.recheck.Reset(time.Until(until))
		}
	})
	if ctx.Err() != nil && r.recheck.Stop() { // the budget has dropped it already
		r.recheck.Reset(0)
	}
}
