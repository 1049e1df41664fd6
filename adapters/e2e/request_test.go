package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func TestAHandlerKnowsItsRequest(t *testing.T) {
	each(t, func(f *fixture) {
		f.client.Capabilities = &sdk.ClientCapabilities{}
		f.tool("who", func(ctx context.Context) (string, error) {
			c := mcp.ClientFrom(ctx)
			return fmt.Sprintf("%v %s/%s %s roots=%t trace=%s tenant=%s", ctx.Value(valueKey{}), c.Name, c.Version, c.Protocol,
				c.Roots, mcp.Meta(ctx).Get("trace"), mcp.Header(ctx, "x-tenant")), nil
		})
		methods := make(lines, 10)
		f.server.Use(func(next mcp.Handler) mcp.Handler {
			return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
				methods <- req.Method
				return next(ctx, req)
			}
		})
		result, err := f.connect("ann").CallTool(f.Context(), &sdk.CallToolParams{Name: "who", Meta: sdk.Meta{"trace": 5}})
		f.must(err)
		want := "host tester/7 " + f.revision + " roots=false trace=5 tenant="
		if f.http {
			want += "acme"
		}
		equal(f, result.Content[0].(*sdk.TextContent).Text, want)
		equal(f, <-methods, "tools/call")
		equal(f, len(methods), 0)
	})
}

func TestAnOldClientGetsOnlyWhatItsRevisionHas(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h, false, "2024-11-05")
		f.must(f.server.AddTool(mcp.Tool{Name: "link"}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
			return &mcp.ToolResult{Content: []mcp.Content{mcp.Link("travel://map", "map")}}, nil
		}))
		f.contains(f.call(f.connect("ann"), "link", `{}`), "travel://map")
	})
}

func TestScopesAreEnforcedUnlessTrusted(t *testing.T) {
	each(t, func(f *fixture) {
		c := f.connect("ann,other")
		equal(f, f.tools(c), "book native quote")
		f.contains(f.call(c, "refund", `{}`), "insufficient scope: this needs refunds")
		if f.http {
			c = f.connect("bob,refunds")
			equal(f, f.tools(c), "book native quote refund")
			equal(f, f.call(c, "refund", `{}`), "refunded by bob")
		}
	})
	each(t, func(f *fixture) {
		f.trusted = true
		got := f.call(f.connect("ann"), "refund", `{}`)
		equal(f, strings.TrimSuffix(got, " by ann"), "refunded")
	})
}

func TestAFilteredFeatureDoesNotExist(t *testing.T) {
	each(t, func(f *fixture) {
		f.resource(mcp.Resource{URI: "travel://terms"})
		f.server.UseFilter(func(ctx context.Context, _ *mcp.Feature) bool {
			caller := mcp.CallerFrom(ctx)
			return caller != nil && caller.Subject == "bob"
		})
		c := f.connect("ann")
		equal(f, f.tools(c)+" "+f.prompts(c)+" "+f.resources(c)+" "+f.templates(c), "native native native://one native://many/{id}")
		f.contains(f.call(c, "quote", `{}`), `unknown tool "quote"`)
		f.contains(f.call(c, "price", `{}`), `unknown tool "price"`)
		f.contains(f.read(c, "travel://terms"), "not found")
		_, err := c.GetPrompt(f.Context(), &sdk.GetPromptParams{Name: "plan"})
		f.contains(fmt.Sprint(err), `unknown prompt "plan"`)
		if !f.http {
			return
		}
		c = f.connect("bob")
		equal(f, f.tools(c), "book native quote")
		if f.revision == modern {
			list, err := c.ListTools(f.Context(), nil)
			f.must(err)
			read, err := c.ReadResource(f.Context(), &sdk.ReadResourceParams{URI: "travel://terms"})
			f.must(err)
			equal(f, list.CacheScope+" "+read.CacheScope, "private private")
		}
	})
}

func TestARefusedListShowsNoAdaptedFeature(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h, false, modern)
		f.server.Use(func(mcp.Handler) mcp.Handler {
			return func(context.Context, *mcp.Request) (mcp.Result, error) {
				return nil, &mcp.Error{Code: 4003, Message: "no tenant"}
			}
		})
		c := f.connect("ann")
		if f.isMCPGo() {
			equal(f, f.tools(c), "native")
			f.await(f.errorLog, "no tenant")
		} else {
			_, err := c.ListTools(f.Context(), nil)
			f.contains(fmt.Sprint(err), "no tenant")
		}
	})
}

func TestProgressAndLogsCross(t *testing.T) {
	each(t, func(f *fixture) {
		heard := make(chan struct{})
		f.tool("work", func(ctx context.Context) (string, error) {
			mcp.Progress(ctx, 1, 4, "packing")
			mcp.Log(ctx, mcp.LogDebug, "detail")
			<-heard
			return "done", nil
		})
		c := f.connect("ann")
		params := &sdk.CallToolParams{Name: "work", Meta: sdk.Meta{"progressToken": "p"}}
		if f.revision == modern {
			params.Meta[sdk.MetaKeyLogLevel] = "debug" //nolint:staticcheck // deprecated, and still served
		} else {
			f.must(c.SetLoggingLevel(f.Context(), &sdk.SetLoggingLevelParams{Level: "debug"})) //nolint:staticcheck // older revisions have it
		}
		failure := make(chan error)
		go func() {
			_, err := c.CallTool(f.Context(), params)
			failure <- err
		}()
		equal(f, f.await(f.received, "notifications/progress"), `notifications/progress {"progressToken":"p","message":"packing","progress":1,"total":4}`)
		equal(f, f.await(f.received, "notifications/message"), `notifications/message {"data":"detail","level":"debug"}`)
		close(heard)
		f.must(<-failure)
	})
}

func TestCancellationReachesTheHandler(t *testing.T) {
	each(t, func(f *fixture) {
		ctx, cancel := context.WithCancel(f.Context())
		f.tool("wait", func(ctx context.Context) (string, error) {
			cancel()
			<-ctx.Done()
			return "", ctx.Err()
		})
		outcomes := f.outcomes()
		if _, err := f.connect("ann").CallTool(ctx, &sdk.CallToolParams{Name: "wait"}); err == nil {
			f.Error("the call succeeded")
		}
		f.await(outcomes, string(mcp.OutcomeCancelled))
	})
}

// outcomes returns those of the runs to come.
func (f *fixture) outcomes() lines {
	outcomes := make(lines, 10)
	f.server.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
		defer func() { outcomes <- string(inv.Outcome) }()
		return next(ctx)
	})
	return outcomes
}

func TestNoCallBecomesATask(t *testing.T) {
	each(t, func(f *fixture) {
		f.client.Capabilities = &sdk.ClientCapabilities{Extensions: map[string]any{"io.modelcontextprotocol/tasks": map[string]any{}}}
		f.must(f.server.EditTool("quote", func(t *mcp.Tool) { t.Task = mcp.TaskOptional }))
		f.must(f.server.EditTool("book", func(t *mcp.Tool) { t.Task = mcp.TaskRequired }))
		c := f.connect("ann")
		equal(f, f.call(c, "quote", `{"seats":2,"cents":5}`), `{"cents":10}`)
		f.contains(f.call(c, "book", `{}`), "this needs a client that supports")
	})
}
