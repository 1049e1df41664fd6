package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// everywhere runs a test against a real server, on each transport in each era.
func everywhere(t *testing.T, opts mcpclient.Options, test func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client)) {
	for _, route := range []string{"memory 2026-07-28", "memory 2025-11-25", "mcp 2026-07-28", "mcp 2025-11-25", "sse 2025-11-25"} {
		t.Run(route, func(t *testing.T) {
			opts := opts
			opts.Warn = func(err error) { t.Error(err) }
			transport, revision, _ := strings.Cut(route, " ")
			if revision != "2026-07-28" && transport != "sse" {
				opts.Protocol = revision
			}
			s := mcp.NewServer(mcp.Options{PageSize: 2})
			test(t, s, func() (c *mcpclient.Client) {
				if transport == "memory" {
					c = mcptest.Connect(t, s, &opts)
				} else {
					c = dial(t, serveHTTP(t, s)+"/"+transport, &opts)
				}
				equal(t, c.Server().Protocol, revision)
				return c
			})
		})
	}
}

func serveHTTP(t *testing.T, s *mcp.Server) string {
	h, err := mcphttp.New(s, nil)
	check(t, err)
	mux := http.NewServeMux()
	mux.Handle("/mcp", h)
	mux.Handle("/sse", h.SSE())
	site := httptest.NewServer(mux)
	t.Cleanup(func() {
		_ = h.Shutdown(context.Background())
		site.Close()
	})
	return site.URL
}

func addTool(t *testing.T, s *mcp.Server, tool mcp.Tool, run func(ctx context.Context, args string) (string, error)) {
	check(t, s.AddTool(tool, func(ctx context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
		text, err := run(ctx, string(req.Arguments))
		return mcp.TextResult(text), err
	}))
}

func echo(_ context.Context, args string) (string, error) { return args, nil }

func TestConcurrentCallsGetTheirOwnProgressAndResults(t *testing.T) {
	everywhere(t, mcpclient.Options{}, func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client) {
		addTool(t, s, mcp.Tool{Name: "echo"}, func(ctx context.Context, args string) (string, error) {
			mcp.Progress(ctx, 1, 2, args)
			return args, nil
		})
		c := connect()
		var calls sync.WaitGroup
		for n := range int64(50) {
			calls.Go(func() {
				var progress mcpclient.Progress
				r, err := c.CallTool(t.Context(), "echo", map[string]int64{"n": 1<<62 + n}, &mcpclient.CallOptions{
					Progress: func(p mcpclient.Progress) {
						progress = p
						callText(t, c, "echo", nil) // the callback may use the client
					},
				})
				if err != nil {
					t.Error(err)
					return
				}
				want := fmt.Sprintf(`{"n":%d}`, 1<<62+n)
				equal(t, r.Text(), want)
				equal(t, progress, mcpclient.Progress{Done: 1, Total: 2, Message: want})
			})
		}
		calls.Wait()
	})
}

func TestListsReadsPromptsAndCompletion(t *testing.T) {
	everywhere(t, mcpclient.Options{}, func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client) {
		for n := range 5 {
			addTool(t, s, mcp.Tool{Name: "t" + strconv.Itoa(n)}, echo)
		}
		complete := map[string]mcp.Completer{"topic": mcp.CompleteFrom("能源", "tech")}
		check(t, s.AddResource(mcp.Resource{URI: "news://{topic}", Complete: complete}, func(_ context.Context, req *mcp.Request) (*mcp.ResourceResult, error) {
			return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Blob: req.Arguments}}}, nil
		}))
		prompt := mcp.Prompt{Name: "p", Arguments: []mcp.PromptArgument{{Name: "topic"}}, Complete: complete}
		check(t, s.AddPrompt(prompt, func(_ context.Context, req *mcp.Request) (*mcp.PromptResult, error) {
			return &mcp.PromptResult{Messages: []mcp.Message{mcp.AssistantMessage(mcp.Text(string(req.Arguments)))}}, nil
		}))
		c, ctx := connect(), t.Context()

		tools, err := mcpclient.Collect(c.Tools(ctx))
		check(t, err)
		equal(t, len(tools), 5)
		templates, err := mcpclient.Collect(c.ResourceTemplates(ctx))
		check(t, err)
		equal(t, templates[0].URI, "news://{topic}")
		read, err := c.ReadResource(ctx, "news://能源", nil)
		check(t, err)
		equal(t, string(read.Contents[0].Blob), `{"topic":"能源"}`)
		filled, err := c.GetPrompt(ctx, "p", map[string]string{"topic": "<a>"}, nil)
		check(t, err)
		equal(t, string(filled.Messages[0].Role)+filled.Messages[0].Content.Text, `assistant{"topic":"<a>"}`)
		for _, req := range []mcpclient.CompleteRequest{{Prompt: "p"}, {Template: "news://{topic}"}} {
			req.Argument, req.Prefix = "topic", "能"
			completion, err := c.Complete(ctx, req)
			check(t, err)
			equal(t, fmt.Sprint(completion.Values), "[能源]")
		}
		_, err = c.CallTool(ctx, "missing", nil, nil)
		refusal, ok := errors.AsType[*mcp.Error](err)
		equal(t, ok && refusal.Code == mcp.CodeInvalidParams, true)
	})
}

func TestEveryAskIsAnsweredInCallsAndTasks(t *testing.T) {
	opts := mcpclient.Options{
		Ask: func(_ context.Context, form mcpclient.Form) (any, error) {
			if form.Message == "Sure?" {
				return nil, mcp.ErrDeclined
			}
			return struct {
				Name string `json:"name"`
			}{"Ann"}, nil
		},
		AskURL: func(context.Context, string, string) error { return mcp.ErrCancelled },
		Sample: func(_ context.Context, req mcp.SampleRequest) (*mcp.SampleResult, error) {
			return &mcp.SampleResult{Model: req.Models[0], Content: req.Messages[0].Content}, nil
		},
		Roots: func(context.Context) ([]mcp.Root, error) { return []mcp.Root{{URI: "file:///a"}}, nil },
	}
	interview := func(ctx context.Context, _ string) (string, error) {
		who, err1 := mcp.AskSchema(ctx, "who", "Who?", []byte(`{"type":"object","properties":{"name":{"type":"string"}}}`))
		said, err2 := mcp.Sample(ctx, "say", mcp.SampleRequest{Messages: []mcp.Message{mcp.UserMessage(mcp.Text("hi"))}, Models: []string{"m"}})
		roots, err3 := mcp.Roots(ctx, "where")
		sure, paid := mcp.Confirm(ctx, "sure", "Sure?"), mcp.AskURL(ctx, "pay", "Pay", "https://example.com")
		if err := errors.Join(err1, err2, err3); err != nil {
			return "", err
		}
		return fmt.Sprintf("%s %s %s %s %v %v", who, said.Model, said.Content.Text, roots[0].URI,
			errors.Is(sure, mcp.ErrDeclined), errors.Is(paid, mcp.ErrCancelled)), nil
	}
	everywhere(t, opts, func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client) {
		addTool(t, s, mcp.Tool{Name: "call"}, interview)
		addTool(t, s, mcp.Tool{Name: "task", Task: mcp.TaskOptional}, interview)
		c := connect()
		for _, tool := range []string{"call", "task"} {
			equal(t, callText(t, c, tool, nil), `{"name":"Ann"} m hi file:///a true true`)
		}
	})
}

func TestGivingUpCancelsTheHandler(t *testing.T) {
	everywhere(t, mcpclient.Options{}, func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client) {
		ctx, cancel := context.WithCancel(t.Context())
		stopped := make(chan struct{})
		addTool(t, s, mcp.Tool{Name: "wait"}, func(ctx context.Context, _ string) (string, error) {
			cancel()
			<-ctx.Done()
			close(stopped)
			return "", nil
		})
		_, err := connect().CallTool(ctx, "wait", nil, nil)
		equal(t, errors.Is(err, context.Canceled), true)
		<-stopped
	})
}

func TestLogsComeAtTheChosenLevelBeforeTheResult(t *testing.T) {
	logs := make(chan mcpclient.LogEntry, 10)
	opts := mcpclient.Options{LogLevel: mcp.LogWarning, Log: func(e mcpclient.LogEntry) { logs <- e }}
	everywhere(t, opts, func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client) {
		addTool(t, s, mcp.Tool{Name: "log"}, func(ctx context.Context, _ string) (string, error) {
			mcp.Log(ctx, mcp.LogInfo, "quiet")
			mcp.Log(ctx, mcp.LogError, "loud")
			return "", nil
		})
		callText(t, connect(), "log", nil)
		equal(t, len(logs), 1)
		equal(t, string((<-logs).Data), `"loud"`)
	})
}

func TestSubscriptionsAreIndependent(t *testing.T) {
	everywhere(t, mcpclient.Options{}, func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client) {
		addTool(t, s, mcp.Tool{Name: "echo"}, echo)
		check(t, s.AddResource(mcp.Resource{URI: "x://{id}"}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) { return nil, nil }))
		c, ctx := connect(), t.Context()
		subscribe := func(f mcpclient.Filter) *mcpclient.Subscription {
			sub, err := c.Subscribe(ctx, f)
			check(t, err)
			equal(t, fmt.Sprint(sub.Accepted()), fmt.Sprint(f))
			return sub
		}
		tools := subscribe(mcpclient.Filter{Tools: true})
		gone, kept := subscribe(mcpclient.Filter{URIs: []string{"x://1"}}), subscribe(mcpclient.Filter{URIs: []string{"x://1"}})
		gone.Close()
		check(t, errors.Join(s.ResourceChanged(ctx, "x://10"), s.ResourceChanged(ctx, "x://1"), s.ToolListChanged(ctx)))

		change, err := kept.Next(ctx)
		check(t, err)
		equal(t, change, mcpclient.Change{Kind: mcpclient.ResourceUpdated, URI: "x://1"})
		change, err = tools.Next(ctx)
		check(t, err)
		equal(t, change.Kind, mcpclient.ToolListChanged)
		_, err = gone.Next(ctx)
		equal(t, errors.Is(err, mcpclient.ErrClosed), true)
		check(t, c.Close())
		_, err = kept.Next(ctx)
		equal(t, errors.Is(err, mcpclient.ErrClosed), true)
	})
}

// A refusalSignal makes HTTP requests, and reports when one gets status 503.
type refusalSignal chan struct{}

func (s refusalSignal) RoundTrip(r *http.Request) (*http.Response, error) {
	resp, err := http.DefaultTransport.RoundTrip(r)
	if err == nil && resp.StatusCode == http.StatusServiceUnavailable {
		select {
		case s <- struct{}{}:
		default:
		}
	}
	return resp, err
}

func TestACallOverTheServersLimitWaitsAndRunsOnce(t *testing.T) {
	for _, revision := range []string{"2026-07-28", "2025-11-25"} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			s, started, refused := mcp.NewServer(mcp.Options{}), make(chan struct{}), make(refusalSignal)
			var runs atomic.Int32
			addTool(t, s, mcp.Tool{Name: "t"}, func(ctx context.Context, _ string) (string, error) {
				if runs.Add(1) == 1 {
					close(started)
					select {
					case <-refused:
					case <-ctx.Done():
					}
				}
				return "ok", nil
			})
			h, err := mcphttp.New(s, &mcphttp.Options{MaxCallsInFlight: 1})
			check(t, err)
			site := httptest.NewServer(h)
			t.Cleanup(site.Close)
			c := dial(t, site.URL, &mcpclient.Options{Protocol: revision, HTTPClient: &http.Client{Transport: refused}})
			var first sync.WaitGroup
			first.Go(func() { equal(t, callText(t, c, "t", nil), "ok") })
			<-started
			equal(t, callText(t, c, "t", nil), "ok")
			first.Wait()
			equal(t, runs.Load(), 2)
		})
	}
}
