package interop

import (
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpskills"
)

// verifySkills has the Inspector read every file of a server's skills, and compare it
// with the entry.
func verifySkills(t *testing.T, server string, skills int) {
	cmd := judge.Node(t, judge.Script(t, judge.Inspector), "--cli", server, "--method", "skills/list", "--verify", "--require-digests")
	cmd.Dir = t.TempDir()
	cmd.Env = append(cmd.Env, "HOME="+cmd.Dir) // it keeps settings there
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	verified := 0
	for line := range strings.Lines(string(out)) {
		if report := mcpjson.Raw(line); string(report.Get("outcome")) == `"verified"` && string(report.Get("conformance")) == "[]" {
			verified++
		}
	}
	if err != nil || verified != skills {
		t.Errorf("%d of %d skills were verified with no finding (%v):\n%s", verified, skills, err, out)
	}
}

func TestInspectorVerifiesTheTrackersSkill(t *testing.T) {
	verifySkills(t, judge.Build(t, "examples/tracker"), 1)
}

// The Inspector parses front matter with a YAML library of its own.
func TestInspectorVerifiesAwkwardSkills(t *testing.T) {
	files := fstest.MapFS{
		"windows/logo.png": {Data: []byte("\x89PNG\x00\xff")}, "windows/empty.txt": {},
		"windows/run.bat": {Data: []byte("\uFEFF@echo off\r\n")}, "windows/my forms/50% 語.md": {Data: []byte("é\r\n")},
	}
	skills := map[string]string{
		"windows":       "\uFEFF---\r\nname: windows\r\ndescription: >-\r\n  Two\r\n  lines.\r\n---\r\nBody.\r\n",
		"windows/inner": "---\nname: inner\ndescription: \"Nested: \\u00e9 語\" # why\n---",
		"folded":        "---\nname: folded\ndescription: >\n  The last\n  field.\n---\n",
		"literal":       "---\nname: literal\ndescription: |\n  The last\n  field.\n\n---\n",
		"scalars":       "---\nname: scalars\ndescription: D.\nx: [yes, True, ~, 010, 0o10, 0x1F, 1_000, 1.10, 1e3, 2026-01-02, '5', &a {b: c}, *a]\n---\n",
	}
	for folder, text := range skills {
		files[folder+"/SKILL.md"] = &fstest.MapFile{Data: []byte(text)}
	}
	s := mcp.NewServer(mcp.Options{Name: "awkward", PageSize: 2})
	mcp.Must(mcpskills.Add(s, files, mcpskills.Options{}))
	handler, err := mcphttp.New(s, nil)
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(handler)
	defer site.Close()
	defer site.CloseClientConnections()
	verifySkills(t, site.URL+"/mcp", len(skills))
}
