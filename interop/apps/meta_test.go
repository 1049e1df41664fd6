package apps

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func testInspector(t *testing.T, tracker string) {
	cmd := judge.Node(t, judge.Script(t, judge.Inspector), "--cli", tracker, "--method", "tools/list", "--app-info")
	cmd.Dir = t.TempDir()
	cmd.Env = append(cmd.Env, "HOME="+cmd.Dir) // it keeps settings there
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	const want = `{"hasApp":true,"toolName":"show_board","resourceUri":"ui://tracker/board","prefersBorder":true,"resourceMimeType":"text/html;profile=mcp-app"}`
	if err != nil || !strings.Contains(string(out), want+"\n") || bytes.Count(out, []byte(`"hasApp":true`)) != 1 {
		t.Errorf("the Inspector printed (%v)\n%s\nin which the one app is not\n%s", err, out, want)
	}
}

// The golden session is what a built server answers, and its source uses every option.
func TestOurMetaIsValidByTheExtensionsSchema(t *testing.T) {
	path := judge.Script(t, "ext-apps/dist/src/generated/schema.json")
	compiler := jsonschema.NewCompiler()
	validate := func(definition string, value mcpjson.Raw) error {
		schema, err := compiler.Compile(path + "#/$defs/" + definition)
		if err != nil {
			t.Fatal(err)
		}
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
		if err != nil {
			t.Fatalf("%v in %q", err, value)
		}
		return schema.Validate(instance)
	}
	if validate("McpUiToolMeta", mcpjson.Raw(`{"csp":{}}`)) == nil || validate("McpUiResourceMeta", mcpjson.Raw(`{"csp":{"connect":[]}}`)) == nil {
		t.Fatal("the schema accepts what it should not")
	}

	session, err := os.ReadFile(judge.Path("testdata/golden/apps/session.txt"))
	if err != nil {
		t.Fatal(err)
	}
	for list, definition := range map[string]string{"tools": "McpUiToolMeta", "resources": "McpUiResourceMeta", "contents": "McpUiResourceMeta"} {
		checked := 0
		for line := range strings.Lines(string(session)) {
			answer, _ := strings.CutPrefix(line, "< ")
			for item := range mcpjson.Raw(answer).Get(list).Elements() {
				checked++
				if err := validate(definition, item.Get("_meta").Get("ui")); err != nil {
					t.Errorf("%s: %v", item, err)
				}
			}
		}
		if checked < 2 {
			t.Errorf("the session has only %d %s", checked, list)
		}
	}
}
