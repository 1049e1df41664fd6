package mcp

import (
	"cmp"
	"context"
	"errors"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A job is a piece of a feature's code to run for a request.
type job struct {
	entry *entry
	req   *Request
	// instead, if set, runs in place of the feature's handler.
	instead func(context.Context) error
}

// invoke is the one way in which a feature's code is run.
func (r *run) invoke(ctx context.Context, j job) (Result, error) {
	if !j.entry.hooked() {
		return r.execute(ctx, j)
	}
	h := &hookedRun{run: r, job: j}
	h.inv = Invocation{Method: j.req.Method, Arguments: j.req.Arguments, Caller: (*Caller)(r.from.Caller)}
	r.withState(func(s *runState) { h.inv.TaskID, h.inv.Repeat = s.taskID, s.repeat })

	err := h.through(ctx, j.entry, 0)
	r.withState(func(s *runState) { s.round = "" })
	if err != nil {
		r.withState(func(s *runState) {
			s.dialogue.EndRound()
			s.startRequested = false
		})
		return nil, err
	}
	return h.inv.Result, h.paused
}

func (r *run) execute(ctx context.Context, j job) (Result, error) {
	switch e := j.entry; {
	case j.instead != nil:
		return nil, j.instead(ctx)
	case e.Kind == FeatureResource:
		return e.resource(ctx, j.req)
	case e.Kind == FeaturePrompt:
		if err := e.Prompt.checkRequired(j.req); err != nil {
			return nil, err
		}
		return e.handlePrompt(ctx, j.req)
	case e.Tool.Timeout > 0:
		return r.executeTimed(ctx, e, j.req)
	default:
		return e.handleTool(ctx, j.req)
	}
}

// A hookedRun is a job on its way through the hooks.
type hookedRun struct {
	run *run
	job job
	inv Invocation
	// paused is the error with which the handler stopped to ask or to become a
	// task. Hooks do not get it, so they cannot mistake it for a failure.
	paused error
}

var errHookSkipped = internalError("a hook neither ran the handler nor refused")

// through calls the hooks of an entry's server from the i-th on, then those of
// the servers mounted below it, then the tool's own, then the handler.
func (h *hookedRun) through(ctx context.Context, e *entry, i int) error {
	if h.job.entry.inner != nil {
		ctx = withServer(ctx, e.server)
	}
	hooks, feature, at := e.server.policy.Load().hooks, &e.Feature, i
	if outermost := h.job.entry; i >= len(hooks) && e.inner == nil && outermost.Tool != nil {
		hooks, feature, at = outermost.Tool.Hooks, &outermost.Feature, i-len(hooks)
	}
	switch {
	case at >= len(hooks) && e.inner != nil:
		return h.through(ctx, e.inner, 0)
	case at >= len(hooks):
		return h.execute(ctx)
	}

	var (
		called        bool
		innerErr, err error
	)
	next := func(ctx context.Context) error {
		called = true
		innerErr = h.through(ctx, e, i+1)
		h.inv.Feature = feature
		return innerErr
	}
	h.inv.Feature = feature
	h.run.protect(&err, func() { err = hooks[at](ctx, &h.inv, next) })

	switch _, crashed := errors.AsType[*panicError](err); {
	case innerErr != nil:
		return cmp.Or(err, innerErr)
	case crashed:
		return h.fail(OutcomePanicked, err)
	case !called:
		return h.fail(OutcomeRefused, cmp.Or[error](err, errHookSkipped))
	case err != nil:
		return h.fail(OutcomeFailed, err)
	}
	return nil
}

func (h *hookedRun) fail(outcome Outcome, err error) error {
	h.inv.Outcome, h.inv.Err, h.inv.Result = outcome, err, nil
	return err
}

func (h *hookedRun) execute(ctx context.Context) error {
	var (
		r       = h.run
		result  Result
		err     error
		outcome = OutcomePanicked
	)
	core.Isolate(func() {
		r.protect(&err, func() {
			if result, err = r.execute(ctx, h.job); err == nil {
				err = r.checkSendable(result)
			}
			outcome = r.outcome(ctx, result, err)
		})
	})
	if err != nil && outcome != OutcomeInputRequired && outcome != OutcomeTaskStarted {
		return h.fail(outcome, err)
	}
	h.paused = err
	if err != nil {
		result = nil
	}
	h.inv.Outcome, h.inv.Err, h.inv.Result = outcome, nil, orEmpty(result)
	return nil
}

// orEmpty replaces a handler's nil result, so that a hook can read the fields of any.
func orEmpty(result Result) Result {
	switch result := result.(type) {
	case *ToolResult:
		if result == nil {
			return new(ToolResult)
		}
	case *ResourceResult:
		if result == nil {
			return new(ResourceResult)
		}
	case *PromptResult:
		if result == nil {
			return new(PromptResult)
		}
	}
	return result
}

// checkSendable finds a result that cannot be written while the hooks can still
// hear of it. What generated code made is known to be good.
func (r *run) checkSendable(result Result) error {
	t, ok := result.(*ToolResult)
	if result == nil || ok && (t == nil || len(t.Content)+len(t.Meta) == 0 && r.wroteItself(t)) {
		return nil
	}
	if err := r.writeResult(new(wire.Builder), "", result); err != nil {
		return internalError(err.Error())
	}
	return nil
}

// outcome says how a run ended.
func (r *run) outcome(ctx context.Context, result Result, err error) Outcome {
	if t, _ := result.(*ToolResult); err == nil && (t == nil || !t.IsError) {
		return OutcomeOK
	}
	if _, ok := errors.AsType[*panicError](err); ok {
		return OutcomePanicked
	}
	if stop, ok := errors.AsType[*stopError](err); ok {
		return stop.outcome
	}
	var asking, starting bool
	r.withState(func(s *runState) { asking, starting = s.dialogue.Asking(), s.startRequested })
	_, invalid := errors.AsType[*mcpjson.Faults](err)
	switch {
	case asking && err != nil && !endsRequest(err):
		return OutcomeInputRequired
	case starting && !endsRequest(err):
		return OutcomeTaskStarted
	case errors.Is(err, ErrDeclined) || errors.Is(err, ErrCancelled):
		return OutcomeDeclined
	case invalid:
		return OutcomeInvalidArguments
	case ctx.Err() != nil:
		return interrupted(ctx)
	}
	return OutcomeFailed
}

// interrupted returns the outcome of a run whose context has ended.
func interrupted(ctx context.Context) Outcome {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return OutcomeTimedOut
	}
	return OutcomeCancelled
}

// A stopError is the runtime's own reason for ending a run.
type stopError struct {
	outcome Outcome
	text    string
	cause   error
}

func stopFor(outcome Outcome, cause error) error { return &stopError{outcome, cause.Error(), cause} }

func (e *stopError) Error() string { return e.text }
func (e *stopError) Unwrap() error { return e.cause }

// endsRequest reports whether an error stands although the handler had asked
// something, or had reached StartTask.
func endsRequest(err error) bool {
	_, stopped := errors.AsType[*stopError](err)
	return stopped || ownError(err) != nil
}
