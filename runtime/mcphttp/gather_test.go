package mcphttp_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

func TestAnswersOfEverySizeArriveWholeOnOneConnection(t *testing.T) {
	buffered := func(next http.Handler) http.Handler { return http.TimeoutHandler(next, 1<<62, "") }
	for _, middleware := range [][]func(http.Handler) http.Handler{nil, {buffered}} {
		s := mcp.NewServer(mcp.Options{})
		mcp.Must(s.AddTool(mcp.Tool{Name: "fill"}, func(_ context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
			n, _ := req.Arguments.Get("n").Int()
			return mcp.TextResult(strings.Repeat("x", int(n))), nil
		}))
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		mcp.Must(err)
		opts := new(mcphttp.Options)
		opts.Use(middleware...)
		ctx, stop := context.WithCancel(t.Context())
		served := make(chan error, 1)
		go func() { served <- mcphttp.Serve(ctx, listener, s, opts) }()

		httpClient := &http.Client{Transport: &http.Transport{MaxConnsPerHost: 1}}
		client, err := mcpclient.Dial(ctx, "http://"+listener.Addr().String()+"/mcp", &mcpclient.Options{HTTPClient: httpClient})
		mcp.Must(err)
		traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
			if !info.Reused {
				t.Error("a call needed a new connection")
			}
		}})
		for n := 1000; n < 100_000; n += n / 4 {
			result, err := client.CallTool(traced, "fill", map[string]int{"n": n}, nil)
			if err != nil || result.Text() != strings.Repeat("x", n) {
				t.Fatalf("the answer of %d bytes came back changed: %v", n, err)
			}
		}
		client.Close()
		stop()
		mcp.Must(receive(t, served))
	}
}
