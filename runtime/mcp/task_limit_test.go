package mcp_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store/storetest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// largeJobs returns a client of a tool "job" that works for a minute, and returns 600 KiB.
func largeJobs(t *testing.T, options mcp.Options) *peer {
	s := newServer(options)
	mcp.Must(s.AddTool(mcp.Tool{Name: "job", Task: mcp.TaskRequired}, textHandler(func(context.Context, *mcp.Request) (string, error) {
		time.Sleep(time.Minute)
		return strings.Repeat("x", 600<<10), nil
	})))
	return connect(t, s, modern, withTasks)
}

func TestMaxTaskBytesLimitsCallsAndResults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := largeJobs(t, mcp.Options{MaxTaskBytes: 1 << 20})
		large := `"arguments":{"text":"` + strings.Repeat("x", 600<<10) + `"}`
		first := p.startTask(large)
		p.fails("tools/call", `"name":"job",`+large, mcp.CodeInternalError, "1 MiB for tasks (Options.MaxTaskBytes)")
		time.Sleep(time.Minute)
		p.status(first, "completed")

		second := p.startTask(large)
		time.Sleep(time.Minute)
		p.status(second, "completed")
		p.fails("tasks/get", first, mcp.CodeInvalidParams, "its result was dropped")
	})
}

func TestResultThatTheBackendRefusesIsLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, log := new(storetest.Service), new(logBuffer)
		shared.MaxValue.Store(1 << 10)
		p := largeJobs(t, mcp.Options{Backend: shared.Link(), StateKey: make([]byte, 32), ErrorLog: log})
		id := p.startTask("")
		time.Sleep(2 * time.Minute)
		if p.status(id, "failed"); !strings.Contains(log.String(), "out of memory") {
			t.Errorf("logged %q", log)
		}
	})
}

func TestHookHearsThatATaskCouldNotStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		shared.MaxValue.Store(1)
		s := newServer(mcp.Options{Backend: shared.Link(), StateKey: make([]byte, 32)})
		mcp.Must(s.AddTool(mcp.Tool{Name: "job", Task: mcp.TaskManual}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
			return nil, mcp.StartTask(ctx)
		}))
		a := audited(s)
		p := connect(t, s, modern, `{"extensions":{"io.modelcontextprotocol/tasks":{}}}`)
		p.fails("tools/call", `"name":"job"`, mcp.CodeInternalError, "")
		a.shows(t, "job task_started", "job refused again")
	})
}
