package mcp_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const withTasks = `{"elicitation":{},"extensions":{"io.modelcontextprotocol/tasks":{}}}`

// taskTest runs a test on the fake clock, with a tool "job" in that mode.
func taskTest(t *testing.T, mode mcp.TaskMode, job func(context.Context, *mcp.Request) (string, error), test func(*testing.T, *mcp.Server, *peer)) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(mcp.Options{MaxTasks: 3, ErrorLog: new(logBuffer)})
		mcp.Must(s.AddTool(mcp.Tool{Name: "job", Task: mode}, textHandler(job)))
		test(t, s, connect(t, s, modern, withTasks))
	})
}

func (p *peer) startTask(params string) (taskID string) {
	p.t.Helper()
	created := p.result("tools/call", join(`"name":"job"`, params))
	same(p.t, created.Get("resultType"), `"task"`)
	return `"taskId":` + string(created.Get("taskId"))
}

// status lets a second pass, and checks the task's status.
func (p *peer) status(taskID, want string) mcpjson.Raw {
	p.t.Helper()
	time.Sleep(time.Second)
	task := p.result("tasks/get", taskID)
	if str(task.Get("status")) != want {
		p.t.Fatalf("the task is %s, want it %s", task, want)
	}
	return task
}

func TestTaskRunsInTheBackgroundUntilItExpires(t *testing.T) {
	taskTest(t, mcp.TaskOptional, func(ctx context.Context, req *mcp.Request) (string, error) {
		mcp.Progress(ctx, 1, 2, "half")
		time.Sleep(10 * time.Second)
		return echo(ctx, req)
	}, func(t *testing.T, s *mcp.Server, p *peer) {
		same(t, p.result("server/discover", "").Get("capabilities").Get("extensions"), `{"io.modelcontextprotocol/tasks":{}}`)
		id := p.startTask(`"arguments":{"a":1}`)
		same(t, p.status(id, "working").Get("statusMessage"), `"half"`)
		p.startTask("")
		p.startTask("")
		says(t, p.call("job", "{}"), "{}") // past the limit it runs without a task
		time.Sleep(time.Minute)
		p.result("tasks/cancel", id) // too late to matter
		says(t, p.status(id, "completed").Get("result"), `{"a":1}`)

		plain := connect(t, s, modern, "{}")
		says(t, plain.call("job", "{}"), "{}")
		plain.fails("tasks/get", id, mcp.CodeMissingCapability, "tasks")

		time.Sleep(time.Hour)
		p.fails("tasks/get", id, mcp.CodeInvalidParams, "expired")
		p.startTask("")
		time.Sleep(time.Minute)
	})
}

func TestTaskFailsOnlyForProtocolErrors(t *testing.T) {
	taskTest(t, mcp.TaskRequired, func(_ context.Context, req *mcp.Request) (string, error) {
		if req.Arguments.Get("panic") != nil {
			panic("secret")
		}
		return "", errors.New("no luck")
	}, func(t *testing.T, s *mcp.Server, p *peer) {
		says(t, p.status(p.startTask(""), "completed").Get("result"), "error: no luck")
		same(t, p.status(p.startTask(`"arguments":{"panic":1}`), "failed").Get("error"), `{"code":-32603,"message":"internal error"}`)
		p.startTask("")
		p.fails("tools/call", `"name":"job"`, mcp.CodeInternalError, "limit of 3 tasks")
		connect(t, s, handshake, withTasks).fails("tools/call", `"name":"job"`, mcp.CodeMissingCapability, "tasks")
	})
}

func TestCancellingATaskCancelsItsHandler(t *testing.T) {
	stopped := false
	taskTest(t, mcp.TaskOptional, func(ctx context.Context, _ *mcp.Request) (string, error) {
		<-ctx.Done()
		stopped = true
		return "finished anyway", nil
	}, func(t *testing.T, _ *mcp.Server, p *peer) {
		id := p.startTask("")
		p.result("tasks/cancel", id)
		if synctest.Wait(); !stopped {
			t.Error("the handler still runs")
		}
		p.status(id, "cancelled")
	})
}

func TestTaskAsksAndTakesAnswersOneByOne(t *testing.T) {
	taskTest(t, mcp.TaskOptional, func(ctx context.Context, _ *mcp.Request) (string, error) {
		a, errA := askName(ctx, "a")
		b, errB := askName(ctx, "b")
		if err := errors.Join(errA, errB); err != nil {
			return "", err
		}
		return a + b, mcp.Confirm(ctx, "c", "Sure?")
	}, func(t *testing.T, _ *mcp.Server, p *peer) {
		id := p.startTask("")
		for _, step := range []struct{ open, answer string }{{"ab", "a"}, {"b", "c"}, {"b", "b"}, {"c", "c"}} {
			open := ""
			for key := range p.status(id, "input_required").Get("inputRequests").Members() {
				open += key
			}
			if open != step.open {
				t.Fatalf("open questions %q, want %q", open, step.open)
			}
			p.result("tasks/update", id+`,"inputResponses":{"`+step.answer+`":`+accept+`}`)
		}
		says(t, p.status(id, "completed").Get("result"), "AdaAda")
	})
}

func TestManualTaskStartsAfterItsQuestions(t *testing.T) {
	effects := 0
	taskTest(t, mcp.TaskManual, func(ctx context.Context, _ *mcp.Request) (string, error) {
		name, err := askName(ctx, "name")
		if err == nil {
			err = mcp.StartTask(ctx)
		}
		if err == nil {
			effects++
		}
		return name, err
	}, func(t *testing.T, _ *mcp.Server, p *peer) {
		same(t, p.call("job", "{}").Get("resultType"), `"input_required"`)
		says(t, p.status(p.startTask(`"inputResponses":{"name":`+accept+`}`), "completed").Get("result"), "Ada")
		if effects != 1 {
			t.Errorf("the work was done %d times", effects)
		}
	})
}

func TestReplicaThatHidesAToolHidesItsTasks(t *testing.T) {
	options := mcp.Options{Backend: new(store.Memory), StateKey: make([]byte, 32)}
	replica := func() *peer {
		s := newServer(options)
		mcp.Must(s.AddTool(mcp.Tool{Name: "job", Task: mcp.TaskRequired}, textHandler(echo)))
		return connect(t, s, modern, withTasks)
	}
	id := replica().startTask("")
	replica().result("tasks/get", id)
	options.ReadOnly = true
	replica().fails("tasks/update", id+`,"inputResponses":{}`, mcp.CodeInvalidParams, "unknown")
}

func TestGeneratedToolIsNoTaskUntilAnEditMakesItOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := mcp.NewServer(mcp.Options{})
		s.AddGeneratedTool(&mcp.Tool{Name: "job"}, textHandler(echo))
		p := connect(t, s, modern, withTasks)
		says(t, p.call("job", "{}"), "{}")
		mcp.Must(s.EditTool("job", func(tool *mcp.Tool) { tool.Task = mcp.TaskOptional }))
		says(t, p.status(p.startTask(""), "completed").Get("result"), "{}")
	})
}

func TestReplicaWithNoTaskToolServesAnothersTasks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := mcp.Options{Backend: new(store.Memory), StateKey: make([]byte, 32)}
		first, second := mcp.NewServer(shared), mcp.NewServer(shared)
		mcp.Must(first.AddTool(mcp.Tool{Name: "job", Task: mcp.TaskRequired}, textHandler(echo)))
		second.AddGeneratedTool(&mcp.Tool{Name: "other"}, textHandler(echo))
		connect(t, second, modern, withTasks).status(connect(t, first, modern, withTasks).startTask(""), "completed")
	})
}
