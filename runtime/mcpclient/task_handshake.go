package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// In 2025-11-25 it is the client that asks for a task, and a tool may require it.

// methodTaskResult waits for such a task's end. Its asks come in the meantime.
const methodTaskResult = "tasks/result"

// mayAskForTasks reports whether the server runs calls as tasks of 2025-11-25.
func (c *Client) mayAskForTasks() bool {
	server := c.server.Load()
	return !c.opts.NoTasks && server != nil && !c.revision().Modern() &&
		!absent(server.Capabilities["tasks"].Get("requests").Get("tools").Get("call"))
}

// learnTaskSupport notes whether a listed tool can be called only as a task.
func (c *Client) learnTaskSupport(name string, entry mcpjson.Raw) {
	if c.mayAskForTasks() {
		support, _ := entry.Get("execution").Get("taskSupport").Text()
		c.toolHeaders.put(name, toolHeaders{needsTask: support == "required"})
	}
}

// callInSession calls a tool of a server that mayAskForTasks, as a task if it must be.
func (c *Client) callInSession(ctx context.Context, r request) (mcpjson.Raw, error) {
	name := stringParam(r.params, "name")
	if !c.headersOfTool(ctx, name, false).needsTask {
		result, err := c.roundTrip(ctx, r)
		// With this code, a tool that has come to require a task refuses to run.
		if errorCode(err) != mcp.CodeMethodNotFound || !c.headersOfTool(ctx, name, true).needsTask {
			return result, err
		}
	}
	r.params = maps.Clone(r.params)
	r.params["task"] = object{}
	result, err := c.roundTrip(ctx, r)
	if err != nil || absent(result.Get("task")) {
		return result, err
	}
	id, _ := result.Get("task").Get("taskId").Text()
	if id == "" {
		return nil, errNoTaskID
	}
	err = c.awaitTask(ctx, id, result.Get("task"), r.opts.Progress)
	if err == nil {
		// Not a poll, as an error here may be the task's own.
		result, err = c.do(ctx, request{method: methodTaskResult, params: object{"taskId": id}, relayed: r.relayed})
		if ctx.Err() == nil {
			return result, err
		}
	}
	if !absent(c.Server().Capabilities["tasks"].Get("cancel")) {
		c.cancelTask(ctx, id)
	}
	return result, err
}

// awaitTask polls until a task has ended or wants input, for the sake of its status messages.
func (c *Client) awaitTask(ctx context.Context, id string, state mcpjson.Raw, progress func(Progress)) error {
	began, shown := time.Now(), ""
	for {
		var t struct {
			task
			Interval float64 `json:"pollInterval"`
		}
		if err := c.decode(wire.GetTask, state, &t); err != nil {
			return err
		}
		if progress != nil && t.Message != shown && t.Message != "" {
			shown = t.Message
			progress(Progress{Message: strings.Clone(wire.Cut(shown, maxQueuedText))})
		}
		switch t.Status {
		case "working":
		case "cancelled":
			_, err := t.outcome()
			return err
		case "":
			return errors.New("the server's task has no status")
		default:
			return nil
		}
		t.PollMS = t.Interval
		err := c.pause(ctx, paced(t.interval(), began))
		if err != nil {
			return fmt.Errorf("waiting for the task: %w", err)
		}
		if state, err = c.poll(ctx, wire.GetTask, object{"taskId": id}); err != nil {
			return err
		}
	}
}
