package mcpclient

import (
	"fmt"
	"sync"
	"time"
)

const (
	// Options.Warn gets at most warningsPerWindow warnings of one kind in a
	// warningWindow, and then a count of the others.
	warningsPerWindow = 20
	warningWindow     = time.Minute
)

// warnings counts the warnings of the current window, by their format.
type warnings struct {
	mu     sync.Mutex
	counts map[string]int
	timer  *time.Timer // ends the window; nil if none is open
}

// warn tells Options.Warn, unless there have been too many like it. format must
// be a constant, since it names the kind.
func (c *Client) warn(format string, args ...any) {
	if c.opts.Warn == nil {
		return
	}
	w := &c.warnings
	w.mu.Lock()
	if w.timer == nil {
		w.counts, w.timer = map[string]int{}, time.AfterFunc(warningWindow, c.endWarningWindow)
	}
	w.counts[format]++
	shown := w.counts[format] <= warningsPerWindow
	w.mu.Unlock()
	if shown {
		c.deliverWarning(fmt.Errorf(format, args...))
	}
}

// endWarningWindow reports how many warnings were left out, if any were.
func (c *Client) endWarningWindow() {
	w, omitted := &c.warnings, 0
	w.mu.Lock()
	for _, count := range w.counts {
		omitted += max(0, count-warningsPerWindow)
	}
	if w.timer != nil {
		w.timer.Stop()
	}
	w.counts, w.timer = nil, nil
	w.mu.Unlock()
	if omitted > 0 {
		c.deliverWarning(fmt.Errorf("%d more warnings like those above were left out", omitted))
	}
}

func (c *Client) deliverWarning(err error) {
	c.callbacks.Lock()
	defer c.callbacks.Unlock()
	c.opts.Warn(err)
}
