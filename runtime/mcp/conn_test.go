package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func open(t *testing.T, s *mcp.Server, send func(context.Context, []byte) error) *mcp.Conn {
	t.Helper()
	endpoint, err := s.Start()
	if err != nil {
		t.Fatal(err)
	}
	return endpoint.Connect(t.Context(), send)
}

func modernRequest(method, params string) []byte {
	meta := `"_meta":{"progressToken":1,"io.modelcontextprotocol/protocolVersion":"` + modern + `","io.modelcontextprotocol/clientCapabilities":{}}`
	return []byte(`{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + join(params, meta) + `}}`)
}

// shakeHands returns a handshake-era connection, and what the server sends on it.
func shakeHands(t *testing.T, s *mcp.Server) (*mcp.Conn, <-chan mcpjson.Raw) {
	sent := make(chan mcpjson.Raw, 16)
	conn := open(t, s, func(_ context.Context, message []byte) error {
		sent <- message
		return nil
	})
	conn.Handle(t.Context(), mcp.Sender{}, []byte(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"`+handshake+`","capabilities":`+everyAsk+`}}`))
	return conn, sent
}

func callLater(t *testing.T, conn *mcp.Conn, id int, tool string) <-chan mcpjson.Raw {
	answer := make(chan mcpjson.Raw, 1)
	go func() {
		answer <- conn.Handle(t.Context(), mcp.Sender{}, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q}}`, id, tool))
	}()
	return answer
}

func TestConnCarriesTheSenderAndTheContext(t *testing.T) {
	s := newServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "who", Scopes: []string{"read"}}, textHandler(func(ctx context.Context, _ *mcp.Request) (string, error) {
		mcp.Progress(ctx, 1, 0, "")
		return fmt.Sprint(mcp.CallerFrom(ctx).Subject, " ", mcp.Header(ctx, "x-team"), " ", ctx.Value(tenantKey{})), nil
	})))
	var sent []string
	conn := open(t, s, func(ctx context.Context, message []byte) error {
		sent = append(sent, fmt.Sprint(ctx.Value(tenantKey{}), " ", str(mcpjson.Raw(message).Get("method"))))
		return nil
	})
	ctx, request := context.WithValue(t.Context(), tenantKey{}, "acme"), modernRequest("tools/call", `"name":"who"`)
	from := mcp.Sender{Caller: &mcp.Caller{Subject: "ada", Scopes: []string{"read"}}, Header: map[string][]string{"X-Team": {"red"}}}
	says(t, mcpjson.Raw(conn.Handle(ctx, from, request)).Get("result"), "ada red acme")
	if len(sent) != 1 || sent[0] != "acme notifications/progress" {
		t.Errorf("sent %q", sent)
	}

	from.Caller = &mcp.Caller{Subject: "bob"}
	isError(t, conn.Handle(ctx, from, request), mcp.CodeInvalidRequest, "insufficient scope")
	isError(t, conn.Handle(ctx, mcp.Sender{}, request), mcp.CodeInvalidRequest, "insufficient scope")
	from.Trusted = true
	says(t, mcpjson.Raw(conn.Handle(ctx, from, request)).Get("result"), "bob red acme")
	isError(t, conn.Handle(ctx, from, []byte("{")), mcp.CodeParseError, "parse error")
}

func TestConnCarriesAsksAndChanges(t *testing.T) {
	s := askingServer(mcp.Options{MaxCalls: 1})
	conn, sent := shakeHands(t, s)
	answer := callLater(t, conn, 1, "name")
	question := receive(t, sent)
	says(t, receive(t, callLater(t, conn, 2, "echo")).Get("result"), "{}") // a call that waits on the client holds no turn
	if !strings.Contains(text(receive(t, callLater(t, conn, 3, "name")).Get("result")), "too many requests are waiting") {
		t.Error("a second call was let wait")
	}
	if reply := conn.Handle(t.Context(), mcp.Sender{}, []byte(`{"jsonrpc":"2.0","id":`+string(question.Get("id"))+`,"result":`+accept+`}`)); reply != nil {
		t.Errorf("a response was answered with %s", reply)
	}
	says(t, receive(t, answer).Get("result"), "Ada")

	addTool(s, "more", echo)
	same(t, receive(t, sent).Get("method"), `"notifications/tools/list_changed"`)
}

func TestConnLimitsCancelsAndCloses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(mcp.Options{MaxCalls: 1})
		var started atomic.Int32
		addTool(s, "waits", func(ctx context.Context, req *mcp.Request) (string, error) {
			started.Add(1)
			return untilCancelled(ctx, req)
		})
		conn, _ := shakeHands(t, s)
		first := callLater(t, conn, 1, "waits")
		synctest.Wait()
		second := callLater(t, conn, 2, "waits")
		synctest.Wait()
		if started.Load() != 1 {
			t.Fatalf("%d calls run", started.Load())
		}

		conn.Handle(t.Context(), mcp.Sender{}, []byte(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`))
		if answer := <-first; answer != nil {
			t.Errorf("a cancelled call was answered with %s", answer)
		}
		synctest.Wait()
		conn.Close()
		says(t, (<-second).Get("result"), "error: context canceled")
		isError(t, <-callLater(t, conn, 3, "echo"), mcp.CodeInternalError, "closed")
	})
}

func TestInProcessCallTakesACallerAndEnforcesScopes(t *testing.T) {
	s := askingServer(mcp.Options{})
	a := audited(s)
	mcp.Must(s.AddTool(mcp.Tool{Name: "who", Scopes: []string{"read"}, Task: mcp.TaskRequired}, func(ctx context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
		e := req.Encoder()
		e.String(mcp.CallerFrom(ctx).Subject)
		return &mcp.ToolResult{Value: e.Bytes()}, nil
	}))
	ada := &mcp.Caller{Subject: "ada", Scopes: []string{"read"}}
	result, err := s.CallTool(t.Context(), ada, "who", nil)
	if err != nil || result.Text() != `"ada"` || string(result.Structured) != `{"result":"ada"}` {
		t.Fatalf("got %+v, %v", result, err)
	}
	a.shows(t, "who ok")

	for _, c := range []struct {
		caller                *mcp.Caller
		name, arguments, want string
	}{
		{nil, "who", "", "insufficient scope"},
		{&mcp.Caller{Subject: "bob"}, "who", "", "insufficient scope"},
		{ada, "nothing", "", "unknown tool"},
		{ada, "echo", `{},"name":"who"`, "not valid JSON"},
		{ada, "name", "", "needs a client that supports forms"},
	} {
		_, err := s.CallTool(t.Context(), c.caller, c.name, mcpjson.Raw(c.arguments))
		refused(t, err, c.want)
		if failure, ok := errors.AsType[*mcp.Error](err); !ok || !failure.Received {
			t.Errorf("%s: %#v is not marked as received", c.name, err)
		}
	}
}

func TestInProcessReadsAndPrompts(t *testing.T) {
	s := newServer(mcp.Options{})
	mcp.Must(s.AddResource(mcp.Resource{URI: "a://{b}", MIMEType: "text/csv"}, echoResource))
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "p", Description: "Asks."}, echoPrompt))
	read, err := s.ReadResource(t.Context(), nil, "a://c")
	if err != nil || read.Contents[0].URI != "a://c" || read.Contents[0].MIMEType != "text/csv" || read.Contents[0].Text != `{"b":"c"}` {
		t.Errorf("got %+v, %v", read, err)
	}
	prompt, err := s.GetPrompt(t.Context(), nil, "p", map[string]string{`"`: "é"})
	if err != nil || prompt.Description != "Asks." || prompt.Messages[0].Content.Text != `{"\"":"é"}` {
		t.Errorf("got %+v, %v", prompt, err)
	}
}

func TestCallFromAHandlerMeetsTheSameFilters(t *testing.T) {
	s := newServer(mcp.Options{})
	addTool(s, "outer", func(ctx context.Context, _ *mcp.Request) (string, error) {
		_, err := mcp.ServerFrom(ctx).CallTool(ctx, mcp.CallerFrom(ctx), "echo", nil)
		return "called", err
	})
	s.UseFilter(func(ctx context.Context, f *mcp.Feature) bool { return f.Name != mcp.Header(ctx, "Hide") })
	conn, request := open(t, s, nil), modernRequest("tools/call", `"name":"outer"`)
	says(t, mcpjson.Raw(conn.Handle(t.Context(), mcp.Sender{}, request)).Get("result"), "called")
	hiding := mcp.Sender{Header: map[string][]string{"Hide": {"echo"}}}
	says(t, mcpjson.Raw(conn.Handle(t.Context(), hiding, request)).Get("result"), `error: unknown tool "echo"`)
}
