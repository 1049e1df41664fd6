package mcp

import (
	"context"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Hook wraps every run of a feature's code: tools, resources and prompts, their
// completers and listers, the body of a task, and each run that follows an ask.
// Where [Middleware] sees requests and what the client is told, a hook sees runs
// and what really happened. It suits audit logs, traces and rate limits.
//
// The hook calls next to run the handler, with ctx or a context made from it, and
// must not return while next is running. next fills in the end of inv, and
// returns the error that the run would fail with. That is nil for a run that
// stops to ask or to become a task, and for a result that has IsError set.
//
// An error from the hook takes the place of the handler's. Returning one without
// calling next refuses the run. Returning nil never undoes a failure.
//
// Under a hook, the handler runs on a goroutine of its own.
type Hook func(ctx context.Context, inv *Invocation, next func(context.Context) error) error

// UseHook adds hooks. What is added first is outermost.
func (s *Server) UseHook(hooks ...Hook) {
	s.changePolicy(func(p *policy) { p.hooks = slices.Concat(p.hooks, hooks) })
}

// An Invocation is one run of a handler. Its Arguments and Result are in buffers
// that are reused once the hook has returned: copy what must last longer.
type Invocation struct {
	Feature *Feature
	// Method says which of the feature's functions runs: its handler for
	// "tools/call", "resources/read" and "prompts/get", a completer for
	// "completion/complete", and a template's List for "resources/list".
	Method string
	// Arguments are as in [Request]. The handler has yet to check them.
	Arguments mcpjson.Raw
	// Caller is nil where there is no authorization.
	Caller *Caller
	// TaskID is the id of the task that this run is part of, or "".
	TaskID string
	// Repeat is set if the run continues one that ended in [OutcomeInputRequired]
	// or [OutcomeTaskStarted].
	Repeat bool

	// Outcome says how the run ended. It and the fields below are set by next.
	Outcome Outcome
	// Err is the handler's own error, whatever inner hooks have made of it, or
	// else what stopped or refused the run. It is nil if next returned nil.
	Err error
	// Result is what a tool, resource or prompt returned, and never a nil pointer.
	// It is nil if the run failed with an error, or stopped to ask or to become a
	// task. The hook may replace it with another of the same type.
	Result Result
}

// An Outcome says how a run ended. Later releases may add more.
type Outcome string

// The outcomes.
const (
	OutcomeOK Outcome = "ok"
	// OutcomeFailed is any error that has no outcome of its own, or a tool's
	// result that has IsError set.
	OutcomeFailed Outcome = "failed"
	// OutcomeInvalidArguments means that the arguments did not decode.
	OutcomeInvalidArguments Outcome = "invalid_arguments"
	// OutcomeRefused means that an inner hook or a limit kept the handler from
	// running.
	OutcomeRefused Outcome = "refused"
	// OutcomeTimedOut means that the tool's timeout or another deadline passed.
	OutcomeTimedOut Outcome = "timed_out"
	// OutcomeCancelled means that the client or a shutdown cancelled the run.
	OutcomeCancelled Outcome = "cancelled"
	// OutcomePanicked means a panic, or a call of runtime.Goexit.
	OutcomePanicked Outcome = "panicked"

	// OutcomeInputRequired means that the handler asked the client something. If
	// a client of revision 2026-07-28 never answers, outside a task, this is the
	// last that the server hears of the request.
	OutcomeInputRequired Outcome = "input_required"
	// OutcomeUnanswered means that the server waited for an answer in vain. The
	// hook is called once more to say so, and the handler does not run.
	OutcomeUnanswered Outcome = "unanswered"
	// OutcomeDeclined means that the handler returned [ErrDeclined] or
	// [ErrCancelled]: the user did not agree.
	OutcomeDeclined Outcome = "declined"
	// OutcomeTaskStarted means that the handler stopped at [StartTask].
	OutcomeTaskStarted Outcome = "task_started"
)
