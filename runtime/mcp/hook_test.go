package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An audit records a line for each run.
type audit struct {
	mu    sync.Mutex
	lines []string
}

func audited(s *mcp.Server) *audit {
	a := new(audit)
	s.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
		err := next(ctx)
		line := inv.Feature.Name + " " + string(inv.Outcome)
		if inv.Repeat {
			line += " again"
		}
		if inv.TaskID != "" {
			line += " in a task"
		}
		if inv.Err != nil {
			line += ": " + inv.Err.Error()
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		a.lines = append(a.lines, line)
		return err
	})
	return a
}

// shows checks the lines since it was last called, by their beginnings.
func (a *audit) shows(t *testing.T, want ...string) {
	t.Helper()
	a.mu.Lock()
	defer a.mu.Unlock()
	if !slices.EqualFunc(a.lines, want, strings.HasPrefix) {
		t.Fatalf("the hook saw %q, want %q", a.lines, want)
	}
	a.lines = nil
}

func failing(err error) func(context.Context, *mcp.Request) (string, error) {
	return func(context.Context, *mcp.Request) (string, error) { return "", err }
}

func untilCancelled(ctx context.Context, _ *mcp.Request) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

func goexit(context.Context, *mcp.Request) (string, error) {
	runtime.Goexit()
	return "unreachable", nil
}

func returning(result *mcp.ToolResult) mcp.ToolHandler {
	return func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return result, nil }
}

func TestHookSeesEachTrueOutcome(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(mcp.Options{ErrorLog: new(logBuffer)})
		a := audited(s)
		addTool(s, "fails", failing(errors.New("no disk")))
		addTool(s, "refuses", failing(&mcp.Error{Code: 7, Message: "seven"}))
		addTool(s, "panics", func(context.Context, *mcp.Request) (string, error) { panic("boom") })
		addTool(s, "exits", goexit)
		addTool(s, "waits", untilCancelled)
		addTool(s, "decodes", func(_ context.Context, req *mcp.Request) (string, error) {
			d := req.Decoder()
			return d.String(), d.Err()
		})
		mcp.Must(s.AddTool(mcp.Tool{Name: "slow", Aliases: []string{"old"}, Timeout: time.Second}, textHandler(untilCancelled)))
		mcp.Must(s.AddTool(mcp.Tool{Name: "marks"}, returning(&mcp.ToolResult{IsError: true})))
		mcp.Must(s.AddTool(mcp.Tool{Name: "garbles"}, returning(&mcp.ToolResult{Structured: mcpjson.Raw("{")})))

		p := connect(t, s, modern, "{}")
		for _, c := range [][3]string{
			{"echo", "echo ok", `"text":"{}"`},
			{"fails", "fails failed: no disk", `"isError":true`},
			{"refuses", "refuses failed: seven", `"code":7`},
			{"marks", "marks failed", `"isError":true`},
			{"garbles", "garbles failed: the result cannot be sent", `"code":-32603`},
			{"panics", "panics panicked: panic: boom", `"message":"internal error"`},
			{"exits", "exits panicked: panic: runtime.Goexit", `"message":"internal error"`},
			{"decodes", "decodes invalid_arguments", "Invalid arguments for decodes"},
			{"old", "slow timed_out: slow timed out after 1s", "slow timed out after 1s"},
		} {
			if answer := p.answer(p.send("tools/call", `"name":"`+c[0]+`"`)); !strings.Contains(string(answer), c[2]) {
				t.Errorf("%s was answered with %s, want %s", c[0], answer, c[2])
			}
			a.shows(t, c[1])
		}

		p.cancel(p.send("tools/call", `"name":"waits"`))
		time.Sleep(time.Second)
		a.shows(t, "waits cancelled")
		p.fails("tools/call", `"name":"made-up"`, mcp.CodeInvalidParams, "unknown tool")
		a.shows(t)
	})
}

func TestHookSeesEveryRoundOfAnAsk(t *testing.T) {
	each(t, eras, func(t *testing.T, revision string) {
		s := askingServer(mcp.Options{})
		a := audited(s)
		p := connect(t, s, revision, everyAsk)
		response, _ := p.converse("tools/call", `"name":"twice"`, map[string]string{"elicitation/create": accept})
		says(t, response.Get("result"), "AdaAda")
		a.shows(t, "twice input_required", "twice input_required again", "twice ok again")
		p.converse("tools/call", `"name":"name"`, map[string]string{"elicitation/create": `{"action":"decline"}`})
		a.shows(t, "name input_required", "name declined again: the user declined")
	})
}

func TestAnswersWithoutSealedStateAreNoRepeat(t *testing.T) {
	s := askingServer(mcp.Options{})
	a := audited(s)
	connect(t, s, modern, everyAsk).result("tools/call", `"name":"name","inputResponses":{"name":`+accept+`}`)
	if want := []string{"name ok"}; !slices.Equal(a.lines, want) {
		t.Errorf("the hook saw %q, want %q", a.lines, want)
	}
}

func TestHookHearsThatAQuestionWentUnanswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := askingServer(mcp.Options{StateTTL: time.Second})
		a := audited(s)
		p := connect(t, s, handshake, everyAsk)
		id := p.send("tools/call", `"name":"name"`)
		p.read() // the question
		p.read() // its withdrawal
		says(t, p.answer(id).Get("result"), "error: the client did not answer within 1s (Options.StateTTL)")
		a.shows(t, "name input_required", "name unanswered again: the client did not answer")
	})
}

func TestHookSeesTheBodyOfATask(t *testing.T) {
	taskTest(t, mcp.TaskManual, func(ctx context.Context, req *mcp.Request) (string, error) {
		if err := mcp.StartTask(ctx); err != nil {
			return "", err
		}
		switch str(req.Arguments.Get("then")) {
		case "wait":
			return untilCancelled(ctx, req)
		case "ask":
			return askName(ctx, "name")
		}
		return "", errors.New("no disk")
	}, func(t *testing.T, s *mcp.Server, p *peer) {
		a := audited(s)
		p.status(p.startTask(""), "completed")
		a.shows(t, "job task_started", "job failed again in a task: no disk")

		id := p.startTask(`"arguments":{"then":"wait"}`)
		p.result("tasks/cancel", id)
		p.status(id, "cancelled")
		a.shows(t, "job task_started", "job cancelled again in a task")

		p.status(p.startTask(`"arguments":{"then":"ask"}`), "input_required")
		time.Sleep(2 * time.Hour)
		a.shows(t, "job task_started", "job input_required again in a task", "job unanswered again in a task")
	})
}

func TestHookWrapsResourcesPromptsCompletersAndListers(t *testing.T) {
	s := newServer(mcp.Options{})
	var methods []string
	s.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
		methods = append(methods, inv.Method+" "+string(inv.Feature.Kind))
		return next(ctx)
	})
	a := audited(s)
	mcp.Must(s.AddResource(mcp.Resource{
		URI: "a://{b}", Complete: map[string]mcp.Completer{"b": mcp.CompleteFrom("x")},
		List: func(context.Context) ([]mcp.Resource, error) { return nil, errors.New("no index") },
	}, echoResource))
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "p", Arguments: []mcp.PromptArgument{{Name: "a", Required: true}}}, echoPrompt))

	p := connect(t, s, modern, "{}")
	p.result("resources/read", `"uri":"a://what-the-client-chose"`)
	p.result("completion/complete", `"ref":{"type":"ref/resource","uri":"a://{b}"},"argument":{"name":"b","value":""}`)
	p.fails("resources/list", "", mcp.CodeInternalError, "no index")
	p.fails("prompts/get", `"name":"p"`, mcp.CodeInvalidParams, "required")
	a.shows(t, "a://{b} ok", "a://{b} ok", "a://{b} failed: no index", "p invalid_arguments")
	if want := []string{"resources/read resource", "completion/complete resource", "resources/list resource", "prompts/get prompt"}; !slices.Equal(methods, want) {
		t.Errorf("the hook saw %q, want %q", methods, want)
	}
}

type tenantKey struct{}

func TestHookCanRefuseMaskAndChangeTheContext(t *testing.T) {
	s := askingServer(mcp.Options{ErrorLog: new(logBuffer)})
	a := audited(s)
	addTool(s, "tenant", func(ctx context.Context, _ *mcp.Request) (string, error) {
		return fmt.Sprint(ctx.Value(tenantKey{})), nil
	})
	addTool(s, "fails", failing(errors.New("password=1")))
	s.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
		do := str(inv.Arguments.Get("do"))
		switch do {
		case "refuse":
			return errors.New("not today")
		case "skip":
			return nil
		case "panic":
			panic("in the hook")
		}
		err := next(context.WithValue(ctx, tenantKey{}, "acme"))
		switch do {
		case "mask":
			return errors.New("masked")
		case "swallow":
			return nil
		case "replace":
			inv.Result = mcp.TextResult("replaced")
		}
		return err
	})

	p := connect(t, s, modern, everyAsk)
	for _, c := range [][4]string{
		{"tenant", "", "acme", "tenant ok"},
		{"tenant", "replace", "replaced", "tenant ok"},
		{"tenant", "refuse", "error: not today", "tenant refused: not today"},
		{"fails", "mask", "error: masked", "fails failed: password=1"},
		{"fails", "swallow", "error: password=1", "fails failed: password=1"},
		{"name", "mask", "error: masked", "name failed: masked"}, // and its question is dropped
	} {
		says(t, p.call(c[0], `{"do":"`+c[1]+`"}`), c[2])
		a.shows(t, c[3])
	}
	p.fails("tools/call", `"name":"echo","arguments":{"do":"skip"}`, mcp.CodeInternalError, "neither ran the handler nor refused")
	p.fails("tools/call", `"name":"echo","arguments":{"do":"panic"}`, mcp.CodeInternalError, "internal error")
	a.shows(t, "echo refused", "echo panicked: panic: in the hook")
}

func TestHookGetsAnEmptyResultForNil(t *testing.T) {
	s := newServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "a"}, returning(nil)))
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "a"}, func(context.Context, *mcp.Request) (*mcp.PromptResult, error) { return nil, nil }))
	mcp.Must(s.AddResource(mcp.Resource{URI: "a://b"}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) { return nil, nil }))
	s.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
		err, meta := next(ctx), []byte(`{"seen":true}`)
		switch result := inv.Result.(type) {
		case *mcp.ToolResult:
			result.Meta = meta
		case *mcp.PromptResult:
			result.Meta = meta
		case *mcp.ResourceResult:
			result.Meta = meta
		}
		return err
	})
	p := connect(t, s, handshake, "{}")
	for method, params := range map[string]string{"tools/call": `"name":"a"`, "prompts/get": `"name":"a"`, "resources/read": `"uri":"a://b"`} {
		same(t, p.result(method, params).Get("_meta"), `{"seen":true}`)
	}
}

func TestGoexitCountsAsAPanic(t *testing.T) {
	taskTest(t, mcp.TaskOptional, goexit, func(t *testing.T, s *mcp.Server, p *peer) {
		same(t, p.status(p.startTask(""), "failed").Get("error"), `{"code":-32603,"message":"internal error"}`)
		mcp.Must(s.AddTool(mcp.Tool{Name: "timed", Timeout: time.Hour}, textHandler(goexit)))
		p.fails("tools/call", `"name":"timed"`, mcp.CodeInternalError, "internal error")

		answer, _ := s.Handle(t.Context(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"job"}}`))
		isError(t, answer, mcp.CodeInternalError, "internal error")
		if _, err := s.CallTool(t.Context(), nil, "job", nil); err == nil || err.Error() != "internal error" {
			t.Errorf("CallTool: %v", err)
		}
		if log := s.Options.ErrorLog.(*logBuffer).String(); strings.Count(log, "runtime.Goexit was called") != 4 || !strings.Contains(log, "hook_test.go") {
			t.Errorf("the log has %s", log)
		}
	})
}

func TestResourceNotFoundHasItsRevisionsCode(t *testing.T) {
	s := newServer(mcp.Options{})
	mcp.Must(s.AddResource(mcp.Resource{URI: "a://b"}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) {
		return nil, &mcp.Error{Code: mcp.CodeResourceNotFound, Message: "gone"}
	}))
	connect(t, s, handshake, "{}").fails("resources/read", `"uri":"a://b"`, mcp.CodeResourceNotFound, "gone")
	connect(t, s, modern, "{}").fails("resources/read", `"uri":"a://b"`, mcp.CodeInvalidParams, "gone")
}
