package mcpproxy_test

import (
	"context"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpapp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
)

func TestProgressLogsAndMetaPassThrough(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r := newRemote(upstream)
		mcp.Must(r.AddTool(mcp.Tool{Name: "work"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
			mcp.Progress(ctx, 1, 2, "half")
			mcp.Log(ctx, mcp.LogDebug, "too fine")
			mcp.Log(ctx, mcp.LogWarning, "careful")
			result := mcp.TextResult(string(mcp.Meta(ctx).Get("traceparent")))
			result.Meta, result.Structured = mcpjson.Raw(`{"cost":3}`), mcpjson.Raw(`{"id":9007199254740993}`)
			return result, nil
		}))
		var logs, progress record
		c := through(t, r, caller, mcpclient.Options{Log: func(e mcpclient.LogEntry) { logs.add(string(e.Data)) }})
		result, err := c.CallTool(t.Context(), "work", nil, &mcpclient.CallOptions{
			Meta: map[string]any{"traceparent": "00-1"}, Progress: func(p mcpclient.Progress) { progress.add(fmt.Sprint(p)) },
		})
		check(t, err)
		same(t, result.Text()+string(result.Meta.Get("cost"))+string(result.Structured), `"00-1"3{"id":9007199254740993}`)
		same(t, logs.String()+progress.String(), `"careful"{1 2 half}`)
	})
}

func TestTemplatesPromptsAndCompletionsPassThroughAPrefix(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r, g := newRemote(upstream), newGateway()
		complete := map[string]mcp.Completer{"city": func(ctx context.Context, prefix string) ([]string, error) {
			return []string{mcp.Argument(ctx, "land") + "/" + prefix}, nil
		}}
		mcp.Must(r.AddResource(mcp.Resource{URI: "map://{land}/{city}", Complete: complete}, func(_ context.Context, req *mcp.Request) (*mcp.ResourceResult, error) {
			return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Text: string(req.Arguments)}}}, nil
		}))
		trip := mcp.Prompt{Name: "trip", Arguments: []mcp.PromptArgument{{Name: "land"}, {Name: "city"}}, Complete: complete}
		mcp.Must(r.AddPrompt(trip, func(_ context.Context, req *mcp.Request) (*mcp.PromptResult, error) {
			return &mcp.PromptResult{Description: string(req.Arguments)}, nil
		}))
		g.mount(t, "up", r)
		c := g.client(t, caller, mcpclient.Options{})

		read, err := c.ReadResource(t.Context(), "map://no/Oslo", nil)
		check(t, err)
		same(t, read.Contents[0].Text, `{"land":"no","city":"Oslo"}`)
		prompt, err := c.GetPrompt(t.Context(), "up_trip", map[string]string{"city": "北京"}, nil)
		check(t, err)
		same(t, prompt.Description, `{"city":"北京"}`)
		for _, req := range []mcpclient.CompleteRequest{{Prompt: "up_trip"}, {Template: "map://{land}/{city}"}} {
			req.Argument, req.Prefix, req.Filled = "city", "O", map[string]string{"land": "no"}
			completion, err := c.Complete(t.Context(), req)
			check(t, err)
			same(t, fmt.Sprint(completion.Values), "[no/O]")
		}
	})
}

func TestMaskErrorsHidesAnUpstreamsErrorUnlessItIsAboutTheRequest(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r := newRemote(upstream)
		broken := &mcp.Error{Code: mcp.CodeInternalError, Message: "no route to db7"}
		r.tool("broken", func(context.Context) (string, error) { return "", broken })
		r.tool("picky", func(context.Context) (string, error) {
			return "", &mcp.Error{Code: mcp.CodeInvalidParams, Message: "id is missing"}
		})
		mcp.Must(r.AddExtension(mcp.Extension{Name: "com.example/audit", Methods: map[string]mcp.Handler{
			"audit/run": func(context.Context, *mcp.Request) (mcp.Result, error) { return nil, broken },
		}}))
		for mask, want := range map[bool]string{false: broken.Message, true: "the server's log explains it"} {
			g := newGateway()
			g.Options.MaskErrors = mask
			g.mount(t, "", r)
			c := g.client(t, caller, mcpclient.Options{})
			contains(t, call(t.Context(), c, "broken"), want)
			contains(t, call(t.Context(), c, "picky"), "id is missing")
			_, err := c.Do(t.Context(), "audit/run", nil, nil)
			contains(t, fmt.Sprint(err), want)
		}
	})
}

func TestViewsPassThroughWithTheirPolicy(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r, g := newRemote(upstream), newGateway()
		mcp.Must(mcpapp.Add(r.Server, mcpapp.App{Name: "board", Connect: []string{"https://example.com"}}, "<p>hi"))
		r.add(mcp.Tool{Name: "show", Meta: mcpapp.ToolMeta(r.Server, "board", nil)}, func(ctx context.Context) (string, error) {
			return fmt.Sprint(mcpapp.Supported(ctx)), nil
		})
		g.mount(t, "plain", newRemote(upstream))
		same(t, string(g.client(t, caller, mcpclient.Options{}).Server().Capabilities["extensions"].Get(appui.Extension)), "")
		g.mount(t, "up", r)
		c := g.client(t, caller, mcpclient.Options{Extensions: map[string]mcpjson.Raw{appui.Extension: mcpjson.Raw(appui.Settings)}})

		same(t, string(c.Server().Capabilities["extensions"].Get(appui.Extension)), appui.Settings)
		tools, err := mcpclient.Collect(c.Tools(t.Context()))
		check(t, err)
		uri, _ := tools[0].Meta.Get("ui").Get("resourceUri").Text()
		view, err := c.ReadResource(t.Context(), uri, nil)
		check(t, err)
		page := view.Contents[0]
		same(t, page.Text+page.MIMEType+string(page.Meta), `<p>hi`+appui.MIMEType+`{"ui":{"csp":{"connectDomains":["https://example.com"]}}}`)
		same(t, call(t.Context(), c, "up_show"), "true")
	})
}

func withSkills(protocol string, names ...string) *remote {
	r, files := newRemote(protocol), fstest.MapFS{}
	r.Options.PageSize = 1
	for _, name := range names {
		files[name+"/SKILL.md"] = &fstest.MapFile{Data: []byte("\uFEFF---\r\nname: " + name + "\r\ndescription: D.\r\n---\r\nBody.")}
		files[name+"/logo.png"] = &fstest.MapFile{Data: []byte("\x89PNG\x00")}
	}
	mcp.Must(mcpskills.Add(r.Server, files, mcpskills.Options{}))
	return r
}

// verifiedSkills lists the skills, and reads each of their files against its digest.
func verifiedSkills(t *testing.T, c *mcpclient.Client) string {
	t.Helper()
	var found record
	for listed, err := range skillclient.List(t.Context(), c) {
		check(t, err)
		skill, err := skillclient.Get(t.Context(), c, listed.URI)
		check(t, err)
		for _, name := range []string{"SKILL.md", "logo.png"} {
			_, err := skill.ReadFile(t.Context(), name)
			check(t, err)
		}
		found.add(fmt.Sprint(skill.Name, len(skill.Files)))
	}
	return found.String()
}

func TestSkillsOfSeveralUpstreamsAreJoinedAndObeyToolsets(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		for want, toolsets := range map[string][]string{"pack2; ship2; bill2": nil, "bill2": {"b"}} {
			g := newGateway()
			g.Options.Toolsets = toolsets
			g.mount(t, "a", withSkills(upstream, "pack", "ship"))
			g.mount(t, "b", withSkills(upstream, "bill"))
			c := g.client(t, caller, mcpclient.Options{})
			same(t, verifiedSkills(t, c), want)
			_, errGet := skillclient.Get(t.Context(), c, "skill://pack/SKILL.md")
			_, errRead := c.ReadResource(t.Context(), "skill://pack/SKILL.md", nil)
			same(t, errGet != nil, toolsets != nil)
			same(t, errRead != nil, toolsets != nil)
		}
	})
}
