package mcp_test

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestServersShareNothingOfAGeneratedTool(t *testing.T) {
	const schema = `{ "type": "object" }`
	tool := mcp.Tool{Name: "page", Hints: mcp.ToolHints{OpenWorld: new(true)}, InputSchema: mcpjson.Raw(schema)}
	edited, other := newServer(mcp.Options{}), newServer(mcp.Options{})
	edited.AddGeneratedTool(&tool, textHandler(echo))
	mcp.Must(edited.EditTool("page", func(tool *mcp.Tool) { *tool.Hints.OpenWorld, tool.Title = false, "Page" }))
	other.AddGeneratedTool(&tool, textHandler(echo))
	says(t, connect(t, other, modern, "{}").call("page", "{}"), "{}")
	if tool.Title != "" || !*tool.Hints.OpenWorld || string(tool.InputSchema) != schema {
		t.Errorf("the variable became %+v", tool)
	}
}

func TestGeneratedToolPanicsIfItCannotBeAdded(t *testing.T) {
	for want, tool := range map[string]mcp.Tool{
		"add it with AddTool":     {Name: "job", Task: mcp.TaskOptional},
		`cannot add tool "taken"`: {Name: "taken"},
	} {
		s := newServer(mcp.Options{})
		addTool(s, "taken", echo)
		func() {
			defer func() {
				err, _ := recover().(error)
				refused(t, err, want)
			}()
			s.AddGeneratedTool(&tool, textHandler(echo))
		}()
	}
}

func TestEditedFeatureKeepsItsHandlerAndPlace(t *testing.T) {
	s := newServer(mcp.Options{})
	addTool(s, "second", echo)
	mcp.Must(s.AddResource(mcp.Resource{URI: "a://{b}"}, echoResource))
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "p"}, echoPrompt))
	p := connect(t, s, handshake, "{}")
	p.lists("tools/list", "echo second")

	mcp.Must(s.EditTool("echo", func(tool *mcp.Tool) {
		tool.Description, tool.Meta, tool.Hints.ReadOnly = "Repeats.", mcpjson.Raw(`{"a": 1}`), true
		tool.Icons = []mcp.Icon{{Src: "https://example.com/a.png"}}
	}))
	same(t, p.read().Get("method"), `"notifications/tools/list_changed"`)
	same(t, p.result("tools/list", "").Get("tools"), `[
		{"name":"echo","description":"Repeats.","inputSchema":{"type":"object","properties":{}},"_meta":{"a":1},
		 "annotations":{"readOnlyHint":true},"icons":[{"src":"https://example.com/a.png"}]},
		{"name":"second","inputSchema":{"type":"object","properties":{}}}]`)
	says(t, p.call("echo", `{"a":1}`), `{"a":1}`)

	mcp.Must(s.EditResource("a://{b}", func(r *mcp.Resource) { r.MIMEType = "text/csv" }))
	same(t, p.read().Get("method"), `"notifications/resources/list_changed"`)
	same(t, p.result("resources/read", `"uri":"a://c"`).Get("contents"), `[{"uri":"a://c","mimeType":"text/csv","text":"{\"b\":\"c\"}"}]`)
	mcp.Must(s.EditPrompt("p", func(p *mcp.Prompt) { p.Description = "Asks." }))
	same(t, p.read().Get("method"), `"notifications/prompts/list_changed"`)
	same(t, p.result("prompts/get", `"name":"p"`).Get("description"), `"Asks."`)
}

func TestEditedHintsDecideReadOnlyMode(t *testing.T) {
	s := newServer(mcp.Options{ReadOnly: true})
	addTool(s, "writes", echo)
	mcp.Must(s.EditTool("echo", func(tool *mcp.Tool) { tool.Hints.ReadOnly = true }))
	connect(t, s, modern, "{}").lists("tools/list", "echo")
	if len(s.Tools()) != 2 {
		t.Errorf("Tools leaves out a hidden one: %v", s.Tools())
	}
}

func TestBadEditChangesNothing(t *testing.T) {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "a", Aliases: []string{"b"}, Scopes: []string{"read"}, Icons: []mcp.Icon{{Sizes: []string{"any"}}}}, textHandler(echo)))
	spoil := func(tool *mcp.Tool) { tool.Scopes[0], tool.Icons[0].Sizes[0], tool.InputSchema[0] = "", "", '[' }

	refused(t, s.EditTool("c", spoil), `cannot edit tool "c": there is none`)
	refused(t, s.EditTool("a", spoil), "InputSchema is not valid JSON")
	refused(t, s.EditTool("a", func(tool *mcp.Tool) { tool.Meta = mcpjson.Raw("1") }), "Meta is not a JSON object")
	refused(t, s.EditTool("a", func(tool *mcp.Tool) { tool.Name = "c" }), "cannot change a name")
	refused(t, s.EditTool("a", func(tool *mcp.Tool) { tool.Aliases[0] = "c" }), "cannot change a name")
	spoil(&s.Tools()[0])
	if got := s.Tools()[0]; got.Scopes[0] != "read" || got.Aliases[0] != "b" || got.Icons[0].Sizes[0] != "any" || got.InputSchema[0] != '{' || got.Meta != nil {
		t.Errorf("the tool has become %+v", got)
	}
}
