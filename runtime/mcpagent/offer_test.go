package mcpagent

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func listing(t *testing.T, name, tools string) Server {
	s := scripted(t, func(req *mcpclient.Request) string {
		return map[string]string{"tools/list": `{"tools":[` + tools + `]}`}[req.Method]
	})[0]
	s.Name = name
	return s
}

func TestOnlyListedToolsAreOfferedOrRun(t *testing.T) {
	servers := append(connect(t, toolServer()), listing(t, "other", `{"name":"get_a"},{"name":"get/b"},{"name":"kit:echo"},{"name":"fail"}`))
	f := start(t, Options{Servers: servers, Tools: []string{"get*", "kit:e*", "kit:fail", "typo"}, MaxTools: 4}, call("write"), say("ok"))
	f.ask("go")
	equal(t, offered(f.model.Last()), []string{"echo", "fail", "get_a", "get_b"})
	equal(t, f.model.Last().Texts("tool"), []string{`Error: there is no tool "write"`})
	equal(t, f.warnings, []string{`"typo" in the list of tools matches none`})

	f = start(t, Options{Servers: servers, Tools: []string{}}, say("ok"))
	f.ask("go")
	equal(t, offered(f.model.Last()), nil)
}

func TestAToolForViewsAloneIsNeverOffered(t *testing.T) {
	servers := []Server{listing(t, "board", `{"name":"move","_meta":{"ui":{"visibility":["app"]}}},{"name":"none","_meta":{"ui":{"visibility":[]}}},`+
		`{"name":"both","_meta":{"ui":{"visibility":["app","model"]}}},{"name":"show","_meta":{"ui":{"resourceUri":"ui://a"}}}`)}
	for _, tools := range [][]string{nil, {"*", "move"}} {
		f := start(t, Options{Servers: servers, Tools: tools}, call("move"), say("ok"))
		f.ask("go")
		equal(t, offered(f.model.Last()), []string{"both", "show"})
		equal(t, f.model.Last().Texts("tool"), []string{`Error: there is no tool "move"`})
	}
}

func TestAViewIsNeverAttached(t *testing.T) {
	client := canned(t, map[string]string{
		"resources/list":           `{"resources":[{"uri":"ui://tracker/board","name":"board"},{"uri":"doc://board","name":"board"},{"uri":"doc://x"}]}`,
		"resources/templates/list": `{"resourceTemplates":[{"uriTemplate":"ui://tracker/{id}","name":"card"}]}`,
		"resources/read":           `{"contents":[{"text":"text"}]}`,
	})
	f := start(t, Options{Servers: []Server{{Client: client}}, Resources: ResourceOptions{Strategy: ByModel}},
		say(`["ui://tracker/board","ui://tracker/7","doc://board"]`), say("ok"))
	f.ask("What is on the board?")
	equal(t, f.attached, []string{"doc://board"})
	equal(t, strings.Contains(f.model.Requests()[0].Body, "ui://"), false)
}

func TestOneDeadServerAmongSeveralCostsAWarning(t *testing.T) {
	servers := append(connect(t, toolServer()), listing(t, "live", `{"name":"get"}`))
	equal(t, servers[0].Client.Close(), nil)
	f := start(t, Options{Servers: servers}, say("ok"))
	f.ask("go")
	equal(t, offered(f.model.Last()), []string{"get"})
	f.warned("listing the tools of kit")

	_ = start(t, Options{Servers: servers[:1]}).fail("go", "listing the tools of kit")
}
