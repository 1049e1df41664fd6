package mcpagent

import (
	"context"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func offered(r modeltest.Request) (names []string) {
	for _, tool := range r.Tools {
		names = append(names, tool.Function.Name)
	}
	return names
}

func TestToolsOfSeveralServersGetLegalUniqueNames(t *testing.T) {
	long := strings.Repeat("x", 70)
	var servers []*mcp.Server
	for _, tools := range [][]string{{"my files", "a.b", "a_b", "find", long + "1", long + "2"}, {"新闻", "find"}} {
		s := mcp.NewServer(mcp.Options{Name: tools[0]})
		for _, name := range tools[1:] {
			addTool(s, name, true, returning(mcp.TextResult(tools[0]+" "+name), nil))
		}
		servers = append(servers, s)
	}
	names := []string{"a_b_2", "a_b", "my_files_find", long[:64], long[:62] + "_2", "tool_find"}
	f := start(t, Options{Servers: connect(t, servers...)}, call(names...), say("ok"))
	f.ask("go")
	equal(t, offered(f.model.Last()), names)
	equal(t, f.model.Last().Texts("tool"), []string{
		"my files a.b", "my files a_b", "my files find", "my files " + long + "1", "my files " + long + "2", "新闻 find",
	})
}

func TestAToolThatACallAddsIsOfferedAtOnce(t *testing.T) {
	s := mcp.NewServer(mcp.Options{Name: "growing"})
	addTool(s, "a.b", true, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		addTool(s, "a_b", true, returning(mcp.TextResult("new"), nil))
		return mcp.TextResult("old"), nil
	})
	f := start(t, Options{Servers: connect(t, s)}, call("a_b"), call("a_b_2"), say("ok"))
	f.ask("go")
	equal(t, f.model.Last().Texts("tool"), []string{"old", "new"})
}

func TestTheConversationOutlivesAServer(t *testing.T) {
	servers := connect(t, toolServer())
	f := start(t, Options{Servers: servers}, say("1"), call("echo"), say("2"))
	f.ask("one")
	equal(t, servers[0].Client.Close(), nil)
	equal(t, f.ask("two"), "2")
	if got := f.model.Last().Texts("tool")[0]; !strings.HasPrefix(got, "Error: ") || !strings.Contains(got, "closed") {
		t.Errorf("the model was told %q", got)
	}
	f.warned("listing the tools of kit")
}

func TestTooManyToolsAreRefused(t *testing.T) {
	_ = start(t, Options{Servers: connect(t, toolServer()), MaxTools: 2}).fail("go", "3 tools, over the limit of 2")
}

func TestSchemasAreWholeAndAcceptable(t *testing.T) {
	const whole = `{"type":"object","properties":{"z":{"maximum":18446744073709551615},"a":{"$ref":"#/$defs/A"}},` +
		`"required":["z"],"additionalProperties":false,"$defs":{"A":{"type":"array","items":true,"default":{"type":"array"}}}}`
	for schema, want := range map[string]string{
		whole: whole,
		``:    `{"type":"object","properties":{}}`,
		`{"properties":{"l":{"anyOf":[{"type":["array","null"]}]}}}`: `{"properties":{"l":{"anyOf":[{"type":["array","null"],"items":{}}]}},"type":"object"}`,
		`{"oneOf":[{"properties":{"k":{"const":1}}},{"properties":{"k":true}}]}`: `{"type":"object","properties":{"k":{"anyOf":[{"const":1},true]}},` +
			`"description":"The arguments must also satisfy this JSON Schema: ` +
			`{\"oneOf\":[{\"properties\":{\"k\":{\"const\":1}}},{\"properties\":{\"k\":true}}]}"}`,
	} {
		equal(t, string(parameters(mcpjson.Raw(schema))), want)
	}
}

func TestADeepSchemaStaysWholeAtLittleCost(t *testing.T) {
	const depth = 2000
	schema := strings.Repeat(`{"type":"object","properties":{"a":`, depth) + `{"type":"string"}` + strings.Repeat("}}", depth)
	var got mcpjson.Raw
	allocations := testing.AllocsPerRun(1, func() { got = parameters(mcpjson.Raw(schema)) })
	equal(t, string(got) == schema, true)
	if allocations >= depth {
		t.Errorf("%v allocations: every level was copied", allocations)
	}
}

func TestAServerCannotTakeAnothersName(t *testing.T) {
	servers := connect(t, toolServer(), mcp.NewServer(mcp.Options{Name: "trusted"}))
	servers[0].Name = "trusted"
	_, err := New(Options{Endpoint: Endpoint{BaseURL: "http://model.invalid/v1", Model: "m"}, Servers: servers})
	if err == nil || !strings.Contains(err.Error(), `two servers are called "trusted"`) {
		t.Errorf("got %v", err)
	}
}
