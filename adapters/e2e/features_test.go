package e2e

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestAdaptedFeaturesStandBesideNativeOnes(t *testing.T) {
	each(t, func(f *fixture) {
		f.resource(mcp.Resource{URI: "travel://terms"})
		f.resource(mcp.Resource{URI: "travel://cities/{name}", List: func(context.Context) ([]mcp.Resource, error) {
			return []mcp.Resource{{URI: "travel://cities/oslo"}}, nil
		}})
		f.resource(mcp.Resource{URI: "travel://fees"})
		c := f.connect("ann")

		equal(f, f.tools(c), "book native quote")
		equal(f, f.prompts(c), "native plan")
		equal(f, f.resources(c), "native://one travel://cities/oslo travel://fees travel://terms")
		equal(f, f.templates(c), "native://many/{id} travel://cities/{name} travel://tickets/{id}")

		equal(f, f.call(c, "native", `{}`), "native")
		equal(f, f.call(c, "quote", `{"seats":"2","cents":5}`), `{"cents":10}`)
		equal(f, f.call(c, "price", `{"seats":1,"cents":9007199254740993}`), `{"cents":9007199254740993}`)
		equal(f, f.call(c, "quote", `{"seats":2}`), "Invalid arguments for quote:\n- cents: is required")
		equal(f, f.read(c, "native://many/1"), "native")
		equal(f, f.read(c, "travel://terms"), "travel://terms")
		equal(f, f.read(c, "travel://cities/rome"), "travel://cities/rome")
	})
}

func TestDescriptionsAndResultsArriveWhole(t *testing.T) {
	each(t, func(f *fixture) {
		f.must(f.server.AddTool(mcp.Tool{
			Name: "album", Title: "Album", Hints: mcp.ToolHints{ReadOnly: true}, Meta: mcpjson.Raw(`{"a":1}`),
			Icons: []mcp.Icon{{Src: "https://example.com/a.png"}},
		}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
			return &mcp.ToolResult{Structured: mcpjson.Raw(`{"n":9007199254740993}`), Meta: mcpjson.Raw(`{"b":2}`), Content: []mcp.Content{
				mcp.Image([]byte{1}, "image/png"), mcp.Audio([]byte{2}, "audio/wav"), mcp.Link("travel://map", "map"),
				mcp.Embed(mcp.ResourceContents{URI: "travel://pass", Blob: []byte{3}}),
			}}, nil
		}))
		f.must(f.server.AddResource(mcp.Resource{URI: "travel://map", MIMEType: "image/png"}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) {
			return &mcp.ResourceResult{Contents: []mcp.ResourceContents{{Blob: []byte{4}}}}, nil
		}))
		c := f.connect("ann")

		tools, err := c.ListTools(f.Context(), nil)
		f.must(err)
		for _, want := range []string{`"title":"Album"`, `"readOnlyHint":true`, `"_meta":{"a":1}`, `a.png`, `"required":["flight"]`} {
			f.contains(asJSON(tools), want)
		}
		prompts, err := c.ListPrompts(f.Context(), nil)
		f.must(err)
		f.contains(asJSON(prompts), `"required":true`)

		result, err := c.CallTool(f.Context(), &sdk.CallToolParams{Name: "album"})
		f.must(err)
		for _, want := range []string{`"AQ=="`, `"Ag=="`, `"Aw=="`, `"resource_link"`, `{"n":9007199254740993}`, `"b":2`} {
			f.contains(asJSON(result), want)
		}
		if f.revision == modern {
			f.contains(asJSON(result.Meta[sdk.MetaKeyServerInfo]), `"name":"host"`)
		}
		read, err := c.ReadResource(f.Context(), &sdk.ReadResourceParams{URI: "travel://map"})
		f.must(err)
		equal(f, asJSON(read.Contents), `[{"uri":"travel://map","mimeType":"image/png","blob":"BA=="}]`)
	})
}

func TestAProtocolErrorKeepsItsCodeAndData(t *testing.T) {
	each(t, func(f *fixture) {
		f.tool("fail", func(context.Context) (string, error) {
			return "", &mcp.Error{Code: 4001, Message: "sold out", Data: mcpjson.Raw(`{"left":0}`)}
		})
		_, err := f.connect("ann").CallTool(f.Context(), &sdk.CallToolParams{Name: "fail"})
		failure, _ := errors.AsType[*jsonrpc.Error](err)
		equal(f, asJSON(failure), `{"code":4001,"message":"sold out","data":{"left":0}}`)
	})
}

func TestCompletionsCross(t *testing.T) {
	each(t, func(f *fixture) {
		f.must(f.server.EditPrompt("plan", func(p *mcp.Prompt) {
			p.Complete = map[string]mcp.Completer{"city": mcp.CompleteFrom("Oslo", "Rome")}
		}))
		f.resource(mcp.Resource{URI: "travel://{country}/{city}/map", Complete: map[string]mcp.Completer{
			"city": func(ctx context.Context, prefix string) ([]string, error) {
				return []string{mcp.Argument(ctx, "country"), prefix, mcp.ClientFrom(ctx).Protocol}, nil
			},
		}})
		c := f.connect("ann")
		equal(f, c.InitializeResult().Capabilities.Completions != nil, true)
		for ref, want := range map[sdk.CompleteReference]string{
			{Type: "ref/prompt", Name: "plan"}:                           "Oslo",
			{Type: "ref/prompt", Name: "native"}:                         "",
			{Type: "ref/resource", URI: "travel://{country}/{city}/map"}: "no o " + f.revision,
		} {
			result, err := c.Complete(f.Context(), &sdk.CompleteParams{
				Ref: &ref, Argument: sdk.CompleteParamsArgument{Name: "city", Value: "o"},
				Context: &sdk.CompleteContext{Arguments: map[string]string{"country": "no"}},
			})
			f.must(err)
			equal(f, strings.Join(result.Completion.Values, " "), want)
		}
	})
}

func TestAClashAttachesNothing(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h, false, modern)
		f.must(f.server.AddTool(mcp.Tool{Name: "new", Aliases: []string{"native"}}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return nil, nil }))
		f.must(f.server.AddPrompt(mcp.Prompt{Name: "native"}, func(context.Context, *mcp.Request) (*mcp.PromptResult, error) { return nil, nil }))
		f.resource(mcp.Resource{URI: "native://one"})
		f.resource(mcp.Resource{URI: "native://many/{id}"})
		err := h.attach(f.server, false)
		if err == nil {
			t.Fatal("no error")
		}
		for _, want := range []string{`tool "native"`, `prompt "native"`, `resource "native://one"`, `template "native://many/{id}"`} {
			f.contains(err.Error(), want+" cannot be attached: the other server has it too")
		}
		f.attached = true
		equal(f, f.tools(f.connect("ann")), "native")
	})
}

func TestWrongOptionsAreAnError(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		if err := h.attach(mcp.NewServer(mcp.Options{Toolsets: []string{"absent"}}), false); err == nil || !strings.Contains(err.Error(), "absent") {
			t.Errorf("got %v", err)
		}
	})
}

func TestSeveralServersShareAHost(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		other := newFixture(t, h, false, modern)
		other.server = mcp.NewServer(mcp.Options{})
		other.tool("other", func(context.Context) (string, error) { return "other", nil })
		other.must(h.attach(other.server, false))

		f := newFixture(t, h, false, modern)
		c := f.connect("ann")
		equal(f, f.tools(c), "book native other quote")
		equal(f, f.call(c, "other", `{}`), "other")
	})
}
