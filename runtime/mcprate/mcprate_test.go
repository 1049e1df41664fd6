package mcprate_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// limited returns a server whose tool "t" allows two calls an hour, and asks some
// questions. It counts the runs of its handler.
func limited(options mcp.Options, task mcp.TaskMode, questions ...string) (*mcp.Server, *atomic.Int32) {
	s, runs := mcp.NewServer(options), new(atomic.Int32)
	tool := mcp.Tool{Name: "t", Aliases: []string{"old"}, Task: task, Hooks: []mcp.Hook{mcprate.Limit(mcprate.Rate{Count: 2, Per: time.Hour})}}
	mcp.Must(s.AddTool(tool, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		runs.Add(1)
		for _, key := range questions {
			if err := mcp.Confirm(ctx, key, "Sure?"); err != nil {
				return nil, err
			}
		}
		return mcp.TextResult("done"), mcp.StartTask(ctx)
	}))
	return s, runs
}

func expect(t *testing.T, s *mcp.Server, subject, tool, want string) {
	t.Helper()
	result, err := s.CallTool(t.Context(), &mcp.Caller{Subject: subject}, tool, nil)
	if err != nil || result.Text() != want || result.IsError != (want != "done") {
		t.Fatalf("got %+v (%v), want %q", result, err, want)
	}
}

func TestRefusalSaysWhenToRetryAndIsRight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := limited(mcp.Options{MaskErrors: true}, mcp.TaskNever)
		expect(t, s, "ann", "t", "done")
		expect(t, s, "ann", "old", "done")
		expect(t, s, "ann", "t", "t is limited to 2/h calls; retry in 1800s")
		expect(t, s, "bob", "t", "done")
		time.Sleep(1799 * time.Second)
		expect(t, s, "ann", "old", "t is limited to 2/h calls; retry in 1s")
		time.Sleep(time.Second)
		expect(t, s, "ann", "t", "done")
		expect(t, s, "ann", "t", "t is limited to 2/h calls; retry in 1800s")
	})
}

func TestCallIsChargedOnceForAllItsRoundsAndItsTask(t *testing.T) {
	agree := func(context.Context, mcpclient.Form) (any, error) { return map[string]any{}, nil }
	for _, task := range []mcp.TaskMode{mcp.TaskNever, mcp.TaskOptional, mcp.TaskManual} {
		for _, revision := range []string{"2025-11-25", "2026-07-28"} {
			t.Run(fmt.Sprint(task, revision), func(t *testing.T) {
				t.Parallel()
				s, _ := limited(mcp.Options{}, task, "a", "b")
				c := mcptest.Connect(t, s, &mcpclient.Options{Protocol: revision, Ask: agree})
				for _, want := range []string{"done", "done", "t is limited"} {
					if result, err := c.CallTool(t.Context(), "t", nil, nil); err != nil || !strings.HasPrefix(result.Text(), want) {
						t.Fatalf("got %+v (%v), want %q", result, err, want)
					}
				}
			})
		}
	}
}

// round sends one round of a call, and returns the result. The client declares
// forms, and any further capabilities.
func round(t *testing.T, s *mcp.Server, state mcpjson.Raw, answers string, more ...string) mcpjson.Raw {
	t.Helper()
	if state != nil {
		answers += `"requestState":` + string(state) + ","
	}
	answer, err := s.Handle(t.Context(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t",`+answers+
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}`+strings.Join(more, "")+`}}}}`))
	if err != nil || mcpjson.Raw(answer).Get("result") == nil {
		t.Fatalf("got %s (%v)", answer, err)
	}
	return mcpjson.Raw(answer).Get("result")
}

func TestRoundsCannotDodgeTheLimit(t *testing.T) { synctest.Test(t, tryToDodge) }

func tryToDodge(t *testing.T) {
	const yes = `"inputResponses":{"a":{"action":"accept","content":{}}},`
	for name, attempt := range map[string]func(s *mcp.Server, first, last mcpjson.Raw) mcpjson.Raw{
		"replayed": func(s *mcp.Server, first, _ mcpjson.Raw) mcpjson.Raw { return round(t, s, first, yes) },
		"replayed as tasks": func(s *mcp.Server, first, _ mcpjson.Raw) mcpjson.Raw {
			defer synctest.Wait()
			return round(t, s, first, yes, `,"extensions":{"io.modelcontextprotocol/tasks":{}}`)
		},
		"never answering": func(s *mcp.Server, _, last mcpjson.Raw) mcpjson.Raw { return round(t, s, last, "") },
		"without state":   func(s *mcp.Server, _, _ mcpjson.Raw) mcpjson.Raw { return round(t, s, nil, yes) },
	} {
		s, runs := limited(mcp.Options{}, mcp.TaskOptional, "a")
		first := round(t, s, nil, "").Get("requestState")
		last := first
		for range 20 {
			if state := attempt(s, first, last).Get("requestState"); state != nil {
				last = state
			}
		}
		// Two charged runs, and at most one free round.
		if n := runs.Load(); n < 2 || n > 3 {
			t.Errorf("%s: the handler ran %d times", name, n)
		}
	}
	time.Sleep(2 * time.Hour) // lets the tasks expire
}

// A flakyCounter allows everything, while it is up.
type flakyCounter struct {
	store.Memory
	down  bool
	takes int
}

func (c *flakyCounter) Take(context.Context, string, int, time.Duration) (time.Duration, error) {
	if c.takes++; c.down {
		return 0, errors.New("connection refused")
	}
	return 0, nil
}

// A sharedCounter counts by key alone, as Redis does, and never refills.
type sharedCounter struct {
	store.Memory
	mu    sync.Mutex
	taken map[string]int
}

func (c *sharedCounter) Take(_ context.Context, key string, count int, per time.Duration) (time.Duration, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.taken[key]++; c.taken[key] > count {
		return per, nil
	}
	return 0, nil
}

func TestTwoLimitsOfOneRateDoNotChargeEachOther(t *testing.T) {
	s, _ := limited(mcp.Options{Backend: &sharedCounter{taken: map[string]int{}}, StateKey: make([]byte, 32)}, mcp.TaskNever, "sure")
	s.UseHook(mcprate.Limit(mcprate.Rate{Count: 2, Per: time.Hour}))
	c := mcptest.Connect(t, s, &mcpclient.Options{Ask: func(context.Context, mcpclient.Form) (any, error) { return map[string]any{}, nil }})
	for _, want := range []string{"done", "done", "t is limited to 2/h calls; retry in 3600s"} {
		if result, err := c.CallTool(t.Context(), "t", nil, nil); err != nil || result.Text() != want {
			t.Fatalf("got %+v (%v), want %q", result, err, want)
		}
	}
}

func TestOutageFallsBackToLocalCountsAndTheLogSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		counter := new(flakyCounter)
		s, _ := limited(mcp.Options{Name: "s", Backend: counter, StateKey: make([]byte, 32), ErrorLog: &log}, mcp.TaskNever)
		expect(t, s, "ann", "t", "done")
		counter.down = true
		expect(t, s, "ann", "t", "done")
		for range 5 {
			expect(t, s, "ann", "t", "t is limited to 2/h calls; retry in 1800s")
		}
		if counter.takes != 2 {
			t.Errorf("the backend was tried %d times", counter.takes)
		}
		time.Sleep(10 * time.Second)
		expect(t, s, "ann", "t", "t is limited to 2/h calls; retry in 1790s")
		counter.down = false
		time.Sleep(10 * time.Second)
		expect(t, s, "ann", "t", "done")
		const want = "s: warning: rate limits are counted by this replica alone until the backend is back: connection refused\n" +
			"s: rate limits are counted in the backend again\n"
		if log.String() != want {
			t.Errorf("logged %s", &log)
		}
	})
}

func TestRatesAreReadAndWritten(t *testing.T) {
	for text, want := range map[string]mcprate.Rate{
		"100/s": {Count: 100, Per: time.Second}, "10/m": {Count: 10, Per: time.Minute}, "5/h": {Count: 5, Per: time.Hour}, "1/d": {Count: 1, Per: 24 * time.Hour}, "3/10s": {Count: 3, Per: 10 * time.Second},
	} {
		if got, err := mcprate.Parse(text); err != nil || got != want || got.String() != text {
			t.Errorf("%s: got %v (%v)", text, got, err)
		}
	}
	for _, text := range []string{"", "10", "10/", "/s", "0/s", "-1/s", "1.5/s", "1/0s", "1/-1s", "1/week", "99999999999999999999/s"} {
		if got, err := mcprate.Parse(text); err == nil {
			t.Errorf("%q was read as %v", text, got)
		}
	}
}
