package mcpproxy_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpproxy"
)

const nameForm = `{"type":"object","properties":{"name":{"type":"string"}}}`

// obliging answers every kind of question.
var obliging = mcpclient.Options{
	Ask: func(_ context.Context, f mcpclient.Form) (any, error) {
		return map[string]string{"name": "re " + f.Message}, nil
	},
	AskURL: func(context.Context, string, string) error { return nil },
	Sample: func(context.Context, mcp.SampleRequest) (*mcp.SampleResult, error) {
		return &mcp.SampleResult{Content: mcp.Text("sampled"), Model: "m"}, nil
	},
	Roots: func(context.Context) ([]mcp.Root, error) { return []mcp.Root{{URI: "file:///caller"}}, nil },
}

func askName(ctx context.Context, key string) (string, error) {
	answer, err := mcp.AskSchema(ctx, key, key, mcpjson.Raw(nameForm))
	name, _ := answer.Get("name").Text()
	return name, err
}

// interview asks one question, and then one of each kind together.
func interview(ctx context.Context) (string, error) {
	first, err := askName(ctx, "first")
	if err != nil {
		return "", err
	}
	second, errForm := askName(ctx, "second")
	sample, errSample := mcp.Sample(ctx, "sample", mcp.SampleRequest{Messages: []mcp.Message{mcp.UserMessage(mcp.Text("?"))}})
	roots, errRoots := mcp.Roots(ctx, "roots")
	if err := errors.Join(errForm, errSample, errRoots, mcp.AskURL(ctx, "url", "Go.", "https://example.com")); err != nil {
		return "", err
	}
	return fmt.Sprint(first, ", ", second, ", ", sample.Content.Text, ", ", roots[0].URI), nil
}

// countStarts counts the calls that begin anew, and not as the next round of another.
func countStarts(r *remote) *atomic.Int32 {
	starts := new(atomic.Int32)
	r.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
		if !inv.Repeat {
			starts.Add(1)
		}
		return next(ctx)
	})
	return starts
}

func TestAsksCrossErasAndNothingStartsTwice(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r := newRemote(upstream)
		starts := countStarts(r)
		r.tool("interview", interview)
		same(t, call(t.Context(), through(t, r, caller, obliging), "interview"), "re first, re second, sampled, file:///caller")
		same(t, starts.Load(), 1)
	})
}

func TestResourcesAndPromptsAsk(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r := newRemote(upstream)
		mcp.Must(r.AddResource(mcp.Resource{URI: "test://a"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ResourceResult, error) {
			name, err := askName(ctx, "read")
			return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: name}}}, err
		}))
		mcp.Must(r.AddPrompt(mcp.Prompt{Name: "p"}, func(ctx context.Context, _ *mcp.Request) (*mcp.PromptResult, error) {
			name, err := askName(ctx, "prompt")
			return &mcp.PromptResult{Messages: []mcp.Message{mcp.UserMessage(mcp.Text(name))}}, err
		}))
		c := through(t, r, caller, obliging)
		read, err := c.ReadResource(t.Context(), "test://a", nil)
		check(t, err)
		same(t, read.Contents[0].Text, "re read")
		prompt, err := c.GetPrompt(t.Context(), "p", nil, nil)
		check(t, err)
		same(t, prompt.Messages[0].Content.Text, "re prompt")
	})
}

func TestRefusalsOfAsksReachTheUpstreamOrFailTheCall(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r, g := newRemote(upstream), newGateway()
		r.tool("ask", func(ctx context.Context) (string, error) { return askName(ctx, "q") })
		g.mount(t, "", r)
		declining := g.client(t, caller, mcpclient.Options{Ask: func(context.Context, mcpclient.Form) (any, error) { return nil, mcp.ErrDeclined }})
		same(t, call(t.Context(), declining, "ask"), "failed: the user declined")
		contains(t, call(t.Context(), g.client(t, caller, mcpclient.Options{Roots: obliging.Roots}), "ask"), "needs a client that supports forms")
		contains(t, call(t.Context(), g.client(t, caller, mcpclient.Options{}), "ask"), "client that")
		if caller == handshake {
			broken := g.client(t, caller, mcpclient.Options{Ask: func(context.Context, mcpclient.Form) (any, error) { return nil, io.EOF }})
			contains(t, call(t.Context(), broken, "ask"), "failed: the client could not answer")
		}
	})
}

func TestFormsAreRewrittenForAnOlderCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRemote(modern)
		r.tool("ask", func(ctx context.Context) (string, error) {
			_, err := mcp.AskSchema(ctx, "q", "", mcpjson.Raw(`{"type":"object","properties":{"a":{"type":"string","oneOf":[{"const":"x","title":"X"}]}}}`))
			return "", err
		})
		var schema record
		c := through(t, r, "2025-06-18", mcpclient.Options{Ask: func(_ context.Context, f mcpclient.Form) (any, error) {
			schema.add(string(f.Schema))
			return nil, nil
		}})
		same(t, call(t.Context(), c, "ask"), "")
		same(t, schema.String(), `{"type":"object","properties":{"a":{"type":"string","enum":["x"],"enumNames":["X"]}}}`)
	})
}

func TestFixedRootsTakeThePlaceOfTheCallers(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r, g := newRemote(upstream), newGateway()
		r.tool("interview", interview)
		r.tool("roots", func(ctx context.Context) (string, error) {
			roots, err := mcp.Roots(ctx, "roots")
			return fmt.Sprint(roots), err
		})
		check(t, g.proxy(t, "", mcpproxy.Options{Roots: []mcp.Root{{URI: "file:///fixed"}}}).Connect(t.Context(), r.connect))
		same(t, call(t.Context(), g.client(t, caller, obliging), "interview"), "re first, re second, sampled, file:///fixed")
		same(t, call(t.Context(), g.client(t, caller, mcpclient.Options{}), "roots"), "[{file:///fixed }]")
	})
}

// round sends one round of a call as a modern client that has forms.
func round(t *testing.T, g *gateway, params string) mcpjson.Raw {
	t.Helper()
	answer, err := g.Handle(t.Context(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ask",`+params+
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}}}}`))
	check(t, err)
	return answer
}

func answering(asked mcpjson.Raw) (params string) {
	for key := range asked.Get("result").Get("inputRequests").Members() {
		params = `"inputResponses":{"` + key + `":{"action":"accept","content":{"name":"Ada"}}},`
	}
	return params + `"requestState":` + string(asked.Get("result").Get("requestState")) + ","
}

func TestReplayedAnswerDoesNotRunAHeldCallAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(handshake), newGateway()
		starts := countStarts(r)
		r.tool("ask", func(ctx context.Context) (string, error) { return askName(ctx, "q") })
		g.mount(t, "", r)
		answer := answering(round(t, g, ""))
		contains(t, string(round(t, g, answer)), `"text":"Ada"`)
		contains(t, string(round(t, g, answer)), "is over")
		same(t, starts.Load(), 1)
	})
}

func TestAnyReplicaContinuesAModernUpstreamsAsk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, one, other := newRemote(modern), newGateway(), newGateway()
		starts := countStarts(r)
		mcp.Must(r.AddTool(mcp.Tool{Name: "ask"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
			name, err := askName(ctx, "q")
			return mcp.TextResult(name), err
		}))
		for _, g := range []*gateway{one, other} {
			g.Options.StateKey = make([]byte, 32)
			g.mount(t, "", r)
		}
		contains(t, string(round(t, other, answering(round(t, one, "")))), `"text":"Ada"`)
		same(t, starts.Load(), 1)
	})
}

func TestAbandonedCallIsCancelledUpstreamAndFreesItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(handshake), newGateway()
		r.Options.StateTTL = 24 * time.Hour
		var ended atomic.Int32
		r.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
			err := next(ctx)
			if inv.Outcome != mcp.OutcomeInputRequired {
				ended.Add(1)
			}
			return err
		})
		r.tool("ask", func(ctx context.Context) (string, error) { return askName(ctx, "q") })
		check(t, g.proxy(t, "", mcpproxy.Options{MaxWaiting: 1}).Connect(t.Context(), r.connect))
		contains(t, string(round(t, g, "")), "input_required")
		contains(t, string(round(t, g, "")), "MaxWaiting")
		time.Sleep(14 * time.Minute)
		same(t, ended.Load(), 1) // the one that was refused
		time.Sleep(2 * time.Minute)
		same(t, ended.Load(), 2)
		contains(t, string(round(t, g, "")), "input_required")
	})
}

func TestQuestionThatMayBeAnotherCallersIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(handshake), newGateway()
		finish := make(chan struct{})
		r.tool("slow", func(context.Context) (string, error) { <-finish; return "done", nil })
		r.tool("ask", func(ctx context.Context) (string, error) {
			mcp.Log(ctx, mcp.LogInfo, "private")
			return askName(ctx, "q")
		})
		g.mount(t, "", r)
		var overheard record
		bystander := g.client(t, handshake, mcpclient.Options{
			Ask: func(context.Context, mcpclient.Form) (any, error) { overheard.add("ask"); return nil, nil },
			Log: func(mcpclient.LogEntry) { overheard.add("log") },
		})
		asker, slow := g.client(t, handshake, obliging), make(chan string, 2)

		// With one caller's calls under way there is no doubt whom to ask.
		go func() { slow <- call(t.Context(), asker, "slow") }()
		synctest.Wait()
		same(t, call(t.Context(), asker, "ask"), "re q")

		go func() { slow <- call(t.Context(), bystander, "slow") }()
		synctest.Wait()
		contains(t, call(t.Context(), asker, "ask"), "cannot tell whom")
		close(finish)
		same(t, <-slow+<-slow, "donedone")
		same(t, overheard.String(), "")
	})
}

func TestWhatACancelledCallSaysReachesNoOtherCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(handshake), newGateway()
		r.ignoreCancellation = true
		r.tool("slow", func(context.Context) (string, error) { time.Sleep(10 * time.Second); return "done", nil })
		r.tool("ask", func(ctx context.Context) (string, error) {
			time.Sleep(5 * time.Second)
			mcp.Log(ctx, mcp.LogInfo, "private")
			return askName(ctx, "q")
		})
		g.mount(t, "", r)
		var heard record
		other := g.client(t, handshake, mcpclient.Options{
			Ask: func(context.Context, mcpclient.Form) (any, error) { heard.add("ask"); return nil, nil },
			Log: func(mcpclient.LogEntry) { heard.add("log") },
		})
		impatient := g.client(t, handshake, obliging)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		contains(t, call(ctx, impatient, "ask"), "deadline exceeded")
		same(t, call(t.Context(), other, "slow"), "done")
		same(t, heard.String(), "")

		same(t, call(t.Context(), impatient, "ask"), "re q")
		time.Sleep(time.Minute)
		call(t.Context(), other, "ask")
		contains(t, heard.String(), "ask")
	})
}
