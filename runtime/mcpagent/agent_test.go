package mcpagent

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var say, call = modeltest.Say, modeltest.Call

func TestTheLoopRunsCallsUntilTheModelAnswers(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		f := start(t, Options{Endpoint: e, Servers: connect(t, toolServer()), System: "Be brief."},
			call(`echo {"n": 9007199254740993}`, `echo {"text":"你好"}`), call("echo"), say("Done 完"))
		equal(t, f.ask("go"), "Done 完")
		equal(t, f.shown.String(), "Done 完")
		equal(t, f.model.Last().Texts("tool"), []string{`{"n":9007199254740993}`, `{"text":"你好"}`, `{}`})
		equal(t, f.model.Last().Texts("system"), []string{"Be brief.\n\nThe server \"kit\" says of its tools:\nEcho before you write."})
	})
}

func TestEveryCallIsAnsweredWhateverGoesWrong(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		s := toolServer()
		addTool(s, "refuse", true, returning(nil, &mcp.Error{Code: mcp.CodeInternalError, Message: "not today"}))
		addTool(s, "silent", true, returning(nil, nil))
		addTool(s, "long", true, returning(mcp.TextResult(strings.Repeat("长", 100)), nil))
		addTool(s, "mixed", true, returning(&mcp.ToolResult{
			Structured: mcpjson.Raw(`{"n":1}`),
			Content:    []mcp.Content{mcp.Image([]byte("png"), "image/png"), mcp.Link("a://b", "b")},
		}, nil))
		f := start(t, Options{Endpoint: e, Servers: connect(t, s), MaxResultBytes: 100},
			call(`echo {"a":`, "echo [1]", "fail", "refuse", "write", "ecko", "no.such/工具", "silent", "long", "mixed"), say("ok"))
		f.ask("go")
		equal(t, f.model.Last().Texts("tool"), []string{
			`Error: the arguments are not valid JSON (unexpected end of JSON input): {"a":`,
			"Error: the arguments must be a JSON object, not [1]",
			"Error: the disk is full",
			"Error: not today",
			"Declined: the tool is not read-only, and there is nobody to approve it",
			`Error: there is no tool "ecko"; did you mean "echo"?`,
			`Error: there is no tool "no.such/工具"`,
			"[no output]",
			strings.Repeat("长", 33) + "\n[cut short: 99 of 300 bytes shown]",
			"{\"n\":1}\n[image not shown: image/png, 3 bytes]\n[link to the resource \"b\" at a://b]",
		})
	})
}

func TestOnlyToolsThatAreNotReadOnlyNeedApproval(t *testing.T) {
	var asked []string
	approve := func(_ context.Context, c Call) error {
		if asked = append(asked, c.Server+" "+c.Tool.Name+" "+string(c.Arguments)); len(asked) == 1 {
			return errors.New("not that one")
		}
		return nil
	}
	f := start(t, Options{Servers: connect(t, toolServer()), Approve: approve}, call("echo", `write {"a":1}`, "write {", "write"), say("ok"))
	f.ask("go")
	equal(t, asked, []string{`kit write {"a":1}`, "kit write {}"})
	results := f.model.Last().Texts("tool")
	equal(t, []string{results[1], results[3]}, []string{"Declined: not that one", "written"})
}

func TestTheStepLimitEndsATurnThatCanBeResumed(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		f := start(t, Options{Endpoint: e, Servers: connect(t, toolServer()), MaxSteps: 2}, call("echo"), call("echo"), say("ok"))
		if err := f.fail("go", "limit of 2"); !errors.Is(err, ErrStepLimit) {
			t.Errorf("%v is not ErrStepLimit", err)
		}
		f.ask("go on")
		equal(t, f.model.Last().Texts("tool"), []string{"{}", "{}"})
		equal(t, f.model.Last().Texts("assistant"), []string{"[Stopped before answering.]"})
	})
}

func TestAnInterruptedCallLeavesAValidHistory(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		ctx, cancel := context.WithCancel(t.Context())
		s := toolServer()
		addTool(s, "slow", true, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
			cancel()
			<-ctx.Done()
			return nil, ctx.Err()
		})
		f := start(t, Options{Endpoint: e, Servers: connect(t, s)}, call("echo", "slow", "write"), say("ok"))
		if _, err := f.Ask(ctx, "go"); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		f.ask("again")
		equal(t, f.model.Last().Texts("tool"), []string{
			"{}", "Interrupted while running: the tool may or may not have done its work.", "Not run: the turn was interrupted.",
		})
	})
}

func TestAQuestionThatFailsBeforeAnyCallIsForgotten(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	half := modeltest.Delta(`{"tool_calls":[{"index":0,"id":"c","function":{"name":"echo","arguments":"{}"}}]}`)
	f := start(t, Options{Servers: connect(t, toolServer()), OnText: func(string) { cancel() }},
		modeltest.Hang("Well"), modeltest.Events(half), modeltest.Events(half, `{"error":{"message":"overloaded"}}`),
		modeltest.Events("{oops"), func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }, say("ok"))
	if _, err := f.Ask(ctx, "one"); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	for _, want := range []string{"ended before it was complete", "during its reply: overloaded", "malformed", `"text/html; charset=utf-8" and no stream`} {
		_ = f.fail("two", want)
	}
	f.ask("three")
	equal(t, len(f.model.Last().Messages), 2)
}

func TestCallsThatTheEndpointRefusesAreKeptOnlyAsANote(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		f := start(t, Options{Endpoint: e, Servers: connect(t, toolServer())}, call(`echo {"a":1}`), modeltest.Fail(400, "content_filter", "no"), say("ok"))
		err := f.fail("go", "400 Bad Request: no")
		if e, ok := errors.AsType[*APIError](err); !ok || e.Code != "content_filter" {
			t.Errorf("got %#v", err)
		}
		f.ask("again")
		equal(t, f.model.Last().Texts("tool"), nil)
		equal(t, f.model.Last().Texts("assistant"), []string{"[Stopped by an error, after these calls:\necho {\"a\":1} (failed: false)]"})
	})
}

func TestOldTurnsMakeWayWhenTheContextIsFull(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		full := modeltest.Fail(400, "context_length_exceeded", "too many tokens")
		f := start(t, Options{Endpoint: e, Servers: connect(t, toolServer())}, call("echo"), say("1"), say("2"), full, full, full, full, say("3"), say("4"))
		f.ask("one")
		f.ask("two")
		_ = f.fail("too long even alone", "too many tokens")
		f.ask("three")
		equal(t, f.model.Last().Texts("user"), []string{"two", "three"})
		f.warned("dropped the oldest 1 of 3 turns")
		f.Reset()
		f.ask("four")
		equal(t, f.model.Last().Texts("user"), []string{"four"})
	})
}

func TestAnEmptyOrCutReplyIsReportedAndKeepsTheHistoryValid(t *testing.T) {
	begun := modeltest.Delta(`{"tool_calls":[{"index":0,"id":"c","function":{"name":"echo"}}]}`)
	f := start(t, Options{Servers: connect(t, toolServer())}, modeltest.Events(begun, modeltest.Finish("length")), say(""), say("ok"))
	f.ask("one")
	f.ask("two")
	equal(t, f.model.Last().Texts("tool"), []string{"Error: the arguments were cut off at the limit on a reply's length"})
	f.warned("limit on length")
	f.warned("reply is empty")
}

func TestWhatAModelWantsBackWithItsCallsIsReturned(t *testing.T) {
	f := start(t, Options{Servers: connect(t, toolServer())}, modeltest.Events(
		modeltest.Delta(`{"reasoning_content":"hmm"}`),
		modeltest.Delta(`{"tool_calls":[{"function":{"name":"echo","arguments":"{}"},"extra_content":{"signature":"s"}}]}`),
		modeltest.Done,
	), say("ok"))
	f.ask("go")
	asking := f.model.Last().Messages[2]
	equal(t, []string{asking.Reasoning, string(asking.ToolCalls[0].Extra)}, []string{"hmm", `{"signature":"s"}`})
	equal(t, f.shown.String(), "ok")
}

func TestSendIncludesEmbeddedResourcesWithinTheBudget(t *testing.T) {
	onEachAPI(t, func(t *testing.T, e Endpoint) {
		f := start(t, Options{Endpoint: e, Resources: ResourceOptions{MaxBytes: 24}}, say("ok"))
		_, err := f.Send(t.Context(), []mcp.Message{
			mcp.UserMessage(mcp.Embed(mcp.ResourceContents{URI: "a://long", Text: strings.Repeat("x", 50)})),
			mcp.UserMessage(mcp.Embed(mcp.ResourceContents{URI: "a://short", Text: "</resource>"})),
			mcp.AssistantMessage(mcp.Text("Read.")),
			mcp.UserMessage(mcp.Text("")),
			{Content: mcp.Text("Sum up.")},
		})
		equal(t, err, nil)
		equal(t, f.model.Last().Texts("user"), []string{
			"<resource uri=\"a://long\">\nxxxxxxxxxxxxx\n[cut short: 13 of 50 bytes shown]\n</resource>\n\n" +
				"<resource uri=\"a://short\">\n<\\/resource>\n</resource>",
			"Sum up.",
		})
		equal(t, f.model.Last().Texts("assistant"), []string{"Read."})
		if _, err := f.Send(t.Context(), nil); err == nil {
			t.Error("no messages were accepted")
		}
	})
}
