package gen_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// shopModule holds a server that has every option, over several packages.
func shopModule(t *testing.T) string {
	t.Helper()
	archive, err := txtar.ParseFile("internal/manifest/testdata/shop.txtar")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return newModule(t, files)
}

func describe(t *testing.T, dir string) *gen.Manifest {
	t.Helper()
	m, diagnostics, err := gen.Describe(t.Context(), gen.Config{Dir: dir, Env: offline()})
	if m == nil {
		t.Fatal(diagnostics, err)
	}
	return m
}

func TestManifestEqualsWhatTheBuiltServerLists(t *testing.T) {
	shop := shopModule(t)
	if err := generate(t, shop, "./...").Write(); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{shop, "../examples/tracker"} {
		text, err := describe(t, dir).JSON()
		if err != nil {
			t.Fatal(err)
		}
		program := filepath.Join(t.TempDir(), "server.exe")
		goCommand(t, dir, "build", "-o", program)
		ask := func(method string) mcpjson.Raw {
			cmd := exec.CommandContext(t.Context(), program)
			cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{"_meta":{` +
				`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`)
			out, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}
			return mcpjson.Raw(out).Get("result")
		}
		equal := func(name string, served, recorded mcpjson.Raw) {
			var want, got bytes.Buffer
			if served != nil && json.Indent(&want, served, "", " ") != nil || recorded != nil && json.Indent(&got, recorded, "", " ") != nil {
				t.Fatalf("%s is not JSON", name)
			}
			if diff := cmp.Diff(want.String(), got.String()); diff != "" {
				t.Errorf("%s of %s (-served +manifest):\n%s", name, dir, diff)
			}
		}

		m := mcpjson.Raw(text)
		for key, method := range map[string]string{
			"tools": "tools/list", "resources": "resources/list", "resourceTemplates": "resources/templates/list", "prompts": "prompts/list", "skills": "skills/list",
		} {
			equal(key, ask(method).Get(key), m.Get(key))
		}
		discovered := ask("server/discover")
		equal("instructions", discovered.Get("instructions"), m.Get("server").Get("instructions"))
		for _, key := range []string{"name", "title", "icons"} {
			equal(key, discovered.Get("_meta").Get("io.modelcontextprotocol/serverInfo").Get(key), m.Get("server").Get(key))
		}
	}
}

// v1.json is never to be rewritten: users keep such files for years.
func TestAFormat1ManifestStillDescribesItsServer(t *testing.T) {
	old, err := gen.ParseManifest([]byte(readText(t, "internal/manifest/testdata/v1.json")))
	if err != nil {
		t.Fatal(err)
	}
	now := describe(t, shopModule(t))
	for _, c := range append(now.ChangesSince(old), old.ChangesSince(now)...) {
		t.Errorf("%s: %s", c.Subject, c.Message)
	}
}

func TestSortingAManifestsKeysChangesNothing(t *testing.T) {
	t.Parallel()
	// Its union's key, "type", sorts after other properties.
	tracker := describe(t, "../examples/tracker")
	text, err := tracker.JSON()
	if err != nil || !bytes.Contains(text, []byte(`"anyOf"`)) {
		t.Fatalf("the tracker has no union (%v)", err)
	}
	var tree any
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&tree); err != nil {
		t.Fatal(err)
	}
	if text, err = json.Marshal(tree); err != nil { // which sorts keys, as jq -S does
		t.Fatal(err)
	}
	sorted, err := gen.ParseManifest(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range append(sorted.ChangesSince(tracker), tracker.ChangesSince(sorted)...) {
		t.Errorf("%s: %s", c.Subject, c.Message)
	}
}

func TestAResultsNewEnumValueIsReportedAsOne(t *testing.T) {
	t.Parallel()
	const source = `package tools

// Bare has no comments on its values.
type Bare string

const (
	BareA Bare = "a"
	BareB Bare = "b, \"c\"."
	//+BareC Bare = "c"
)

type Explained string

const (
	// The first.
	//
	// It has two paragraphs.
	ExplainedA Explained = "a"
	ExplainedB Explained = "b" // The second.
	//+ExplainedC Explained = "c" // The third.
	//+ExplainedD Explained = "d"
)

type Result struct {
	// One is the first.
	One  Bare
	Many []*Explained
	Code int ` + "`jsonschema:\"enum=1,enum=2\"`" + `
}

// F is a tool.
//
//mcp:tool
func F() Result { return Result{} }
`
	dir := newModule(t, map[string]string{"tools.go": source})
	before := describe(t, dir)
	edit(t, dir, "tools.go", strings.NewReplacer("//+", "", "enum=2", "enum=3", "the first", "reworded").Replace(source))
	var got []string
	for _, c := range describe(t, dir).ChangesSince(before) {
		got = append(got, c.Message)
		if c.Breaking {
			t.Errorf("%s counts as breaking", c.Message)
		}
	}
	want := []string{
		`result field One: new value "c"`, `result field One: description changed`,
		`result field Many[]: new value "c"`, `result field Many[]: new value "d"`,
		`result field Code: new value 3`, `result field Code: value 2 removed`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}

func TestTheTrackersReferenceIsFresh(t *testing.T) {
	readme := readText(t, "../examples/tracker/README.md")
	fresh, err := describe(t, "../examples/tracker").UpdateMarkdown([]byte(readme))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(readme, string(fresh)); diff != "" {
		t.Errorf("run \"go tool mcpgen docs --update examples/tracker/README.md ./examples/tracker\":\n%s", diff)
	}
}
