package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`

func serveAll(t *testing.T, s *mcp.Server, input string) string {
	t.Helper()
	var out bytes.Buffer
	if err := s.Serve(t.Context(), strings.NewReader(input), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// blocker adds a tool "block" that waits for its release or its context.
func blocker(s *mcp.Server) (started chan struct{}, release chan struct{}) {
	started, release = make(chan struct{}, 100), make(chan struct{})
	addTool(s, "block", func(ctx context.Context, _ *mcp.Request) (string, error) {
		started <- struct{}{}
		select {
		case <-release:
			return "released", nil
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	})
	return started, release
}

func TestBadMessageIsRefusedAndTheNextServed(t *testing.T) {
	for _, c := range []struct {
		line, id, text string
		code           int
	}{
		{`{oops`, "", "parse error", mcp.CodeParseError},
		{ping + " x", "1", "parse error", mcp.CodeParseError},
		{`7`, "", "must be a JSON object", mcp.CodeInvalidRequest},
		{`{"id":2,"method":"ping"}`, "2", `"jsonrpc"`, mcp.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":2}`, "2", `"method"`, mcp.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":null,"method":"ping"}`, "", `"id"`, mcp.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "", `"id"`, mcp.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":2,"method":"ping","params":[1]}`, "2", `"params"`, mcp.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"a","name":"b"}}`, "2", "repeated", mcp.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":2,"method":"ping","params":{"a":` + strings.Repeat("[", 100_000), "2", "256 levels (Options.MaxDepth)", mcp.CodeInvalidRequest},
		{`{"jsonrpc":"2.0","id":2,"method":"ping","params":{"a":"` + strings.Repeat("a", 2<<20) + `"}}`, "2", "1 MiB (Options.MaxMessageBytes)", mcp.CodeInvalidRequest},
		{ping + strings.Repeat(" ", 2<<20) + "x", "1", "1 MiB", mcp.CodeInvalidRequest},
	} {
		p := connect(t, newServer(mcp.Options{MaxMessageBytes: 1 << 20}), handshake, "{}")
		p.write(c.line)
		isError(t, p.answer(c.id), c.code, c.text)
		p.result("ping", "")
	}
}

func TestStrayResponsesAndNotificationsAreIgnored(t *testing.T) {
	input := `{"jsonrpc":"2.0","id":5,"result":{}}
{"jsonrpc":"2.0","id":null,"error":{"code":1,"message":""}}
{"jsonrpc":"2.0","method":"notifications/unknown"}
{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":99}}
{"jsonrpc":"2.0","method":"tools/call","params":{"name":"echo"}}`
	if got := serveAll(t, newServer(mcp.Options{}), input); got != "" {
		t.Errorf("answered %s", got)
	}
}

func TestLinesAsPeopleSaveThem(t *testing.T) {
	const pong = `{"jsonrpc":"2.0","id":1,"result":{}}` + "\n"
	for _, input := range []string{
		ping + "\r\n" + ping + "\r\n", "\n \t\r\n" + ping + "\n\n" + ping + "\n\n", "\uFEFF" + ping + "\n" + ping + "\n",
		"\uFEFF\r\n" + ping + "\n  " + ping,
	} {
		if got := serveAll(t, newServer(mcp.Options{MaxMessageBytes: len(ping) + 2}), input); got != pong+pong {
			t.Errorf("%q gave %q", input, got)
		}
	}
}

func TestIDsAreEchoedExactly(t *testing.T) {
	for sent, want := range map[string]string{`"007"`: "", `-5`: "", `9007199254740993`: "", `""`: "", `"a\u0041"`: "", "\"\xff\"": "\"\uFFFD\""} {
		if want == "" {
			want = sent
		}
		got := serveAll(t, newServer(mcp.Options{}), `{"method":"ping","jsonrpc":"2.0","id":`+sent+`}`)
		if got = strings.ReplaceAll(got, `\ufffd`, "\uFFFD"); got != `{"jsonrpc":"2.0","id":`+want+`,"result":{}}`+"\n" {
			t.Errorf("id %s gave %q", sent, got)
		}
	}
}

func TestInvalidUTF8NeverComesBack(t *testing.T) {
	p := connect(t, newServer(mcp.Options{}), modern, "{}")
	says(t, p.call("echo", "{\"a\":\"\xc3\"}"), "{\"a\":\"\uFFFD\"}")
	p.fails("tools/call", "\"name\":\"\xff\"", mcp.CodeInvalidParams, "unknown tool")
}

func TestEveryRequestBeforeTheEndOfInputIsAnswered(t *testing.T) {
	s := newServer(mcp.Options{MaxCalls: 8})
	addTool(s, "mixed", func(ctx context.Context, req *mcp.Request) (string, error) {
		if n, _ := req.Arguments.Get("n").Int(); n%50 == 0 {
			time.Sleep(3 * time.Millisecond) // long enough to lose the lead
		}
		return echo(ctx, req)
	})
	input := `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}` + "\n"
	var want []string
	for n := 1; n <= 1000; n++ {
		input += fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"mixed","arguments":{"n":%[1]d}}}`+"\n", n)
		want = append(want, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"content":[{"type":"text","text":"{\"n\":%[1]d}"}]}}`, n))
	}
	got := strings.Split(strings.TrimSpace(serveAll(t, s, input)), "\n")[1:]
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got %d answers, which differ from the %d wanted", len(got), len(want))
	}
}

func TestPanicFailsOnlyItsCall(t *testing.T) {
	log := new(logBuffer)
	s := newServer(mcp.Options{ErrorLog: log})
	explode := textHandler(func(context.Context, *mcp.Request) (string, error) { panic("secret") })
	mcp.Must(s.AddTool(mcp.Tool{Name: "plain"}, explode))
	mcp.Must(s.AddTool(mcp.Tool{Name: "timed", Timeout: time.Hour}, explode))
	p := connect(t, s, modern, "{}")
	for _, name := range []string{"plain", "timed"} {
		same(t, p.fails("tools/call", `"name":"`+name+`"`, mcp.CodeInternalError, ""), `{"code":-32603,"message":"internal error"}`)
	}
	says(t, p.call("echo", "{}"), "{}")
	if got := log.String(); strings.Count(got, "secret") != 2 || !strings.Contains(got, "connection_test.go") {
		t.Errorf("the log lacks the panics or their stacks:\n%s", got)
	}
}

func TestQuickCallPassesSlowOnes(t *testing.T) {
	s := newServer(mcp.Options{})
	_, release := blocker(s)
	p := connect(t, s, modern, "{}")
	for range 32 {
		p.send("tools/call", `"name":"block"`)
	}
	says(t, p.call("echo", "{}"), "{}")
	close(release)
	if rest := p.finish(); len(rest) != 32 {
		t.Errorf("%d slow calls were answered", len(rest))
	}
}

func TestAnswerIsNotHeldBackByTheSlowCallAfterIt(t *testing.T) {
	s := newServer(mcp.Options{})
	blocker(s)
	p := connect(t, s, handshake, "{}")
	p.write(`{"jsonrpc":"2.0","id":"quick","method":"ping"}` + "\n" + `{"jsonrpc":"2.0","id":"slow","method":"tools/call","params":{"name":"block"}}`)
	p.answer(`"quick"`)
}

func TestCancelledCallGetsNoAnswerEvenWhenTheConnectionIsFull(t *testing.T) {
	each(t, eras, func(t *testing.T, revision string) {
		s := newServer(mcp.Options{MaxCalls: 1})
		started, _ := blocker(s)
		p := connect(t, s, revision, "{}")
		running := p.send("tools/call", `"name":"block"`)
		receive(t, started)
		queued := p.send("tools/call", `"name":"block"`)
		p.cancel(`"` + running + `"`) // a string is another id
		p.cancel(queued)
		p.cancel(running)
		says(t, p.call("echo", "{}"), "{}")
		if rest := p.finish(); len(rest) > 0 {
			t.Errorf("cancelled calls were answered: %q", rest)
		}
	})
}

func TestCallsBeyondTheLimitWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(mcp.Options{MaxCalls: 3})
		started, release := blocker(s)
		p := connect(t, s, modern, "{}")
		for range 7 {
			p.send("tools/call", `"name":"block"`)
		}
		time.Sleep(time.Second)
		if len(started) != 3 {
			t.Errorf("%d calls run at once", len(started))
		}
		close(release)
		if rest := p.finish(); len(rest) != 7 {
			t.Errorf("%d calls were answered", len(rest))
		}
	})
}

func TestFullConnectionStillNoticesTheEndOfInput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServer(mcp.Options{MaxCalls: 1})
		blocker(s)
		start := time.Now()
		out := serveAll(t, s, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`+
			strings.Repeat("\n"+`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"block"}}`, 5))
		if strings.Count(out, "the connection is full") != 3 || strings.Count(out, "shutting down") != 2 || time.Since(start) > 61*time.Second {
			t.Errorf("after %v on the bubble's clock:\n%s", time.Since(start), out)
		}
	})
}

func TestLargestValuesMeanNoLimit(t *testing.T) {
	const most, forever = math.MaxInt, math.MaxInt64
	p := connect(t, askingServer(mcp.Options{
		PageSize: most, MaxMessageBytes: most, MaxDepth: most, MaxCalls: most, MaxTasks: most, DrainTimeout: forever, StateTTL: forever,
	}), modern, everyAsk)
	p.result("tools/list", "")
	response, _ := p.converse("tools/call", `"name":"twice"`, map[string]string{"elicitation/create": accept})
	says(t, response.Get("result"), "AdaAda")
}

type endless struct {
	line string
	read atomic.Int64
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.line[int(e.read.Load())%len(e.line):])
	e.read.Add(int64(n))
	return n, nil
}

func TestServerStopsReadingFromAClientThatDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := &endless{line: `{"jsonrpc":"2.0","id":"` + strings.Repeat("x", 1000) + `","method":"ping"}` + "\n"}
		unread, out := io.Pipe()
		served := make(chan error)
		go func() { served <- newServer(mcp.Options{}).Serve(t.Context(), in, out) }()
		time.Sleep(time.Minute) // the bubble's clock moves only once the server is stuck
		if n := in.read.Load(); n < 1<<20 || n > 8<<20 {
			t.Errorf("the server read %d bytes", n)
		}
		unread.Close()
		if err := <-served; !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("Serve returned %v", err)
		}
	})
}

func TestDrainingIsBounded(t *testing.T) {
	for want, end := range map[time.Duration]func(*peer){30 * time.Second: func(p *peer) { p.in.Close() }, 2 * time.Second: func(p *peer) { p.stop() }} {
		synctest.Test(t, func(t *testing.T) {
			s := newServer(mcp.Options{})
			started, _ := blocker(s)
			p := connect(t, s, modern, "{}")
			id := p.send("tools/call", `"name":"block"`)
			<-started
			time.Sleep(time.Second)
			start := time.Now()
			end(p)
			if err := <-p.served; err != nil || time.Since(start) != want {
				t.Errorf("Serve returned %v after %v on the bubble's clock, want %v", err, time.Since(start), want)
			}
			says(t, p.answer(id).Get("result"), "error: the server is shutting down")
		})
	}
}

func FuzzServerAnswersWithValidJSON(f *testing.F) {
	for _, method := range []string{"tools/call", "resources/read", "prompts/get", "completion/complete", "tools/list", "tasks/get", "subscriptions/listen"} {
		f.Add([]byte(`{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{"name":"rich","uri":"doc://pages/1","taskId":"t","cursor":"dG9vbHM6MQ",` +
			`"arguments":{"a":"b"},"inputResponses":{"k":{}},"notifications":{},"ref":{"type":"ref/prompt","name":"rich"},"argument":{"name":"a"},"_meta":{"progressToken":1}}}`))
	}
	log := new(logBuffer)
	s := richServer()
	s.Options.ErrorLog = log
	f.Fuzz(func(t *testing.T, message []byte) {
		answer, err := s.Handle(t.Context(), message)
		if err != nil || log.String() != "" {
			t.Fatal(err, log)
		}
		if len(answer) > 0 && (!json.Valid(answer) || !utf8.Valid(answer) || bytes.Contains(answer, []byte("\n"))) {
			t.Fatalf("answered %q", answer)
		}
	})
}
