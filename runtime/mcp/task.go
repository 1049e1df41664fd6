package mcp

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/task"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// useTasks adds the tasks extension, once. Whatever can bring a server a task calls
// it, and a program that has nothing of the kind does not link this file.
func (s *Server) useTasks() {
	s.addTasks.Do(func() { Must(s.addExtension(s.tasksExtension())) })
}

// tasksExtension has methods that work even where it is not declared, as another
// replica may have the tool.
func (s *Server) tasksExtension() Extension {
	runsAsTask := func(e *entry) bool { return e.Tool.Task != TaskNever && !e.hiddenFromAll() }
	return Extension{
		Name:     wire.TasksExtension,
		Methods:  map[string]Handler{wire.GetTask: getTask, wire.UpdateTask: updateTask, wire.CancelTask: cancelTask},
		Since:    wire.Rev20260728.String(),
		Mutual:   true,
		Declared: func() bool { return slices.ContainsFunc(s.catalog.List(catalog.Tools), runsAsTask) },
	}
}

func (in *instance) taskManager() *task.Manager {
	if in.tasks.Load() == nil {
		in.tasks.CompareAndSwap(nil, &task.Manager{
			Store: in.opts.Backend, Hub: in.core.Hub, Log: in.core.Log,
			TTL: in.opts.TaskTTL, Lease: in.opts.TaskLease, Limit: in.opts.MaxTasks, MaxBytes: in.opts.MaxTaskBytes,
		})
	}
	return in.tasks.Load().(*task.Manager)
}

var errStartTask = errors.New("the call continues as a task")

// StartTask marks the point from which a [TaskManual] tool runs as a task, so
// that it can check its arguments or ask its questions first. Like an ask, it
// returns an error that the handler must return; the handler is then run again
// from the top, in a task and with its answers, and StartTask returns nil. It
// also returns nil if the client cannot follow tasks, and the call goes on.
func StartTask(ctx context.Context) (err error) {
	runFrom(ctx).withState(func(s *runState) {
		if s.mayStart {
			s.startRequested, err = true, errStartTask
		}
	})
	return err
}

func (r *run) callTaskTool(ctx context.Context, e *entry, req *Request) (Result, error) {
	mode := e.Tool.Task
	switch can := r.can(wire.CanRunTasks); {
	case !can && mode == TaskRequired:
		return nil, missingCapability(wire.CanRunTasks)
	case !can:
		return r.runTool(ctx, e, req)
	case mode == TaskManual:
		if result, start, err := r.runUntilStartTask(ctx, e, req); !start {
			return result, err
		}
	}
	result, err := r.startTask(ctx, e, req)
	if _, full := errors.AsType[task.FullError](err); full && mode != TaskRequired {
		return r.runTool(ctx, e, req)
	}
	if err != nil && mode == TaskManual {
		return r.giveUp(ctx, job{entry: e, req: req}, stopFor(OutcomeRefused, err))
	}
	return result, err
}

// runUntilStartTask runs a TaskManual tool, and reports whether it stopped to
// become a task.
func (r *run) runUntilStartTask(ctx context.Context, e *entry, req *Request) (result Result, start bool, err error) {
	r.withState(func(s *runState) { s.mayStart = true })
	result, err = r.runTool(ctx, e, req)
	failed, _ := result.(*ToolResult)
	r.withState(func(s *runState) {
		start = s.startRequested && failed != nil && failed.IsError
		s.mayStart, s.startRequested, s.repeat = false, false, true
	})
	return result, start, err
}

func (r *run) startTask(ctx context.Context, e *entry, req *Request) (Result, error) {
	// The task outlives the connection's buffers, and has no peer.
	call := &core.Call{Origin: r.from, In: slices.Clone(r.call.Msg.Data)}
	r.server.core.Parse(call)
	background := &run{server: r.server, from: r.from, req: *req.detach(), entry: e, rev: r.rev, call: call, state: new(runState)}
	background.req.run, background.req.codec = background, call
	r.withState(func(s *runState) {
		background.state.dialogue.Restore(s.dialogue.Save())
		background.state.repeat, background.state.round = s.repeat, s.round
	})

	record := &task.Record{Owner: r.from.Caller.Owner(), Tool: e.Name, Scopes: e.Scopes, CallBytes: len(call.In)}
	err := r.server.taskManager().Start(ctx, record, func(ctx context.Context, runner *task.Runner) (result, failure mcpjson.Raw) {
		background.Context, background.state.task, background.state.taskID = ctx, runner, record.ID
		return background.work(withServer(background, e.home()))
	})
	return reply{kind: "task", members: func(e encoder) { record.Write(e.Builder) }}, err
}

// work is the body of a task.
func (r *run) work(ctx context.Context) (result, failure mcpjson.Raw) {
	defer r.end()
	var (
		b   wire.Builder
		err error
	)
	core.Isolate(func() {
		r.protect(&err, func() {
			var outcome Result
			if outcome, err = r.runTool(ctx, r.entry, &r.req); err == nil {
				err = r.writeResult(&b, "", outcome)
			}
		})
	})
	if err == nil {
		return b.B, nil
	}
	refusal := r.protocolError(err)
	b = wire.Builder{}
	b.Error("", refusal.Code, refusal.Message, refusal.Data)
	return nil, b.B
}

func getTask(ctx context.Context, req *Request) (Result, error) {
	record, err := req.run.findTask(ctx, req.Name)
	return reply{members: func(e encoder) { record.Write(e.Builder) }}, taskError(err)
}

func cancelTask(ctx context.Context, req *Request) (Result, error) {
	record, err := req.run.findTask(ctx, req.Name)
	if err == nil {
		err = req.run.server.taskManager().Cancel(ctx, record)
	}
	return reply{}, taskError(err)
}

func updateTask(ctx context.Context, req *Request) (Result, error) {
	r := req.run
	record, err := r.findTask(ctx, req.Name)
	switch responses := r.call.Msg.InputResponses; {
	case err != nil:
	case responses.Kind() != mcpjson.Object:
		err = invalidParams(`tasks/update needs "inputResponses", an object`)
	default:
		err = r.server.taskManager().Answer(ctx, record, responses)
	}
	return reply{}, taskError(err)
}

// findTask returns a task that the request may know of.
func (r *run) findTask(ctx context.Context, id string) (*task.Record, error) {
	record, err := r.server.taskManager().Get(ctx, id, r.from.Caller.Owner())
	if err != nil {
		return nil, err
	}
	// The tool may be one that only another replica has, so the record's scopes count.
	if e := r.server.catalog.Find(catalog.Tools, record.Tool); e != nil && e.judge(ctx, &r.from).Has(catalog.Hidden) {
		return nil, task.ErrNotFound
	}
	if !holdsScopes(&r.from, record.Scopes) {
		return nil, r.insufficientScope(record.Scopes)
	}
	return record, nil
}

func taskError(err error) error {
	if errors.Is(err, task.ErrNotFound) {
		return invalidParams(err.Error())
	}
	return err
}
