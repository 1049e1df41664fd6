package mcp_test

import (
	"context"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	limitFull     = `{"type":"object","properties":{"n":{"type":"integer","exclusiveMinimum":0}}}`
	limitPortable = `{"type":"object","properties":{"n":{"type":"integer","minimum":1,"description":"Greater than 0."}}}`
	limitStrict   = `{"type":"object","properties":{"n":{"description":"Greater than 0.","anyOf":[{"type":"integer","exclusiveMinimum":0},{"type":"null"}]}},` +
		`"required":["n"],"additionalProperties":false}`
	patchSchema = `{"type":"object","properties":{"n":{"anyOf":[{"type":"integer"},{"type":"null"}]}}}`
)

func addWithSchema(s *mcp.Server, name, schema string) {
	mcp.Must(s.AddTool(mcp.Tool{Name: name, InputSchema: mcpjson.Raw(schema)}, textHandler(echo)))
}

func listedSchema(p *peer, name string) mcpjson.Raw {
	for tool := range p.result("tools/list", "").Get("tools").Elements() {
		if str(tool.Get("name")) == name {
			return tool.Get("inputSchema")
		}
	}
	return nil
}

func TestAProfileAppliesToOwnAndMountedTools(t *testing.T) {
	for name, want := range map[string]struct{ schema, arguments string }{
		"":              {limitFull, `{"n":null}`},
		"portable":      {limitPortable, `{"n":null}`},
		"openai-strict": {limitStrict, `{}`},
	} {
		s, child := newServer(mcp.Options{Schemas: name, Strict: true}), newServer(mcp.Options{Schemas: "portable"})
		child.Use(func(next mcp.Handler) mcp.Handler {
			return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
				same(t, req.Arguments, want.arguments)
				return next(ctx, req)
			}
		})
		addWithSchema(s, "own", limitFull)
		addWithSchema(child, "tool", limitFull)
		mcp.Must(s.Mount("child", child))
		p := connect(t, s, "2025-11-25", "{}")
		for _, tool := range []string{"own", "child_tool"} {
			same(t, listedSchema(p, tool), want.schema)
			says(t, p.call(tool, `{"n":null}`), want.arguments)
		}
		same(t, s.Tools()[len(s.Tools())-1].InputSchema, limitFull)
	}
}

func TestAnEditedToolIsConvertedAgain(t *testing.T) {
	s := newServer(mcp.Options{Schemas: "portable"})
	addWithSchema(s, "tool", patchSchema)
	p := connect(t, s, "2026-07-28", "{}")
	same(t, listedSchema(p, "tool"), patchSchema)
	mcp.Must(s.EditTool("tool", func(tool *mcp.Tool) { tool.InputSchema = mcpjson.Raw(limitFull) }))
	same(t, listedSchema(p, "tool"), limitPortable)
}

func TestTheLogNamesEachToolThatStaysPortableOnce(t *testing.T) {
	var log logBuffer
	s := newServer(mcp.Options{Schemas: "openai-strict", ErrorLog: &log})
	addWithSchema(s, "patch", patchSchema)
	addWithSchema(s, "limit", limitFull)
	p := connect(t, s, "2026-07-28", "{}")
	p.result("server/discover", "")
	const want = `openai-strict: the tool "patch" stays portable, as "n" tells null from absent` + "\n"
	if !strings.HasSuffix(log.String(), want) {
		t.Errorf("at the start the log has %q", log.String())
	}
	addWithSchema(s, "later", patchSchema)
	for range 2 {
		same(t, listedSchema(p, "patch"), patchSchema)
		says(t, p.call("patch", `{"n":null}`), `{"n":null}`)
	}
	if got := log.String(); strings.Count(got, "\n") != 2 || !strings.Contains(got, `"later"`) {
		t.Errorf("the log has %q", got)
	}
}

func TestAnUnknownProfileIsRefused(t *testing.T) {
	_, err := newServer(mcp.Options{Schemas: "strict"}).Handle(t.Context(), nil)
	if err == nil || !strings.Contains(err.Error(), `"strict"; use full, portable or openai-strict`) {
		t.Errorf("got %v", err)
	}
}
