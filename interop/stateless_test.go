package interop

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// alternate returns the URL of a balancer that sends each POST to the other
// replica than the last, and how many it has sent.
func alternate(t *testing.T, replicas ...*judge.Server) (string, *atomic.Int64) {
	posts := new(atomic.Int64)
	balancer := httptest.NewServer(judge.Proxy(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			n := posts.Load()
			if r.In.Method == http.MethodPost {
				n = posts.Add(1)
			}
			r.Out.URL.Scheme, r.Out.URL.Host = "http", replicas[int(n)%len(replicas)].Addr
		},
		ModifyResponse: func(res *http.Response) error {
			if id := res.Header.Get("Mcp-Session-Id"); id != "" {
				t.Errorf("a replica gave out the session id %s", id)
			}
			return nil
		},
	}))
	t.Cleanup(balancer.Close)
	return balancer.URL + "/mcp", posts
}

func TestPeersWorkAcrossStatelessReplicasWithNoRedis(t *testing.T) {
	t.Setenv("MCP_STATE_KEY", strings.Repeat("ab", 32)) // for asks in 2026-07-28
	binary := judge.Build(t, "examples/conformance")
	first, second := judge.Serve(t, binary, "--stateless"), judge.Serve(t, binary, "--stateless")
	for _, p := range peers {
		t.Run(p.name, func(t *testing.T) {
			ask := call("test_input_required_result_multi_round", `{}`, text("Ada likes green.")).
				asking(`["Step 1: What is your name?","Step 2: What is your favorite color?"]`,
					`{"action":"accept","content":{"name":"Ada"}}`, `{"action":"accept","content":{"color":"green"}}`)
			if p.name == "typescript-1" || p.name == "go-2025-11-25" {
				ask.Answers, ask.want = nil, `{"asked":[],"error":{"code":-32021}}`
			}
			steps := []step{
				request("tools/list", `{}`, `{}`),
				call("greet", `{"name":"one"}`, text("Hello, one!")),
				call("greet", `{"name":"two"}`, text("Hello, two!")),
				call("test_tool_with_logging", `{}`, `{}`),
				request("resources/read", `{"uri":"test://static-text"}`, `{"contents":[{"uri":"test://static-text"}]}`),
				request("prompts/get", `{"name":"test_simple_prompt"}`, `{"messages":[{"role":"user"}]}`),
				ask,
			}
			url, posts := alternate(t, first, second)
			outcomes := p.check(t, "http", url, steps)
			if last := string(encode(t, outcomes[len(steps)-1])); ask.Answers == nil && !strings.Contains(last, "--stateless") {
				t.Errorf("the refusal does not name its cause: %s", last)
			}
			if int(posts.Load()) < len(steps) {
				t.Errorf("only %d posts passed the balancer", posts.Load())
			}
		})
	}
}
