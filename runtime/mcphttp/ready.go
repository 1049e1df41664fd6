package mcphttp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
)

// readyTimeout is how long a check may take.
const readyTimeout = 5 * time.Second

// AddReadyCheck adds a check to /readyz of [Serve] and [Main], which answers 503
// if any returns an error, panics, or takes over 5 s. The answer names the check;
// its error goes to the log. The checks run side by side, and requests that come
// meanwhile share their result.
func (o *Options) AddReadyCheck(name string, check func(context.Context) error) {
	o.checks = append(slices.Clip(o.checks), readyCheck{name, check})
}

type readyCheck struct {
	name  string
	check func(context.Context) error
}

// readiness serves /readyz. That needs no authorization, so however many ask,
// each check runs only once at a time.
type readiness struct {
	h        *Handler
	stopping context.Context

	mu   sync.Mutex
	last map[int]*checkRun // by the check's index
}

// A checkRun is one call of a check.
type checkRun struct {
	ctx  context.Context
	done chan struct{}
	err  error
}

func (rd *readiness) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if rd.stopping.Err() != nil {
		http.Error(w, "shutting down", http.StatusServiceUnavailable)
		return
	}
	var failed []string
	for i, run := range rd.start() {
		<-run.ctx.Done()
		if !run.finished() || run.err != nil {
			failed = append(failed, rd.h.opts.checks[i].name)
		}
	}
	if len(failed) > 0 {
		http.Error(w, "not ready: "+strings.Join(failed, ", "), http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n") // fails only if the client has gone
}

// start returns a run of each check, starting those that are not under way.
func (rd *readiness) start() (runs []*checkRun) {
	rd.mu.Lock()
	defer rd.mu.Unlock()
	if rd.last == nil {
		rd.last = map[int]*checkRun{}
	}
	for i, c := range rd.h.opts.checks {
		if last := rd.last[i]; last == nil || last.finished() {
			rd.last[i] = rd.run(c, last != nil && last.err != nil)
		}
		runs = append(runs, rd.last[i])
	}
	return runs
}

// run starts a check, and logs its result if that differs from the last.
func (rd *readiness) run(c readyCheck, wasFailing bool) *checkRun {
	ctx, cancel := context.WithTimeout(context.Background(), readyTimeout)
	run := &checkRun{ctx: ctx, done: make(chan struct{}), err: errors.New("it ended its goroutine")}
	report := func(err error) {
		switch prefix := "the ready check " + strconv.Quote(c.name); {
		case err != nil && !wasFailing:
			rd.h.server.Warn(prefix + " failed: " + strconv.Quote(process.Redact(err.Error())))
		case err == nil && wasFailing:
			rd.h.server.Inform(prefix + " passes again")
		}
	}
	inTime := context.AfterFunc(ctx, func() { report(errTooSlow) })
	go func() {
		defer cancel()
		defer close(run.done)
		defer func() {
			if value := recover(); value != nil {
				run.err = fmt.Errorf("panic: %v", value)
			}
			if inTime() {
				report(run.err)
			} else {
				run.err = errTooSlow
			}
		}()
		run.err = c.check(ctx)
	}()
	return run
}

var errTooSlow = errors.New("it took over " + readyTimeout.String())

func (r *checkRun) finished() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}
