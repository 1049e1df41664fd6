package mcpclient

import (
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const (
	// maxQueuedReports is how many reports wait for a slow CallOptions.Progress.
	maxQueuedReports = 1024
	// maxQueuedText limits the text that a queued notification holds on to.
	maxQueuedText = 8 << 10
)

// A progressQueue passes reports from the connection to the caller. It grows as
// needed, since most requests that ask for progress get none.
type progressQueue struct {
	waiting chan struct{} // has a value if there may be reports; nil if none were asked for

	mu      sync.Mutex
	reports []Progress
}

// add never blocks the connection: the caller may itself be waiting on another request.
func (q *progressQueue) add(p Progress) {
	p.Message = strings.Clone(wire.Cut(p.Message, maxQueuedText))
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.reports) == maxQueuedReports {
		q.pop()
	}
	q.reports = append(q.reports, p)
	q.signal()
}

// deliver gives the oldest report to a function, and reports whether there was one.
func (q *progressQueue) deliver(to func(Progress)) bool {
	q.mu.Lock()
	if len(q.reports) == 0 {
		q.mu.Unlock()
		return false
	}
	p := q.pop()
	if len(q.reports) > 0 {
		q.signal()
	}
	q.mu.Unlock()
	to(p)
	return true
}

func (q *progressQueue) pop() (p Progress) {
	p, q.reports[0] = q.reports[0], Progress{}
	q.reports = q.reports[1:]
	return p
}

func (q *progressQueue) signal() {
	select {
	case q.waiting <- struct{}{}:
	default:
	}
}
