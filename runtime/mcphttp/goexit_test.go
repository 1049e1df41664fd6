package mcphttp_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

func TestHandlerThatEndsItsGoroutineIsAnswered(t *testing.T) {
	s := newSite(t, mcp.Options{MaxCalls: 2}, &mcphttp.Options{MaxCallsInFlight: 3})
	mcp.Must(s.server.AddTool(mcp.Tool{Name: "exit"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		mcp.Progress(ctx, 1, 0, "")
		runtime.Goexit()
		return nil, nil
	}))
	const failure = `"id":1,"error":{"code":-32603`
	exit := request(1, "tools/call", `"name":"exit"`)
	session := "Mcp-Session-Id: " + s.post(strings.Replace(helloBody, "2025-11-25", "2025-03-26", 1)).Header.Get("Mcp-Session-Id")
	stream, endpoint := s.openSSE()
	http2 := httptest.NewUnstartedServer(s.handler)
	http2.EnableHTTP2 = true
	http2.StartTLS()
	defer http2.Close()

	for range 5 { // more than the limits would admit if each kept its place
		s.call("exit", "{}", "").is(http.StatusOK, failure)
		s.post(exit, session).is(http.StatusOK, failure)
		s.post("["+exit+","+request(2, "ping", "")+"]", session).is(http.StatusOK, failure, `"id":2,"result"`)

		streamed := s.call("exit", "{}", `"progressToken":1,`)
		streamed.next("progress")
		streamed.next(failure)
		_, _, _ = streamed.events.Next() // waits for the end

		send(t, http.MethodPost, endpoint, exit).is(http.StatusAccepted)
		stream.next(failure)

		res, err := http2.Client().Do(newRequest(t.Context(), http.MethodPost, http2.URL, exit, session))
		if err != nil || res.ProtoMajor != 2 {
			t.Fatal(res, err)
		}
		(&response{Response: res, t: t}).is(http.StatusOK, failure)
		res.Body.Close()
	}
}

func TestMiddlewareThatEndsItsGoroutineFailsInitialize(t *testing.T) {
	s := newSite(t, mcp.Options{}, nil)
	s.server.Use(func(mcp.Handler) mcp.Handler {
		return func(context.Context, *mcp.Request) (mcp.Result, error) { runtime.Goexit(); return nil, nil }
	})
	res := s.post(helloBody)
	if res.is(http.StatusOK, "-32603"); res.Header.Get("Mcp-Session-Id") != "" {
		t.Error("a session was opened")
	}
}
