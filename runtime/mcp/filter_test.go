package mcp_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// listed returns the names or URIs in a list's result.
func listed(result mcpjson.Raw) string {
	var names []string
	for _, key := range []string{"tools", "prompts", "resources", "resourceTemplates"} {
		for feature := range result.Get(key).Elements() {
			names = append(names, str(feature.Get("name")))
		}
	}
	return strings.Join(names, " ")
}

func (p *peer) lists(method, want string) mcpjson.Raw {
	p.t.Helper()
	result := p.result(method, "")
	if got := listed(result); got != want {
		p.t.Fatalf("%s has %q, want %q", method, got, want)
	}
	return result
}

func forAdmins(ctx context.Context, f *mcp.Feature) bool {
	return f.Toolset != "admin" || mcp.Meta(ctx).Get("admin") != nil
}

func TestFilteredFeatureDoesNotExist(t *testing.T) {
	s := newServer(mcp.Options{})
	completers := map[string]mcp.Completer{"a": mcp.CompleteFrom("x")}
	mcp.Must(s.AddTool(mcp.Tool{Name: "wipe", Aliases: []string{"erase"}, Toolset: "admin", Scopes: []string{"root"}}, textHandler(echo)))
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "audit", Toolset: "admin", Arguments: []mcp.PromptArgument{{Name: "a"}}, Complete: completers}, echoPrompt))
	mcp.Must(s.AddResource(mcp.Resource{URI: "app://keys", Toolset: "admin"}, echoResource))
	mcp.Must(s.AddResource(mcp.Resource{URI: "app://{a}", Public: true}, echoResource))
	mcp.Must(s.AddResource(mcp.Resource{
		URI: "log://{a}", Toolset: "admin", Complete: completers,
		List: func(context.Context) ([]mcp.Resource, error) { return []mcp.Resource{{URI: "log://1"}}, nil },
	}, echoResource))
	s.UseFilter(forAdmins)

	user, admin := connect(t, s, modern, "{}"), connect(t, s, modern, "{}")
	admin.meta = `"admin":true`
	for _, c := range [][3]string{
		{"tools/list", "echo", "echo wipe"},
		{"prompts/list", "", "audit"},
		{"resources/list", "", "app://keys log://1"},
		{"resources/templates/list", "app://{a}", "app://{a} log://{a}"},
	} {
		same(t, user.lists(c[0], c[1]).Get("cacheScope"), `"private"`)
		same(t, admin.lists(c[0], c[2]).Get("cacheScope"), `"private"`)
	}
	for _, c := range [][3]string{
		{"tools/call", `"name":"wipe"`, `unknown tool "wipe"`},
		{"tools/call", `"name":"erase"`, `unknown tool "erase"`},
		{"prompts/get", `"name":"audit"`, "unknown prompt"},
		{"resources/read", `"uri":"app://keys"`, "not found"}, // and the template does not stand in
		{"resources/read", `"uri":"log://1"`, "not found"},
		{"completion/complete", `"ref":{"type":"ref/prompt","name":"audit"},"argument":{"name":"a","value":""}`, "unknown prompt"},
		{"completion/complete", `"ref":{"type":"ref/resource","uri":"log://{a}"},"argument":{"name":"a","value":""}`, "unknown resource"},
	} {
		user.fails(c[0], c[1], mcp.CodeInvalidParams, c[2])
		admin.result(c[0], c[1])
	}
	same(t, user.result("resources/read", `"uri":"app://news"`).Get("cacheScope"), `"private"`)
}

func TestFilterHidesChanges(t *testing.T) {
	each(t, eras, func(t *testing.T, revision string) {
		s := newServer(mcp.Options{ErrorLog: new(logBuffer)})
		uris := []string{"a://hidden", "a://panics", "a://shown"}
		for _, uri := range uris {
			mcp.Must(s.AddResource(mcp.Resource{URI: uri}, echoResource))
		}
		p := connect(t, s, revision, "{}")
		if revision == modern {
			p.send("subscriptions/listen", `"notifications":{"resourceSubscriptions":["`+strings.Join(uris, `","`)+`"]}`)
			p.read()
		} else {
			for _, uri := range uris {
				p.result("resources/subscribe", `"uri":"`+uri+`"`)
			}
		}
		s.UseFilter(func(ctx context.Context, f *mcp.Feature) bool {
			if f.Name == "a://panics" {
				panic("in the filter")
			}
			return f.Name == "a://shown" && mcp.ClientFrom(ctx).Name == "test"
		})
		announce(t, s, uris...)
		same(t, p.read().Get("params").Get("uri"), `"a://shown"`)
	})
}

func TestFilterHidesAToolsTasks(t *testing.T) {
	taskTest(t, mcp.TaskRequired, echo, func(t *testing.T, s *mcp.Server, p *peer) {
		var hide atomic.Bool
		s.UseFilter(func(context.Context, *mcp.Feature) bool { return !hide.Load() })
		id := p.startTask("")
		p.status(id, "completed")
		hide.Store(true)
		p.fails("tasks/get", id, mcp.CodeInvalidParams, "unknown")
		time.Sleep(time.Minute)
	})
}

func TestFilterSeesWhatMiddlewareAdded(t *testing.T) {
	s := newServer(mcp.Options{})
	addTool(s, "acme", echo)
	s.Use(func(next mcp.Handler) mcp.Handler {
		return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
			return next(context.WithValue(ctx, tenantKey{}, "acme"), req)
		}
	})
	s.UseFilter(func(ctx context.Context, f *mcp.Feature) bool { return ctx.Value(tenantKey{}) == f.Name })
	p := connect(t, s, modern, "{}")
	p.lists("tools/list", "acme")
	says(t, p.call("acme", "{}"), "{}")
}
