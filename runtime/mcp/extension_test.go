package mcp_test

import (
	"context"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func mirrorMethod(_ context.Context, req *mcp.Request) (mcp.Result, error) {
	return mcp.RawResult(req.Params().Get("value")), nil
}

func TestExtensionAddsMethodsAndACapability(t *testing.T) {
	s := newServer(mcp.Options{})
	mcp.Must(s.AddExtension(mcp.Extension{
		Name: "com.example/mirror", Settings: mcpjson.Raw(`{ "depth": 2 }`), Methods: map[string]mcp.Handler{"mirror/show": mirrorMethod},
	}))
	mcp.Must(s.AddExtension(mcp.Extension{
		Name: "com.example/new", Since: modern, Mutual: true, Methods: map[string]mcp.Handler{"new/show": mirrorMethod},
	}))
	mcp.Must(s.AddExtension(mcp.Extension{Name: "com.example/idle", Declared: func() bool { return false }}))

	p := connect(t, s, modern, "{}")
	same(t, p.result("server/discover", "").Get("capabilities").Get("extensions"), `{"com.example/mirror":{"depth":2},"com.example/new":{}}`)
	same(t, p.result("mirror/show", `"value":{"a": [1], "resultType": "task", "_meta": {"b": 2}}`),
		`{"resultType":"complete","a":[1],"_meta":{"b":2,"io.modelcontextprotocol/serverInfo":{"name":"test","version":"1.0"}}}`)
	p.fails("mirror/show", `"value":[]`, mcp.CodeInternalError, "is not a JSON object")
	failure := p.fails("new/show", `"value":{}`, mcp.CodeMissingCapability, "com.example/new")
	same(t, failure.Get("data"), `{"requiredCapabilities":{"extensions":{"com.example/new":{}}}}`)
	connect(t, s, modern, `{"extensions":{"com.example/new":{}}}`).result("new/show", `"value":{}`)

	// The schemas of earlier revisions do not name "extensions", though they allow it.
	conn := open(t, s, nil)
	send := func(method, params string) mcpjson.Raw {
		return conn.Handle(t.Context(), mcp.Sender{}, []byte(`{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":`+params+`}`))
	}
	same(t, send("initialize", `{"protocolVersion":"`+handshake+`"}`).Get("result").Get("capabilities").Get("extensions"), `{"com.example/mirror":{"depth":2}}`)
	same(t, send("mirror/show", `{"value":{"a":1}}`).Get("result"), `{"a":1}`)
	isError(t, send("new/show", "{}"), mcp.CodeMethodNotFound, "not found")
}

func TestBadExtensionsAreRefused(t *testing.T) {
	s := newServer(mcp.Options{})
	methods := func(name string) map[string]mcp.Handler {
		return map[string]mcp.Handler{"fine/one": mirrorMethod, name: mirrorMethod}
	}
	for want, x := range map[string]mcp.Extension{
		"not of the form":               {Name: "mirror"},
		"its name is already taken":     {Name: "io.modelcontextprotocol/tasks"},
		`"tools/call" is already taken`: {Name: "a/b", Methods: methods("tools/call")},
		`"tasks/get" is already taken`:  {Name: "a/b", Methods: methods("tasks/get")},
		"not the method of a request":   {Name: "a/b", Methods: methods("notifications/x")},
		`the handler of "x" is nil`:     {Name: "a/b", Methods: map[string]mcp.Handler{"x": nil}},
		"Settings is not a JSON object": {Name: "a/b", Settings: mcpjson.Raw("[]")},
		"not a protocol revision":       {Name: "a/b", Since: "soon"},
	} {
		refused(t, s.AddExtension(x), want)
	}
	connect(t, s, modern, "{}").fails("fine/one", "", mcp.CodeMethodNotFound, "not found")
}

func TestSharedExtensionsFollowTheirServerIntoMounts(t *testing.T) {
	shared := func(name string) mcp.Extension {
		return mcp.Extension{Name: "com.example/" + name, Shared: true, Methods: map[string]mcp.Handler{name + "/show": mirrorMethod}}
	}
	top, middle, child := newServer(mcp.Options{}), mcp.NewServer(mcp.Options{}), mcp.NewServer(mcp.Options{})
	mcp.Must(child.AddExtension(shared("early")))
	mcp.Must(child.AddExtension(shared("early")))
	mcp.Must(child.AddExtension(mcp.Extension{Name: "com.example/own"}))
	mcp.Must(top.Mount("middle", middle))
	mcp.Must(middle.Mount("child", child))
	mcp.Must(child.AddExtension(shared("late")))

	p := connect(t, top, modern, "{}")
	same(t, p.result("server/discover", "").Get("capabilities").Get("extensions"), `{"com.example/early":{},"com.example/late":{}}`)
	same(t, p.result("late/show", `"value":{"a":1}`).Get("a"), "1")

	rival := mcp.NewServer(mcp.Options{})
	mcp.Must(rival.AddExtension(mcp.Extension{Name: "com.example/early"}))
	refused(t, rival.Mount("child", child), "its name is already taken")
}
