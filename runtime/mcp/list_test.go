package mcp_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func afterEach(s *mcp.Server, f func(mcp.Result) mcp.Result) {
	s.Use(func(next mcp.Handler) mcp.Handler {
		return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, req)
			return f(result), err
		}
	})
}

func TestMiddlewareReadsAndReplacesLists(t *testing.T) {
	s := newServer(mcp.Options{PageSize: 1, ListTTL: time.Second})
	addTool(s, "second", echo)
	mcp.Must(s.AddResource(mcp.Resource{URI: "a://b"}, echoResource))
	mcp.Must(s.AddResource(mcp.Resource{URI: "a://{c}"}, echoResource))
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "p"}, echoPrompt))
	afterEach(s, func(result mcp.Result) mcp.Result {
		switch list := result.(type) {
		case *mcp.ToolList:
			list.Tools[0].Description += "!"
			list.Tools = append(list.Tools, mcp.Tool{Name: "added"})
			list.Public = false
		case *mcp.ResourceList:
			list.Resources[0].Name += "!"
		case *mcp.PromptList:
			return &mcp.PromptList{Prompts: []mcp.Prompt{{Name: "other"}}}
		}
		return result
	})

	p := connect(t, s, modern, "{}")
	for range 2 { // the catalog itself does not change
		tools := p.lists("tools/list", "echo added")
		same(t, slices.Collect(tools.Get("tools").Elements())[0].Get("description"), `"!"`)
		same(t, tools.Get("cacheScope"), `"private"`)
		if next := p.result("tools/list", `"cursor":`+string(tools.Get("nextCursor"))); listed(next) != "second added" {
			t.Errorf("the second page is %s", next)
		}
		resources := p.lists("resources/list", "a://b!")
		same(t, resources.Get("ttlMs"), "1000")
		same(t, resources.Get("cacheScope"), `"public"`)
		same(t, p.result("resources/templates/list", "").Get("resourceTemplates"), `[{"uriTemplate":"a://{c}","name":"a://{c}!"}]`)
		same(t, p.lists("prompts/list", "other").Get("cacheScope"), `"private"`)
	}
}

func TestBrokenListIsNeverSent(t *testing.T) {
	s := newServer(mcp.Options{})
	afterEach(s, func(mcp.Result) mcp.Result {
		return &mcp.ToolList{Tools: []mcp.Tool{{Name: "a", InputSchema: mcpjson.Raw(`{"type":`)}}}
	})
	connect(t, s, modern, "{}").fails("tools/list", "", mcp.CodeInternalError, `the tool "a" is wrong: InputSchema is not valid JSON`)
}

// numbered returns a server whose one template has n instances, and counts the
// calls of its lister.
func numbered(n, pageSize int) (*mcp.Server, *atomic.Int64) {
	s, calls := newServer(mcp.Options{PageSize: pageSize}), new(atomic.Int64)
	mcp.Must(s.AddResource(mcp.Resource{URI: "n://{i}", List: func(ctx context.Context) ([]mcp.Resource, error) {
		calls.Add(1)
		instances := make([]mcp.Resource, n)
		for i := range instances {
			instances[i].URI = fmt.Sprint("n://", i)
			if caller := mcp.CallerFrom(ctx); caller != nil {
				instances[i].Title = caller.Subject
			}
		}
		return instances, nil
	}}, echoResource))
	return s, calls
}

func listPage(conn *mcp.Conn, from mcp.Sender, cursor string) mcpjson.Raw {
	return mcpjson.Raw(conn.Handle(context.Background(), from, modernRequest("resources/list", `"cursor":"`+cursor+`"`))).Get("result")
}

func TestPagingCallsAListerOnceOnEachReplica(t *testing.T) {
	const n = 100_000
	first, firstCalls := numbered(n, 0)
	second, secondCalls := numbered(n, 0)
	replicas := []*mcp.Conn{open(t, first, nil), open(t, second, nil)}
	seen, cursor := 0, ""
	for i := 0; i == 0 || cursor != ""; i++ {
		page := listPage(replicas[i%2], mcp.Sender{}, cursor)
		for resource := range page.Get("resources").Elements() {
			if uri := str(resource.Get("uri")); uri != fmt.Sprint("n://", seen) {
				t.Fatalf("entry %d is %s", seen, uri)
			}
			seen++
		}
		cursor = str(page.Get("nextCursor"))
	}
	if seen != n || firstCalls.Load() != 1 || secondCalls.Load() != 1 {
		t.Errorf("%d entries took %d and %d calls", seen, firstCalls.Load(), secondCalls.Load())
	}
}

func TestKeptListIsOneCallersAndStillFiltered(t *testing.T) {
	s, _ := numbered(20, 1)
	s.UseFilter(func(ctx context.Context, _ *mcp.Feature) bool { return mcp.Header(ctx, "Revoked") == "" })
	conn := open(t, s, nil)
	ada, bob := mcp.Sender{Caller: &mcp.Caller{Subject: "ada"}}, mcp.Sender{Caller: &mcp.Caller{Subject: "bob"}}
	cursor := str(listPage(conn, ada, "").Get("nextCursor"))
	if page := listPage(conn, bob, cursor); !strings.Contains(string(page), `"title":"bob"`) {
		t.Errorf("with another's cursor, got %s", page)
	}
	ada.Header = map[string][]string{"Revoked": {"yes"}}
	same(t, listPage(conn, ada, cursor).Get("resources"), "[]")
}
