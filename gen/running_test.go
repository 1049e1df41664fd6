package gen_test

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// listing connects to a server that has tools, and answers each method with the
// given member of a response. To any other it answers with an internal error.
func listing(t *testing.T, answers map[string]string) *mcpclient.Client {
	answers["initialize"] = `"result":{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"theirs"}}`
	requests, toServer := io.Pipe()
	responses, toClient := io.Pipe()
	go func() {
		defer toClient.Close()
		for lines := bufio.NewScanner(requests); lines.Scan(); {
			request := mcpjson.Raw(lines.Bytes())
			method, _ := request.Get("method").Text()
			answer, known := answers[method]
			if !known {
				answer = `"error":{"code":-32603,"message":"out of order"}`
			}
			if id := request.Get("id"); id != nil {
				fmt.Fprintf(toClient, `{"jsonrpc":"2.0","id":%s,%s}`+"\n", id, strings.ReplaceAll(answer, "\n", ""))
			}
		}
	}()
	c, err := mcpclient.Connect(t.Context(), responses, toServer, &mcpclient.Options{Protocol: "2025-11-25"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// saved returns a server's manifest as it is read back from a file, and its warnings.
func saved(t *testing.T, answers map[string]string) (m *gen.Manifest, warnings []string) {
	t.Helper()
	m, diagnostics, err := gen.DescribeRunning(t.Context(), listing(t, answers))
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range diagnostics {
		warnings = append(warnings, d.Message)
	}
	text, _ := m.JSON()
	if m, err = gen.ParseManifest(text); err != nil {
		t.Fatal(err)
	}
	return m, warnings
}

func TestWhatIsMalformedInARunningServerCostsOnlyItself(t *testing.T) {
	m, warnings := saved(t, map[string]string{"tools/list": `"result":{"tools":[
		{"name":"good","outputSchema":null}, {"name":"good"}, 5, {"name":"odd","description":5},
		{"name":"loose","inputSchema":{"properties":{"a":{"type":"String"}}}}]}`})
	want := []string{
		`tools: a second "good" is left out`,
		`tools: an entry with no "name" is left out`,
		`tools: "odd" is left out: description: unexpected number`,
		`tools: "loose": inputSchema: "String" is not a type`,
	}
	if diff := cmp.Diff(want, warnings); diff != "" {
		t.Error(diff)
	}
	if page, err := m.Markdown(); err != nil || !strings.Contains(string(page), "good") || !strings.Contains(string(page), "loose") {
		t.Errorf("got %s, %v", page, err)
	}
}

func TestAListThatFailsIsNotTakenForAnEmptyOne(t *testing.T) {
	_, _, err := gen.DescribeRunning(t.Context(), listing(t, map[string]string{}))
	if err == nil || !strings.Contains(err.Error(), "tools/list: out of order") {
		t.Errorf("got %v", err)
	}
}

func TestChangesOfAServerInAnotherLanguage(t *testing.T) {
	version := func(schema, execution, file string) *gen.Manifest {
		m, _ := saved(t, map[string]string{
			"tools/list":               `"result":{"tools":[{"name":"t","execution":{"taskSupport":"` + execution + `"},"inputSchema":` + schema + `}]}`,
			"resources/list":           `"result":{"resources":[{"name":"f","uri":"file:///` + file + `"}]}`,
			"resources/templates/list": `"result":{"resourceTemplates":[{"name":"f","uriTemplate":"file:///{+path}"}]}`,
		})
		return m
	}
	before := version(`{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"a":{"type":["string","null"]}}}`, "forbidden", "old")
	respelled := version(`{"type":"object","properties":{"a":{"$ref":"#/$defs/A"}},"$defs":{"A":{"oneOf":[{"type":"null"},{"type":"string"}]}}}`, "forbidden", "new")
	if changes := respelled.ChangesSince(before); changes != nil {
		t.Errorf("another spelling and another file gave %v", changes)
	}
	changes := version(`{"type":"object","properties":{"a":{"type":"string"}}}`, "required", "old").ChangesSince(before)
	if len(changes) != 2 || !changes[0].Breaking || !changes[1].Breaking {
		t.Errorf("a tool that needs a task and refuses null gave %v", changes)
	}
}

func TestARunningServersSkillsAreInItsManifest(t *testing.T) {
	describe := func(description string) *gen.Manifest {
		server := mcp.NewServer(mcp.Options{})
		files := fstest.MapFS{"bake/SKILL.md": {Data: []byte("---\nname: bake\ndescription: " + description + "\n---\nKnead.\n")}}
		if err := mcpskills.Add(server, files, mcpskills.Options{}); err != nil {
			t.Fatal(err)
		}
		m, _, err := gen.DescribeRunning(t.Context(), mcptest.Connect(t, server, nil))
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	changes := describe("Bakes cake.").ChangesSince(describe("Bakes bread."))
	if len(changes) == 0 || !strings.HasPrefix(changes[0].Subject, "skill ") || changes[0].Message != "description changed" {
		t.Errorf("got %v", changes)
	}
}
