package mcphttp_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

const cancelTwo = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`

// padded returns a call with an argument of the given size. It sends progress.
func padded(id int, tool string, size int) string {
	return request(id, "tools/call", `"name":"`+tool+`","_meta":{"progressToken":1},"arguments":{"a":"`+strings.Repeat("a", size)+`"}`)
}

// isBusy checks for a refusal that a client may retry.
func (r *response) isBusy(status int, option string) {
	r.t.Helper()
	if body := r.is(status, option); r.Header.Get("Retry-After") == "" || strings.Contains(strings.Replace(body, `"id":null`, "", 1), `"id"`) {
		r.t.Fatalf("headers %v, body %s", r.Header, body)
	}
}

func TestCallsBeyondTheLimitGet503ButCancellationsAndAnswersPass(t *testing.T) {
	inBubble(t, mcp.Options{}, &mcphttp.Options{MaxCallsInFlight: 2}, func(t *testing.T, b *bubble) {
		session := b.session()
		asking := b.post(request(1, "tools/call", `"name":"confirm"`), session) // waits on its client, so does not count
		question := asking.next("elicitation/create")
		cancelled := b.post(padded(2, "block", 0), session)
		cancelled.next("progress")
		b.post(padded(3, "block", 0), session).next("progress")

		b.post(pingBody, session).isBusy(http.StatusServiceUnavailable, "MaxCallsInFlight")
		b.post(request(1, "tasks/cancel", `"taskId":"t","_meta":{`+modernMeta+`}`), "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tasks/cancel", "Mcp-Name: t").
			is(http.StatusBadRequest, "tasks")
		b.post(`{"jsonrpc":"2.0","id":`+string(question.Get("id"))+`,"result":{"action":"accept"}}`, session).is(http.StatusAccepted)
		asking.next("confirmed")
		asking.ends() // it counts until then
		b.post(cancelTwo, session).is(http.StatusAccepted)
		cancelled.ends()
		b.post(pingBody, session).is(http.StatusOK)
	})
}

func TestLargeMessagesWaitForRoomAndLeaveSomeForOthers(t *testing.T) {
	inBubble(t, mcp.Options{}, &mcphttp.Options{MaxBytesInFlight: 8 << 20}, func(t *testing.T, b *bubble) {
		session := b.session()
		asking := b.post(request(1, "tools/call", `"name":"confirm"`), session)
		question := asking.next("elicitation/create")
		for id := range 3 { // each counts twice
			res := b.post(padded(id+2, "block", 1_000_000), session)
			go func() { _, _ = io.Copy(io.Discard, res.Body) }()
		}

		start := time.Now()
		b.post(padded(9, "echo", 1_000_000), session).isBusy(http.StatusServiceUnavailable, "8 MiB in flight (mcphttp.Options.MaxBytesInFlight)")
		if waited := time.Since(start); waited != 5*time.Second {
			t.Errorf("refused after %v", waited)
		}
		b.post(padded(9, "echo", 50_000), session).is(http.StatusOK, "aaa")
		b.post(`{"jsonrpc":"2.0","id":`+string(question.Get("id"))+`,"result":{"action":"accept","content":{"a":"`+strings.Repeat("a", 1_000_000)+`"}}}`, session).
			is(http.StatusAccepted)
		asking.next("confirmed")

		time.AfterFunc(time.Second, func() { b.release <- struct{}{} })
		b.post(padded(9, "echo", 1_000_000), session).is(http.StatusOK, "aaa")
	})
}

func TestBurstOfLargeTextsIsServedInTurn(t *testing.T) {
	inBubble(t, mcp.Options{}, &mcphttp.Options{MaxBytesInFlight: 8 << 20}, func(t *testing.T, b *bubble) {
		mcp.Must(b.server.AddTool(mcp.Tool{Name: "store"}, func(_ context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
			d := req.Decoder()
			if d.Any("object"); d.Err() != nil {
				return nil, d.Err()
			}
			time.Sleep(time.Second)
			return mcp.TextResult("stored"), nil
		}))
		session := b.session()
		var wg sync.WaitGroup
		for id := range 9 { // three fit at a time
			wg.Go(func() {
				res, err := b.client.Do(newRequest(t.Context(), http.MethodPost, b.url, padded(id, "store", 1_000_000), session))
				if err != nil {
					t.Error(err)
				} else if res.Body.Close(); res.StatusCode != http.StatusOK {
					t.Errorf("call %d got status %d", id, res.StatusCode)
				}
			})
		}
		wg.Wait()
	})
}

func TestTimeToSendALargeMessageLimitsOnlyTheSending(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := mcp.NewServer(mcp.Options{})
		mcp.Must(s.AddTool(mcp.Tool{Name: "slow"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
			time.Sleep(10 * time.Minute)
			return mcp.TextResult("finished"), ctx.Err()
		}))
		h, err := mcphttp.New(s, &mcphttp.Options{Stateless: true})
		if err != nil {
			t.Fatal(err)
		}
		// The program's own server, with no ReadTimeout.
		server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("X-Signature") != "" { // as middleware that checks the body does
				body, _ := io.ReadAll(r.Body)
				r.Body = io.NopCloser(bytes.NewReader(body))
			}
			h.ServeHTTP(w, r)
		})}
		l := &pipeListener{conns: make(chan net.Conn)}
		l.closed, l.close = context.WithCancel(t.Context())
		go func() { _ = server.Serve(l) }()
		defer time.Sleep(time.Hour) // lets the connections end
		defer server.Close()

		message := padded(1, "slow", 100_000)
		for _, c := range []struct{ header, sent, want string }{
			{"", message, "finished"},
			{"X-Signature: s\r\n", message, "finished"},
			{"", message[:90_000], "cannot read the request's body"},
		} {
			conn := l.dial()
			_, _ = fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: %d\r\n%s\r\n%s",
				len(message), c.header, c.sent)
			if answer, err := io.ReadAll(conn); !bytes.Contains(answer, []byte(c.want)) {
				t.Errorf("%d bytes with %q: got %s (%v)", len(c.sent), c.header, answer, err)
			}
		}
	})
}

func TestMessageLargerThanTheLimitIsServedAlone(t *testing.T) {
	inBubble(t, mcp.Options{}, &mcphttp.Options{MaxBytesInFlight: 1 << 20}, func(t *testing.T, b *bubble) {
		session := b.session()
		b.post(padded(1, "block", 0), session).next("progress")
		for _, length := range []int64{0, -1} { // with a Content-Length, and in chunks
			r := newRequest(t.Context(), http.MethodPost, b.url, padded(2, "echo", 3<<20), session)
			if length < 0 {
				r.ContentLength = length
			}
			res, err := b.client.Do(r)
			if err != nil {
				t.Fatal(err)
			}
			(&response{Response: res, t: t}).is(http.StatusOK, "aaa")
			res.Body.Close()
		}
	})
}

func TestUnreadAnswersAndHeadersCountAsBytesInFlight(t *testing.T) {
	for name, fill := range map[string]func(b *bubble, session string){
		"answers": func(b *bubble, session string) { b.post(request(1, "tools/call", `"name":"large"`), session) },
		"headers": func(b *bubble, session string) {
			b.post(padded(1, "block", 0), session, "X-Note: "+strings.Repeat("a", 103_000)).next("progress")
		},
	} {
		inBubble(t, mcp.Options{}, &mcphttp.Options{MaxBytesInFlight: 1 << 20}, func(t *testing.T, b *bubble) {
			mcp.Must(b.server.AddTool(mcp.Tool{Name: "large"}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
				return mcp.TextResult(strings.Repeat("x", 103_000)), nil
			}))
			session := b.session()
			for range 10 {
				fill(b, session)
			}
			b.post(padded(1, "echo", 10_000), session).isBusy(http.StatusServiceUnavailable, "MaxBytesInFlight")
			close(b.release)
			time.Sleep(61 * time.Second) // WriteTimeout
			if res := b.post(padded(1, "echo", 10_000), session); res.StatusCode != http.StatusOK {
				t.Errorf("the %s were never given back", name)
			}
		})
	}
}

func TestDecodedArgumentsCountAsBytesInFlight(t *testing.T) {
	inBubble(t, mcp.Options{}, &mcphttp.Options{MaxBytesInFlight: 8 << 20}, func(t *testing.T, b *bubble) {
		ran := 0
		mcp.Must(b.server.AddTool(mcp.Tool{Name: "swell", Timeout: time.Hour}, func(ctx context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
			d := req.Decoder()
			if d.Any("object"); d.Err() != nil {
				return nil, d.Err()
			}
			ran++
			mcp.Progress(ctx, 1, 0, "")
			<-b.release
			return mcp.TextResult("released"), nil
		}))
		// 200 KB that decode to several MB.
		swell := request(1, "tools/call", `"name":"swell","_meta":{"progressToken":1},"arguments":{"a":[`+strings.Repeat(`{"":0},`, 30_000)+`{}]}`)
		session := b.session()
		first := b.post(swell, session)
		first.next("progress")
		b.post(swell, session).isBusy(http.StatusServiceUnavailable, "MaxBytesInFlight")
		b.post(pingBody, session).is(http.StatusOK)
		close(b.release)
		first.next("released")
		first.ends()
		if b.post(swell, session).is(http.StatusOK, "released"); ran != 2 {
			t.Errorf("the tool ran %d times", ran)
		}
	})
}

func TestToolThatHasRunIsNotReportedAsRefused(t *testing.T) {
	inBubble(t, mcp.Options{}, &mcphttp.Options{MaxBytesInFlight: 8 << 20}, func(t *testing.T, b *bubble) {
		var late error
		mcp.Must(b.server.AddTool(mcp.Tool{Name: "pay"}, func(_ context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
			d := req.Decoder() // after the work, as for an audit log
			d.Any("object")
			late = d.Err()
			return mcp.TextResult("paid"), nil
		}))
		session := b.session()
		b.post(padded(1, "block", 2_500_000), session)
		b.post(request(2, "tools/call", `"name":"pay","arguments":{"a":[`+strings.Repeat(`{"":0},`, 30_000)+`{}]}`), session).is(http.StatusOK, "paid")
		if close(b.release); late == nil {
			t.Error("there was room for the arguments")
		}
	})
}

func TestClientThatPipelinesAndReadsNothingIsDropped(t *testing.T) {
	post := func(body string, headers string) string {
		return "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nMCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: echo\r\n" +
			headers + "Content-Length: 300\r\n\r\n" + body + strings.Repeat(" ", 300-len(body))
	}
	call := request(1, "tools/call", `"name":"echo","_meta":{`+modernMeta+`}`)
	for _, one := range []string{
		post(call, ""), post(call, "Expect: 100-continue\r\n"), post(cancelTwo, ""), post("{oops", ""),
		"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n", "OPTIONS /mcp HTTP/1.1\r\nHost: localhost\r\nOrigin: http://localhost:1\r\n\r\n",
	} {
		inBubble(t, mcp.Options{}, nil, func(t *testing.T, b *bubble) {
			conn, start := b.dial(), time.Now()
			defer conn.Close()
			_ = conn.SetWriteDeadline(start.Add(time.Hour))
			_, err := io.WriteString(conn, strings.Repeat(one, 8000))
			if synctest.Wait(); err == nil || time.Since(start) > 61*time.Second {
				t.Errorf("%.40q: the connection ended after %v with %v", one, time.Since(start), err)
			}
		})
	}
}
