package mcpproxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	// The bounds of the wait between two polls of a task.
	shortestPoll = 20 * time.Millisecond
	longestPoll  = time.Hour
	// cancelTimeout is how long an upstream has to take a task's cancellation.
	cancelTimeout = 5 * time.Second
)

// startTask follows an upstream's task. For a caller that has tasks, it does so in a
// task of the server's own, which no other caller can see or cancel.
func (c *call) startTask(ctx context.Context, l *link, seed *relay.Result) (*relay.Result, error) {
	if seed.Get("taskId").Kind() != mcpjson.String {
		return nil, c.proxy.malformed(errors.New("its task has no taskId"))
	}
	h := c.hold(ctx, l, func(ctx context.Context) (*relay.Result, error) { return c.followTask(ctx, l, seed) })
	if err := c.park(h); err != nil {
		h.cancel()
		return nil, err
	}
	if err := mcp.StartTask(ctx); err != nil {
		return nil, err
	}
	return c.resume(ctx, h.id, nil)
}

// followTask polls a task until it is over, and cancels it on giving up.
func (c *call) followTask(ctx context.Context, l *link, seed *relay.Result) (*relay.Result, error) {
	id := with(nil, "taskId", seed.Get("taskId"))
	task, err := c.pollTask(ctx, l, id, seed)
	if err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelTimeout)
		defer cancel()
		_, _ = c.send(ctx, l, wire.CancelTask, id)
		return nil, err
	}
	status := wire.Text(task.Get("status"))
	if failure := task.Get("error"); status == "failed" && failure.Kind() == mcpjson.Object {
		code, _ := failure.Get("code").Int()
		return nil, c.passOn(mcp.Error{Code: cmp.Or(int(code), mcp.CodeInternalError), Message: wire.Text(failure.Get("message")), Data: failure.Get("data")})
	} else if status != "completed" {
		reason := cmp.Or(wire.Text(task.Get("statusMessage")), "it gave no reason")
		return nil, mcp.Public(fmt.Errorf("the task of %s ended as %s: %s", c.proxy.subject(), status, reason))
	}
	result, err := relay.ParseResult(task.Get("result"), relay.Outline{})
	if err != nil {
		return nil, c.proxy.malformed(err)
	}
	return result, nil
}

// pollTask returns the final state of a task.
func (c *call) pollTask(ctx context.Context, l *link, id mcpjson.Raw, task *relay.Result) (_ *relay.Result, err error) {
	answered := map[string]bool{}
	for polls := 0; ; polls++ {
		status := wire.Text(task.Get("status"))
		switch {
		case polls > 0 && (status == "completed" || status == "failed" || status == "cancelled"):
			return task, nil
		case status == "":
			return nil, c.proxy.malformed(errors.New("its task has no status"))
		}
		if message := wire.Text(task.Get("statusMessage")); message != "" {
			mcp.Progress(c.frontContext(), float64(polls), 0, message)
		}
		// A question stays in the status until the upstream has taken in its answer.
		questions := maps.Collect(task.Get("inputRequests").Members())
		maps.DeleteFunc(questions, func(key string, _ mcpjson.Raw) bool { return answered[key] })
		for key := range questions {
			answered[key] = true
		}
		if len(questions) > 0 {
			err = c.answerTask(ctx, l, id, questions)
		} else if polls > 0 || status == "working" {
			err = pause(ctx, pollInterval(task))
		}
		if err != nil {
			return nil, err
		}
		if task, err = c.send(ctx, l, wire.GetTask, id); err != nil {
			return nil, err
		}
	}
}

func pollInterval(task *relay.Result) time.Duration {
	ms, ok := task.Get("pollIntervalMs").Int()
	if !ok || ms <= 0 {
		return time.Second
	}
	return max(time.Duration(min(ms, longestPoll.Milliseconds()))*time.Millisecond, shortestPoll)
}

func (c *call) answerTask(ctx context.Context, l *link, id mcpjson.Raw, questions map[string]mcpjson.Raw) error {
	all := c.proxy.answerRoots(questions)
	answers, err := c.held.ask(ctx, questions)
	if err != nil {
		return err
	}
	for key, answer := range answers {
		all = with(all, key, answer)
	}
	if err := checkAnswers(all, c.caller.Revision); err != nil {
		return err
	}
	_, err = c.send(ctx, l, wire.UpdateTask, with(id, "inputResponses", all))
	return err
}
