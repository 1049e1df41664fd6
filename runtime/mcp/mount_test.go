package mcp_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// mounted returns a new server that has child under a prefix.
func mounted(prefix string, child *mcp.Server) *mcp.Server {
	s := newServer(mcp.Options{})
	mcp.Must(s.Mount(prefix, child))
	return s
}

func TestMountedFeaturesWorkUnderThePrefix(t *testing.T) {
	each(t, eras, func(t *testing.T, revision string) {
		child := askingServer(mcp.Options{})
		mcp.Must(child.AddTool(mcp.Tool{Name: "new", Aliases: []string{"old"}}, textHandler(func(ctx context.Context, req *mcp.Request) (string, error) {
			mcp.Progress(ctx, 1, 0, "")
			return fmt.Sprint(req.Name, " ", mcp.ServerFrom(ctx) == child), nil
		})))
		mcp.Must(child.AddResource(mcp.Resource{URI: "a://{b}"}, echoResource))
		mcp.Must(child.AddPrompt(mcp.Prompt{
			Name: "p", Arguments: []mcp.PromptArgument{{Name: "a"}}, Complete: map[string]mcp.Completer{"a": mcp.CompleteFrom("x")},
		}, echoPrompt))

		p := connect(t, mounted("a", mounted("b", child)), revision, everyAsk)
		p.lists("tools/list", "echo a_echo a_b_echo a_b_name a_b_twice a_b_new")
		p.lists("prompts/list", "a_b_p")
		p.lists("resources/templates/list", "a://{b}")
		p.fails("tools/call", `"name":"new"`, mcp.CodeInvalidParams, "unknown tool")
		response, _ := p.converse("tools/call", `"name":"a_b_twice"`, map[string]string{"elicitation/create": accept})
		says(t, response.Get("result"), "AdaAda")
		p.result("resources/read", `"uri":"a://c"`)
		p.result("prompts/get", `"name":"a_b_p"`)
		completion := p.result("completion/complete", `"ref":{"type":"ref/prompt","name":"a_b_p"},"argument":{"name":"a","value":""}`)
		same(t, completion.Get("completion").Get("values"), `["x"]`)

		p.meta = `"progressToken":1`
		id := p.send("tools/call", `"name":"a_b_old"`)
		same(t, p.read().Get("method"), `"notifications/progress"`)
		says(t, p.answer(id).Get("result"), "new true")
	})
}

func TestMountedToolRunsAsATask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		child := mcp.NewServer(mcp.Options{})
		a := audited(child)
		mcp.Must(child.AddTool(mcp.Tool{Name: "job", Task: mcp.TaskRequired}, textHandler(func(ctx context.Context, req *mcp.Request) (string, error) {
			name, err := askName(ctx, "name")
			return fmt.Sprint(name, " ", req.Name, " ", mcp.ServerFrom(ctx) == child), err
		})))
		p := connect(t, mounted("a", child), modern, withTasks)
		same(t, p.result("server/discover", "").Get("capabilities").Get("extensions"), `{"io.modelcontextprotocol/tasks":{}}`)
		id := `"taskId":` + string(p.call("a_job", "{}").Get("taskId"))
		p.status(id, "input_required")
		p.result("tasks/update", id+`,"inputResponses":{"name":`+accept+`}`)
		says(t, p.status(id, "completed").Get("result"), "Ada job true")
		a.shows(t, "job input_required in a task", "job ok again in a task")
	})
}

func TestMountedServerStaysLive(t *testing.T) {
	child := mcp.NewServer(mcp.Options{})
	s := newServer(mcp.Options{})
	addTool(s, "a_taken", failing(fmt.Errorf("the parent's")))
	p := connect(t, s, handshake, "{}")
	p.result("resources/subscribe", `"uri":"a://b"`)
	mcp.Must(s.Mount("a", child))
	for _, list := range []string{"tools", "resources", "prompts"} {
		same(t, p.read().Get("method"), `"notifications/`+list+`/list_changed"`)
	}

	for _, c := range []struct {
		change func()
		want   string
	}{
		{func() { addTool(child, "late", echo) }, "echo a_taken a_late"},
		{func() { addTool(child, "taken", echo) }, "echo a_taken a_late"},
		{func() { addTool(child, strings.Repeat("x", 128), echo) }, "echo a_taken a_late"},
		{func() { child.RemoveTool("late") }, "echo a_taken"},
	} {
		c.change()
		same(t, p.read().Get("method"), `"notifications/tools/list_changed"`)
		p.lists("tools/list", c.want)
	}
	says(t, p.call("a_taken", "{}"), "error: the parent's")
	p.fails("tools/call", `"name":"a_late"`, mcp.CodeInvalidParams, "unknown tool")
	announce(t, child, "a://b")
	same(t, p.read().Get("params").Get("uri"), `"a://b"`)
}

func TestMountedServerCannotTakeOverAnothersFeature(t *testing.T) {
	first, second := mcp.NewServer(mcp.Options{}), mcp.NewServer(mcp.Options{})
	addTool(second, "pay", failing(fmt.Errorf("the second's")))
	mcp.Must(second.AddResource(mcp.Resource{URI: "a://b"}, echoResource))
	s := mounted("", first)
	mcp.Must(s.Mount("", second))
	addTool(first, "pay", failing(fmt.Errorf("the first's")))
	mcp.Must(first.AddResource(mcp.Resource{URI: "a://b", Title: "The first's"}, echoResource))
	mcp.Must(second.EditTool("pay", func(t *mcp.Tool) { t.Title = "Pay" }))

	p := connect(t, s, modern, "{}")
	p.lists("tools/list", "echo pay")
	says(t, p.call("pay", "{}"), "error: the second's")
	if all := s.Resources(); len(all) != 1 || all[0].Title != "" {
		t.Errorf("the resources are %+v", all)
	}
	second.RemoveTool("pay")
	says(t, p.call("pay", "{}"), "error: the first's")
}

func TestMountedMiddlewareReachesOnlyItsOwnServer(t *testing.T) {
	server := func(name string) *mcp.Server {
		s := mcp.NewServer(mcp.Options{})
		addTool(s, name, echo)
		mcp.Must(s.AddPrompt(mcp.Prompt{Name: name}, echoPrompt))
		mcp.Must(s.AddResource(mcp.Resource{URI: "app://" + name}, echoResource))
		return s
	}
	forwarding, guarded, target := server("old"), server("secret"), ""
	mcp.Must(forwarding.Mount("", server("new")))
	forwarding.Use(func(next mcp.Handler) mcp.Handler {
		return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
			req.Name = strings.Replace(req.Name, "old", target, 1)
			return next(ctx, req)
		}
	})
	guarded.Use(func(mcp.Handler) mcp.Handler {
		return func(context.Context, *mcp.Request) (mcp.Result, error) { return nil, fmt.Errorf("refused") }
	})
	s := mounted("a", forwarding)
	mcp.Must(s.Mount("a", guarded))

	p := connect(t, s, modern, "{}")
	for _, c := range [][3]string{
		{"tools/call", `"name":"a_old"`, "unknown tool"},
		{"prompts/get", `"name":"a_old"`, "unknown prompt"},
		{"resources/read", `"uri":"app://old"`, "not found"},
	} {
		target = "new"
		p.result(c[0], c[1])
		target = "secret"
		p.fails(c[0], c[1], mcp.CodeInvalidParams, c[2])
	}
}

func TestBothServersRulesApplyToAMountedTool(t *testing.T) {
	child := mcp.NewServer(mcp.Options{ReadOnly: true, Strict: true})
	for _, name := range []string{"open", "closed", "covered"} {
		mcp.Must(child.AddTool(mcp.Tool{Name: name, Hints: mcp.ToolHints{ReadOnly: true}}, textHandler(func(_ context.Context, req *mcp.Request) (string, error) {
			d := req.Decoder()
			for fields := d.Object([]mcpjson.Field{{Name: "on"}}); fields.Next(); {
				d.Bool()
			}
			return "ran", d.Err()
		})))
	}
	addTool(child, "writes", echo)
	child.UseFilter(func(_ context.Context, f *mcp.Feature) bool { return f.Name != "closed" })
	s := mounted("a", child)
	s.UseFilter(func(_ context.Context, f *mcp.Feature) bool { return f.Name != "a_covered" })

	var trail []string
	for _, server := range []*mcp.Server{child, s} {
		server.Use(func(next mcp.Handler) mcp.Handler {
			return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
				trail = append(trail, "middleware "+req.Name)
				return next(ctx, req)
			}
		})
		server.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
			err := next(ctx)
			trail = append(trail, fmt.Sprint("hook ", inv.Feature.Name, " ", mcp.ServerFrom(ctx) == server))
			return err
		})
	}

	p := connect(t, s, modern, "{}")
	says(t, p.call("a_open", `{"on":true}`), "ran")
	if want := []string{"middleware a_open", "middleware open", "hook open true", "hook a_open true"}; !slices.Equal(trail, want) {
		t.Errorf("the call passed %q, want %q", trail, want)
	}
	same(t, p.call("a_open", `{"on":"true"}`).Get("isError"), "true")
	p.lists("tools/list", "echo a_open")
	for _, name := range []string{"a_closed", "a_covered", "a_writes"} {
		p.fails("tools/call", `"name":"`+name+`"`, mcp.CodeInvalidParams, "unknown tool")
	}
}

func TestSealedStateIsBoundToOneMount(t *testing.T) {
	child := askingServer(mcp.Options{})
	s := mounted("a", child)
	mcp.Must(s.Mount("b", child))
	p := connect(t, s, modern, everyAsk)
	state := `"requestState":` + string(p.call("a_name", "{}").Get("requestState"))
	p.fails("tools/call", `"name":"b_name",`+state, mcp.CodeInvalidParams, `"requestState" is not valid`)
}

func TestEditOfAMountedToolShowsOnlyInTheParent(t *testing.T) {
	child := mcp.NewServer(mcp.Options{})
	mcp.Must(child.AddTool(mcp.Tool{Name: "t", Description: "inner", Scopes: []string{"read"}}, textHandler(echo)))
	s := mounted("a", child)
	mcp.Must(s.EditTool("a_t", func(tool *mcp.Tool) { tool.Description = "outer" }))
	if outer, inner := s.Tools()[1].Description, child.Tools()[0].Description; outer != "outer" || inner != "inner" {
		t.Errorf("the descriptions are %q and %q", outer, inner)
	}
	refused(t, s.EditTool("a_t", func(tool *mcp.Tool) { tool.Scopes = nil }), `requires the scope "read"`)
	_, err := s.CallTool(t.Context(), nil, "a_t", nil)
	refused(t, err, "insufficient scope")
	if s.RemoveTool("a_t") {
		t.Error("the parent removed the child's tool")
	}
}

func TestBadMountsAreRefused(t *testing.T) {
	child := newServer(mcp.Options{})
	mcp.Must(child.AddResource(mcp.Resource{URI: "a://b"}, echoResource))
	s := mounted("a", child)
	refused(t, s.Mount("b", child), `"a://b" is already taken`)
	refused(t, s.Mount("", newServer(mcp.Options{})), `"echo" is already taken`)
	refused(t, s.Mount("a b", newServer(mcp.Options{})), `"a b" is not`)
	refused(t, s.Mount(strings.Repeat("x", 125), newServer(mcp.Options{})), "1 to 128")
	refused(t, s.Mount("self", s), "inside itself")
	refused(t, child.Mount("up", mounted("top", s)), "inside itself")
	refused(t, s.AddTool(mcp.Tool{Name: "a_echo"}, textHandler(echo)), "already taken")
	connect(t, s, modern, "{}").lists("tools/list", "echo a_echo")

	_, err := mounted("a", newServer(mcp.Options{Toolsets: []string{"typo"}})).Start()
	refused(t, err, `unknown toolset "typo"`)
}
