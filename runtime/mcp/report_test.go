package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// logLines is a log that a test can wait on: each write is one line.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

type logRecord struct {
	Level, Msg, Method, Feature, Caller, Task, Outcome, Error string
	ErrorID                                                   string   `json:"error_id"`
	Duration                                                  *float64 `json:"duration_ms"`
	line                                                      string
}

// finished returns the next record of a handler that did not merely stop to ask.
func (l logLines) finished(t *testing.T) logRecord {
	t.Helper()
	for {
		r := logRecord{line: receive(t, l)}
		if err := json.Unmarshal([]byte(r.line), &r); err != nil {
			t.Fatalf("%v: %s", err, r.line)
		}
		if r.Msg == "handler finished" && r.Outcome != "input_required" {
			return r
		}
	}
}

var errDatabase = errors.New("pq: no table orders_v2")

// troubledServer has a feature for each way in which a run can end.
func troubledServer(options mcp.Options) (s *mcp.Server, started chan struct{}) {
	s, started = mcp.NewServer(options), make(chan struct{}, 1)
	add := func(tool mcp.Tool, f func(context.Context, *mcp.Request) error) {
		mcp.Must(s.AddTool(tool, func(ctx context.Context, req *mcp.Request) (*mcp.ToolResult, error) { return nil, f(ctx, req) }))
	}
	fails := func(err error) func(context.Context, *mcp.Request) error {
		return func(context.Context, *mcp.Request) error { return err }
	}
	add(mcp.Tool{Name: "ok"}, fails(nil))
	add(mcp.Tool{Name: "fail"}, fails(errDatabase))
	add(mcp.Tool{Name: "task", Task: mcp.TaskOptional}, fails(errDatabase))
	add(mcp.Tool{Name: "public"}, fails(fmt.Errorf("%w: %w", errDatabase, mcp.Public(errors.New("no such order")))))
	add(mcp.Tool{Name: "received"}, fails(&mcp.Error{Code: 7, Message: errDatabase.Error(), Received: true}))
	add(mcp.Tool{Name: "missing"}, fails(fmt.Errorf("%w: %w", errDatabase, fs.ErrNotExist)))
	add(mcp.Tool{Name: "panic"}, func(_ context.Context, req *mcp.Request) error {
		text, _ := req.Arguments.Get("panic").Text()
		panic("boom" + text)
	})
	add(mcp.Tool{Name: "ask"}, func(ctx context.Context, _ *mcp.Request) error {
		return fmt.Errorf("%w: %w", errDatabase, mcp.Confirm(ctx, "k", "Sure?"))
	})
	add(mcp.Tool{Name: "slow", Timeout: time.Millisecond}, func(ctx context.Context, _ *mcp.Request) error {
		<-ctx.Done()
		return ctx.Err()
	})
	add(mcp.Tool{Name: "hang"}, func(ctx context.Context, _ *mcp.Request) error {
		started <- struct{}{}
		<-ctx.Done()
		return ctx.Err()
	})
	add(mcp.Tool{Name: "decode"}, func(_ context.Context, req *mcp.Request) error {
		d := req.Decoder()
		for fields := d.Object([]mcpjson.Field{{Name: "card"}}); fields.Next(); {
			d.Bool()
		}
		return d.Err()
	})
	for uri, err := range map[string]error{"app://fail": errDatabase, "app://missing": fmt.Errorf("%w: %w", errDatabase, fs.ErrNotExist)} {
		mcp.Must(s.AddResource(mcp.Resource{URI: uri, Name: "r"}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) { return nil, err }))
	}
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "fail"}, func(context.Context, *mcp.Request) (*mcp.PromptResult, error) { return nil, errDatabase }))
	return s, started
}

var declining = &mcpclient.Options{Ask: func(context.Context, mcpclient.Form) (any, error) { return nil, mcp.ErrDeclined }}

// told returns all that a client is told of a call.
func told(ctx context.Context, c *mcpclient.Client, tool string) string {
	result, err := c.CallTool(ctx, tool, map[string]string{"card": "4111-1111"}, nil)
	if err != nil {
		return err.Error()
	}
	return result.Text()
}

func TestEachEndOfARunHasItsRecord(t *testing.T) {
	log := make(logLines, 100)
	s, started := troubledServer(mcp.Options{Logger: slog.New(slog.NewJSONHandler(log, nil))})
	mcptest.EachEra(t, s, declining, func(t *testing.T, c *mcpclient.Client) {
		for _, want := range []logRecord{
			{Feature: "ok", Level: "INFO", Outcome: "ok"},
			{Feature: "fail", Level: "WARN", Outcome: "failed", Error: "orders_v2"},
			{Feature: "task", Level: "WARN", Outcome: "failed", Error: "orders_v2"},
			{Feature: "ask", Level: "INFO", Outcome: "declined", Error: "declined"},
			{Feature: "panic", Level: "ERROR", Outcome: "panicked", Error: "panic: boom"},
			{Feature: "slow", Level: "WARN", Outcome: "timed_out", Error: "timed out after 1ms"},
			{Feature: "hang", Level: "INFO", Outcome: "cancelled", Error: "canceled"},
			{Feature: "decode", Level: "WARN", Outcome: "invalid_arguments"},
		} {
			ctx, cancel := context.WithCancel(t.Context())
			if want.Feature == "hang" {
				go func() { <-started; cancel() }()
			}
			told(ctx, c, want.Feature)
			cancel()
			got := log.finished(t)
			inTask := want.Feature == "task" && c.Server().Protocol == modern
			if got.Feature != want.Feature || got.Level != want.Level || got.Outcome != want.Outcome || got.Method != "tools/call" ||
				!strings.Contains(got.Error, want.Error) || got.Duration == nil || (got.Task != "") != inTask || strings.Contains(got.line, "4111") {
				t.Errorf("logged %s want %+v", got.line, want)
			}
		}
	})
	if _, err := s.CallTool(t.Context(), &mcp.Caller{Subject: "ann\nlevel=ERROR"}, "ok", nil); err != nil {
		t.Fatal(err)
	}
	if got := log.finished(t); got.Caller != "ann\nlevel=ERROR" || len(log) > 0 {
		t.Errorf("logged %s and %d more", got.line, len(log))
	}
}

var maskID = regexp.MustCompile(`under the id (\w{12})`)

func TestMaskedErrorsBecomeAnIDThatTheLogExplains(t *testing.T) {
	log := make(logLines, 100)
	s, _ := troubledServer(mcp.Options{MaskErrors: true, Logger: slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: slog.LevelError}))})
	mcptest.EachEra(t, s, nil, func(t *testing.T, c *mcpclient.Client) {
		check := func(answer any) {
			t.Helper()
			text, got := fmt.Sprint(answer), log.finished(t)
			if id := maskID.FindStringSubmatch(text); id == nil || id[1] != got.ErrorID || strings.Contains(text, "orders_v2") || !strings.Contains(got.Error, "orders_v2") {
				t.Errorf("the client got %q, and the log %s", text, got.line)
			}
		}
		for _, tool := range []string{"fail", "task", "received", "missing"} {
			check(told(t.Context(), c, tool))
		}
		_, err := c.ReadResource(t.Context(), "app://fail", nil)
		check(err)
		_, err = c.GetPrompt(t.Context(), "fail", nil, nil)
		check(err)
	})
}

func TestMaskingSparesWhatWasWrittenForTheClient(t *testing.T) {
	log := make(logLines, 100)
	s, _ := troubledServer(mcp.Options{MaskErrors: true, ErrorLog: log})
	mcptest.EachEra(t, s, declining, func(t *testing.T, c *mcpclient.Client) {
		for tool, want := range map[string]string{
			"public": "no such order", "ask": "the user declined", "slow": "slow timed out after 1ms",
			"decode": "Invalid arguments for decode:\n- card: must be true or false, got \"4111-1111\"",
		} {
			if got := told(t.Context(), c, tool); got != want {
				t.Errorf("%s: got %q, want %q", tool, got, want)
			}
		}
		if _, err := c.ReadResource(t.Context(), "app://missing", nil); err == nil || !strings.Contains(err.Error(), "resource not found") {
			t.Errorf("got %v", err)
		}
		// Without a Logger, ErrorLog explains the id.
		id := maskID.FindStringSubmatch(told(t.Context(), c, "fail"))
		if line := receive(t, log); id == nil || !strings.Contains(line, id[1]+` in "fail": pq: no table`) {
			t.Errorf("the id is %q, and the log has %q", id, line)
		}
	})
}

func TestMaskingCoversCustomMethods(t *testing.T) {
	log := make(logLines, 100)
	s := mcp.NewServer(mcp.Options{MaskErrors: true, ErrorLog: log})
	fails := func(err error) mcp.Handler {
		return func(context.Context, *mcp.Request) (mcp.Result, error) { return nil, err }
	}
	mcp.Must(s.AddExtension(mcp.Extension{Name: "com.example/orders", Methods: map[string]mcp.Handler{
		"orders/fail":   fails(errDatabase),
		"orders/refuse": fails(fmt.Errorf("%w: %w", errDatabase, &mcp.Error{Code: 7, Message: "no such order"})),
	}}))
	mcptest.EachEra(t, s, nil, func(t *testing.T, c *mcpclient.Client) {
		_, err := c.Do(t.Context(), "orders/fail", nil, nil)
		id := maskID.FindStringSubmatch(fmt.Sprint(err))
		if id == nil || strings.Contains(err.Error(), "orders_v2") {
			t.Fatalf("got %v", err)
		}
		if line := receive(t, log); !strings.Contains(line, id[1]+` in "orders/fail": pq: no table`) {
			t.Errorf("the log has %q", line)
		}
		_, err = c.Do(t.Context(), "orders/refuse", nil, nil)
		if own, ok := errors.AsType[*mcp.Error](err); !ok || own.Code != 7 || own.Message != "no such order" {
			t.Errorf("got %v", err)
		}
	})
}

func TestPanicCannotForgeALineOfErrorLog(t *testing.T) {
	log := make(logLines, 1)
	s, _ := troubledServer(mcp.Options{ErrorLog: log})
	if _, err := s.CallTool(t.Context(), nil, "panic", mcpjson.Raw(`{"panic":"\nforged"}`)); err == nil {
		t.Error("the call succeeded")
	}
	if text := receive(t, log); !strings.Contains(text, `boom\nforged`) {
		t.Errorf("logged %s", text)
	}
}

func TestToolsOwnHooksRunInnermostAndForItAlone(t *testing.T) {
	var order []string
	hook := func(name string) mcp.Hook {
		return func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
			order = append(order, name+":"+inv.Feature.Name)
			return next(ctx)
		}
	}
	parent, child := mcp.NewServer(mcp.Options{}), mcp.NewServer(mcp.Options{})
	parent.UseHook(hook("parent"))
	child.UseHook(hook("child"))
	nothing := func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return nil, nil }
	mcp.Must(child.AddTool(mcp.Tool{Name: "a", Hooks: []mcp.Hook{hook("first"), hook("second")}}, nothing))
	mcp.Must(child.AddTool(mcp.Tool{Name: "b"}, nothing))
	mcp.Must(parent.Mount("m", child))
	for _, name := range []string{"m_a", "m_b"} {
		if _, err := parent.CallTool(t.Context(), nil, name, nil); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := strings.Join(order, " "), "parent:m_a child:a first:m_a second:m_a parent:m_b child:b"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
