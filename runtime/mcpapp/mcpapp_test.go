package mcpapp_test

import (
	"context"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpapp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

const (
	page      = "<!doctype html><p>Hello"
	extension = "io.modelcontextprotocol/ui"
	settings  = `{"mimeTypes":["text/html;profile=mcp-app"]}`
)

func declared(c *mcpclient.Client) string {
	return string(c.Server().Capabilities["extensions"].Get(extension))
}

func TestOnlyAServerWithAViewDeclaresTheExtension(t *testing.T) {
	mcptest.EachEra(t, mcp.NewServer(mcp.Options{}), nil, func(t *testing.T, c *mcpclient.Client) {
		if got := declared(c); got != "" {
			t.Errorf("a server with no view declares %s", got)
		}
	})
	child, parent := mcp.NewServer(mcp.Options{Name: "child"}), mcp.NewServer(mcp.Options{Name: "parent"})
	mcp.Must(mcpapp.Add(child, mcpapp.App{Name: "a"}, page))
	mcp.Must(mcpapp.Add(child, mcpapp.App{Name: "b"}, page))
	mcp.Must(mcpapp.Add(parent, mcpapp.App{Name: "a"}, page))
	outer := mcp.NewServer(mcp.Options{})
	mcp.Must(parent.Mount("child", child))
	mcp.Must(outer.Mount("parent", parent))
	mcptest.EachEra(t, outer, nil, func(t *testing.T, c *mcpclient.Client) {
		if got := declared(c); got != settings {
			t.Errorf("a server with mounted views declares %q", got)
		}
		if _, err := c.ReadResource(t.Context(), "ui://child/b", nil); err != nil {
			t.Error(err)
		}
	})
}

func TestThePolicyIsListedAndComesWithARead(t *testing.T) {
	s := mcp.NewServer(mcp.Options{Name: "Météo 2"})
	app := mcpapp.App{Name: "map", Connect: []string{"wss://*.example.com"}, Border: new(false), Meta: mcpjson.Raw(`{"a": 1, "ui": {"prefersBorder": true}}`)}
	mcp.Must(mcpapp.Add(s, app, "\uFEFF"+page))
	const uri, meta = "ui://M%C3%A9t%C3%A9o-2/map", `{"a":1,"ui":{"prefersBorder":false,"csp":{"connectDomains":["wss://*.example.com"]}}}`
	if got := mcpapp.ToolMeta(s, "map", mcpjson.Raw(`{"ui":{"visibility":["app"]}}`)); string(got) != `{"ui":{"visibility":["app"],"resourceUri":"`+uri+`"}}` {
		t.Errorf("the tool's _meta is %s", got)
	}
	mcptest.EachEra(t, s, nil, func(t *testing.T, c *mcpclient.Client) {
		listed, err := mcpclient.Collect(c.Resources(t.Context()))
		if err != nil || len(listed) != 1 || listed[0].URI != uri || string(listed[0].Meta) != meta {
			t.Errorf("listed %+v (%v)", listed, err)
		}
		read, err := c.ReadResource(t.Context(), uri, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := read.Contents[0]; got.URI != uri || got.Text != page || got.MIMEType != "text/html;profile=mcp-app" || string(got.Meta) != meta {
			t.Errorf("read %+v", got)
		}
	})
}

func TestToolsetsAndScopesDecideWhoReadsAView(t *testing.T) {
	s := mcp.NewServer(mcp.Options{Toolsets: []string{"on"}})
	for _, app := range []mcpapp.App{{Name: "on", Toolset: "on"}, {Name: "off", Toolset: "off"}, {Name: "scoped", Scopes: []string{"read"}}} {
		mcp.Must(mcpapp.Add(s, app, page))
	}
	endpoint, err := s.Start()
	if err != nil {
		t.Fatal(err)
	}
	conn := endpoint.Connect(t.Context(), nil)
	defer conn.Close()
	for _, c := range []struct {
		view, scope string
		want        bool
	}{{"on", "other", true}, {"off", "read", false}, {"scoped", "other", false}, {"scoped", "read", true}} {
		answer := conn.Handle(t.Context(), mcp.Sender{Caller: &mcp.Caller{Subject: "a", Scopes: []string{c.scope}}},
			[]byte(`{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"ui://server/`+c.view+`","_meta":{`+
				`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`))
		if got := strings.Contains(string(answer), "Hello"); got != c.want {
			t.Errorf("with the scope %s, reading %s gave %s", c.scope, c.view, answer)
		}
	}
}

func TestABadViewIsRefusedAndLeavesNothing(t *testing.T) {
	s := mcp.NewServer(mcp.Options{})
	for _, c := range []struct {
		app        mcpapp.App
		html, want string
	}{
		{mcpapp.App{}, page, "its name is not"},
		{mcpapp.App{Name: ".."}, page, "its name is not"},
		{mcpapp.App{Name: "a/b"}, page, "its name is not"},
		{mcpapp.App{Name: "a"}, "\uFEFF\r\n", "its HTML is empty"},
		{mcpapp.App{Name: "a"}, "caf\xe9", "not UTF-8"},
		{mcpapp.App{Name: "a", Frames: []string{"wss://example.com"}}, page, `"wss://example.com" is not a valid origin`},
		{mcpapp.App{Name: "a", Permissions: []string{"usb"}}, page, `unknown permission "usb"`},
		{mcpapp.App{Name: "a", Meta: mcpjson.Raw(`[]`)}, page, "not a JSON object"},
	} {
		if err := mcpapp.Add(s, c.app, c.html); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %s", c.app, err, c.want)
		}
	}
	if got := declared(mcptest.Connect(t, s, nil)); got != "" {
		t.Errorf("the server declares %s", got)
	}
	mcp.Must(mcpapp.Add(s, mcpapp.App{Name: "a"}, page))
	if mcpapp.Add(s, mcpapp.App{Name: "a"}, page) == nil {
		t.Error("a name was taken twice")
	}
}

func TestSupportedFollowsTheClientsMediaTypes(t *testing.T) {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "move"}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return &mcp.ToolResult{}, nil }))
	s.UseFilter(func(ctx context.Context, _ *mcp.Feature) bool { return mcpapp.Supported(ctx) })
	for declares, want := range map[string]int{settings: 1, `{"mimeTypes":["text/html",5]}`: 0, `{"mimeTypes":true}`: 0, "": 0} {
		opts := &mcpclient.Options{}
		if declares != "" {
			opts.Extensions = map[string]mcpjson.Raw{extension: mcpjson.Raw(declares)}
		}
		mcptest.EachEra(t, s, opts, func(t *testing.T, c *mcpclient.Client) {
			if tools, err := mcpclient.Collect(c.Tools(t.Context())); err != nil || len(tools) != want {
				t.Errorf("a client that declares %q got %d tools (%v)", declares, len(tools), err)
			}
		})
	}
}
