package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const closedSchema = `{"type":"object","properties":{"text":{"type":"string"},"action":{"type":"string"}},"additionalProperties":false}`

type page struct {
	Limit int
	Items []any
}

func decodePage(d *mcpjson.Decoder, v *page) {
	v.Limit = 20
	for fields := d.Object([]mcpjson.Field{{Name: "limit"}, {Name: "items"}}); fields.Next(); {
		if fields.Name() == "limit" {
			v.Limit = mcpjson.Int[int](d)
		} else {
			v.Items, _ = d.Any("array").([]any)
		}
	}
}

func pageSize(_ context.Context, req *mcp.Request) (string, error) {
	var v page
	d := req.Decoder()
	decodePage(d, &v)
	return fmt.Sprint(v.Limit, len(v.Items)), d.Err()
}

func argumentServer(options mcp.Options) *mcp.Server {
	s := newServer(options)
	addGeneratedTool(s, mcp.Tool{Name: "page"}, textHandler(pageSize))
	addGeneratedTool(s, mcp.Tool{Name: "timed", Timeout: time.Hour}, textHandler(pageSize))
	mcp.Must(s.AddTool(mcp.Tool{Name: "closed", InputSchema: mcpjson.Raw(closedSchema)}, textHandler(echo)))
	addGeneratedTool(s, mcp.Tool{
		Name: "mirrored", InputSchema: mcpjson.Raw(`{"type":"object","properties":{"limit":{"type":"integer","x-mcp-header":"Limit"}}}`),
	}, textHandler(pageSize))
	addTool(s, "form", func(ctx context.Context, _ *mcp.Request) (string, error) {
		v, err := mcp.Ask(ctx, "page", "Which?", mcpjson.Raw(`{"type":"object","properties":{}}`), decodePage)
		return fmt.Sprint(v.Limit), err
	})
	return s
}

func TestToolsTakeArgumentsAsHostsSendThem(t *testing.T) {
	p := connect(t, argumentServer(mcp.Options{}), handshake, "{}")
	for _, c := range [][3]string{
		{"page", `{"limit":"","items":"null","wait_for_previous":true}`, "20 0"},
		{"timed", `{"limit":"null"}`, "20 0"},
		{"page", `[]`, "20 0"},
		{"page", `""`, "20 0"},
		{"page", `{"limit":"","items":3}`, "error: Invalid arguments for page:\n- items: must be an array, got 3"},
		{"mirrored", `{"limit":"null"}`, "error: Invalid arguments for mirrored:\n- limit: must be an integer, got \"null\""},
		{"mirrored", `{"limit":3,"items":""}`, "3 0"},

		// These handlers read the arguments themselves.
		{"closed", `{"toolCallId":"c","text":"", "action":"keep","sessionId":"s"}`, `{"text":"","action":"keep"}`},
		{"closed", `{"sessionId":"s", "dry_run":true}`, `{"sessionId":"s", "dry_run":true}`},
		{"closed", `{"random_string":"x"}`, `{}`},
		{"echo", `{"toolCallId": "c"}`, `{"toolCallId": "c"}`},
		{"echo", `[ ]`, `{}`},
	} {
		if got := text(p.call(c[0], c[1])); got != c[2] {
			t.Errorf("%s %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestStrictDropsOnlyTheIgnoredArguments(t *testing.T) {
	s := mcp.NewServer(mcp.Options{IgnoreArguments: []string{"trace"}})
	mcp.Must(s.Mount("", argumentServer(mcp.Options{Strict: true, IgnoreArguments: []string{"reason", "action"}})))
	p := connect(t, s, handshake, "{}")
	for _, c := range [][3]string{
		{"page", `{"reason":"r","limit":3,"trace":{"a":1},"action":"a"}`, "3 0"},
		{"closed", `{"reason":"r","action":"declared","toolCallId":"c"}`, `{"action":"declared","toolCallId":"c"}`},
		{"echo", `{"reason":"r","in":{"reason":1}}`, `{"in":{"reason":1}}`},
		{"page", `{"limit":""}`, "error: Invalid arguments for page:\n- limit: must be an integer, got \"\""},
		{"page", `[]`, "error: Invalid arguments for page:\n- arguments: must be an object, got an array"},
		{"page", `{"wait_for_previous":true}`, "error: Invalid arguments for page:\n- wait_for_previous: unknown argument; must be one of \"limit\", \"items\""},
	} {
		if got := text(p.call(c[0], c[1])); got != c[2] {
			t.Errorf("%s %s:\n got %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestGeneratedHandlerRunsAgainOnlyForItsOwnDecodersBlanks(t *testing.T) {
	s, runs, hooked := newServer(mcp.Options{}), 0, 0
	s.UseHook(func(ctx context.Context, _ *mcp.Invocation, next func(context.Context) error) error {
		hooked++
		return next(ctx)
	})
	addGeneratedTool(s, mcp.Tool{Name: "page"}, textHandler(func(ctx context.Context, req *mcp.Request) (string, error) {
		runs++
		return pageSize(ctx, req)
	}))
	addGeneratedTool(s, mcp.Tool{Name: "relay"}, textHandler(func(ctx context.Context, req *mcp.Request) (string, error) {
		runs++
		if _, err := pageSize(ctx, req); err != nil {
			return "", err
		}
		return pageSize(ctx, &mcp.Request{Arguments: mcpjson.Raw(`{"limit":""}`)})
	}))
	p := connect(t, s, handshake, "{}")
	for _, c := range []struct {
		tool, sent string
		runs       int
	}{{"page", `{"limit":""}`, 2}, {"page", `{"limit":"x"}`, 1}, {"page", `{}`, 1}, {"relay", `{}`, 1}} {
		runs, hooked = 0, 0
		if p.call(c.tool, c.sent); runs != c.runs || hooked != 1 {
			t.Errorf("%s %s: %d runs and %d hook calls, want %d and 1", c.tool, c.sent, runs, hooked, c.runs)
		}
	}
}

func TestHandWrittenHandlerNeverRunsAgain(t *testing.T) {
	s, runs := newServer(mcp.Options{}), 0
	actFirst := func(ctx context.Context, req *mcp.Request) (string, error) { runs++; return pageSize(ctx, req) }
	addTool(s, "page", actFirst)
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "page"}, func(ctx context.Context, req *mcp.Request) (*mcp.PromptResult, error) {
		_, err := actFirst(ctx, req)
		return nil, err
	}))
	p := connect(t, s, handshake, "{}")
	says(t, p.call("page", `{"limit":""}`), "error: Invalid arguments for page:\n- limit: must be an integer, got \"\"")
	p.fails("prompts/get", `"name":"page","arguments":{"limit":"null"}`, mcp.CodeInvalidParams, "must be an integer")
	if runs != 2 {
		t.Errorf("2 requests made %d runs", runs)
	}
}

func TestHostKeysAreDroppedFromEveryCall(t *testing.T) {
	s := newServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "closed", InputSchema: mcpjson.Raw(closedSchema)}, textHandler(func(_ context.Context, req *mcp.Request) (string, error) {
		return fmt.Sprint(req.Decoder().Any("")), nil
	})))
	p := connect(t, s, handshake, "{}")
	for range 2 {
		says(t, p.call("closed", `{"text":"a","wait_for_previous":true}`), "map[text:a]")
	}
}

func TestMountedAndEditedToolKeepsItsRepairs(t *testing.T) {
	s := mounted("a", argumentServer(mcp.Options{}))
	mcp.Must(s.EditTool("a_page", func(t *mcp.Tool) { t.Title = "Page" }))
	says(t, connect(t, s, handshake, "{}").call("a_page", `{"limit":""}`), "20 0")
}

func TestPromptTakesABlankAsAbsent(t *testing.T) {
	s := newServer(mcp.Options{})
	addGeneratedPrompt(s, mcp.Prompt{Name: "page"}, func(ctx context.Context, req *mcp.Request) (*mcp.PromptResult, error) {
		size, err := pageSize(ctx, req)
		return &mcp.PromptResult{Description: size}, err
	})
	p := connect(t, s, handshake, "{}")
	same(t, p.result("prompts/get", `"name":"page","arguments":{"limit":"null"}`).Get("description"), `"20 0"`)
}

// answerForm calls the form tool, with arguments that lose a key, and answers it.
func answerForm(p *peer, content string) mcpjson.Raw {
	const call = `"name":"form","arguments":{"reason":"r"}`
	state := p.result("tools/call", call).Get("requestState")
	return p.answer(p.send("tools/call", call+`,"requestState":`+string(state)+`,"inputResponses":{"page":{"action":"accept","content":`+content+`}}`))
}

func TestFormsTakeBlanksAsAbsent(t *testing.T) {
	p := connect(t, argumentServer(mcp.Options{IgnoreArguments: []string{"reason"}}), modern, everyAsk)
	says(t, answerForm(p, `{"limit":""}`).Get("result"), "20")
	says(t, answerForm(p, `[]`).Get("result"), "20")
}

func TestDecodingBudgetHoldsWhereverArgumentsAreRead(t *testing.T) {
	const refusal = "- arguments: would take more than the limit of %d bytes once decoded (Options.MaxDecodedBytes); send less"
	growing := `{"items":[` + strings.Repeat(`{"":0},`, 10000) + `0]}`
	for limit, options := range map[int]mcp.Options{
		8 * 256 << 10: {MaxMessageBytes: 256 << 10},
		1 << 20:       {MaxMessageBytes: 100 << 10},
		200_000:       {MaxDecodedBytes: 200_000},
	} {
		s, want := argumentServer(options), fmt.Sprintf(refusal, limit)
		mcp.Must(s.AddPrompt(mcp.Prompt{Name: "page"}, func(ctx context.Context, req *mcp.Request) (*mcp.PromptResult, error) {
			_, err := pageSize(ctx, req)
			return nil, err
		}))
		p := connect(t, s, modern, everyAsk)
		says(t, p.call("page", growing), "error: Invalid arguments for page:\n"+want)
		says(t, p.call("timed", growing), "error: Invalid arguments for timed:\n"+want)
		p.fails("prompts/get", `"name":"page","arguments":`+growing, mcp.CodeInvalidParams, want)
		isError(t, answerForm(p, growing), mcp.CodeInvalidParams, want)
		says(t, p.call("page", `{"items":[{},{}]}`), "20 2")
	}
	says(t, connect(t, argumentServer(mcp.Options{}), modern, "{}").call("page", growing), "20 10001")
}

func TestDecodingBudgetHoldsForURIVariables(t *testing.T) {
	s := newServer(mcp.Options{MaxDecodedBytes: 100_000})
	mcp.Must(s.AddResource(mcp.Resource{URI: "app://page{/items*}"}, func(ctx context.Context, req *mcp.Request) (*mcp.ResourceResult, error) {
		_, err := pageSize(ctx, req)
		return nil, err
	}))
	connect(t, s, handshake, "{}").fails("resources/read", `"uri":"app://page`+strings.Repeat("/a", 8000)+`"`, mcp.CodeInvalidParams, "Options.MaxDecodedBytes")
}

func TestEmptyArrayStandsForEmptyParamsAndCapabilities(t *testing.T) {
	p := connect(t, newServer(mcp.Options{}), handshake, "{}")
	p.methods["7"] = "ping"
	p.write(`{"jsonrpc":"2.0","id":7,"method":"ping","params":[]}`)
	same(t, p.answer("7").Get("result"), `{}`)
	p.write(`{"jsonrpc":"2.0","id":7,"method":"ping","params":[1]}`)
	isError(t, p.answer("7"), mcp.CodeInvalidRequest, `"params" must be an object`)
	says(t, connect(t, newServer(mcp.Options{}), modern, "[]").call("echo", `{}`), "{}")
}

func TestTasksShareTwiceTheDecodingBudget(t *testing.T) { synctest.Test(t, tasksShareTheBudget) }

func tasksShareTheBudget(t *testing.T) {
	s := newServer(mcp.Options{MaxDecodedBytes: 1 << 20, MaxTaskBytes: 1 << 20})
	decoded, release := make(chan error), make(chan struct{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "hold", Task: mcp.TaskRequired}, textHandler(func(ctx context.Context, req *mcp.Request) (string, error) {
		size, err := pageSize(ctx, req)
		if decoded <- err; err == nil {
			<-release
		}
		return size, err
	})))
	p := connect(t, s, modern, `{"extensions":{"io.modelcontextprotocol/tasks":{}}}`)
	start := func() error {
		p.call("hold", `{"items":[`+strings.Repeat(`{"":0},`, 2200)+`0]}`) // most of the budget
		return receive(t, decoded)
	}
	if err := errors.Join(start(), start()); err != nil {
		t.Fatal(err)
	}
	const want = "- arguments: the calls in progress have taken all the memory for arguments (Options.MaxDecodedBytes); try again"
	if err := start(); fmt.Sprint(err) != want {
		t.Fatalf("the third task: %v", err)
	}
	close(release)
	synctest.Wait()
	if err := start(); err != nil {
		t.Errorf("once the others have ended: %v", err)
	}
}
