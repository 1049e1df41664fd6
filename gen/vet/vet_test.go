package vet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/gen/vet"
	"github.com/mcpgen/mcpgen/internal/scratch"
)

const (
	tool  = "package tools\n\n// Move moves a file.\n//\n//mcp:tool readonly\nfunc Move(from, to string) string { return from + to }\n"
	app   = "package app\n\nimport _ \"embed\"\n\n//mcp:app name=view\n//go:embed view.html\nvar View string\n\n// Show shows it.\n//\n//mcp:tool app=view\nfunc Show() {}\n"
	skill = "package skills\n\nimport \"embed\"\n\n//mcp:skills\n//go:embed triage\nvar Skills embed.FS\n"
)

func TestADriverGetsFindingsAndFixes(t *testing.T) {
	t.Setenv("GOWORK", "off")
	t.Setenv("GOFLAGS", "-buildvcs=false")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, scratch.Module(dir, "example.com/demo"))
	must(t, scratch.WriteFiles(dir, map[string]string{
		"current/tools.go": tool, "current/x_test.go": "package tools_test\n",
		"destructive/tools.go": tool, "swapped/tools.go": tool, "renamed/tools.go": tool, "misspelled/tools.go": tool,
		"server/main.go": "//mcp:server name=s include=./parts/...\npackage main\n", "server/parts/a/tools.go": tool,
		"app/app.go": app, "app/view.html": "<!doctype html><title>A</title>",
		"skills/skills.go": skill, "skills/triage/SKILL.md": "---\nname: triage\ndescription: Sorts issues.\n---\nSort.\n",
	}))
	generate(t, dir, "./...")
	must(t, scratch.WriteFiles(dir, map[string]string{
		"destructive/tools.go":    strings.Replace(tool, "readonly", "destructive", 1),
		"swapped/tools.go":        strings.Replace(tool, "from, to", "to, from", 1),
		"renamed/tools.go":        strings.ReplaceAll(tool, "Move", "Shift"),
		"misspelled/tools.go":     strings.Replace(tool, "readonly", "raedonly", 1),
		"server/parts/b/tools.go": strings.ReplaceAll(tool, "Move", "Copy"),
		"app/view.html":           "",
		"skills/triage/SKILL.md":  "---\nname: triage\n---\nSort.\n",
	}))

	config := &packages.Config{Dir: dir, Mode: packages.LoadSyntax | packages.NeedModule, Tests: true}
	pkgs, err := packages.Load(config, "./...")
	must(t, err)
	graph, err := checker.Analyze([]*analysis.Analyzer{vet.Analyzer}, pkgs, nil)
	must(t, err)
	var got []string
	for _, action := range graph.Roots {
		must(t, action.Err)
		for _, d := range action.Diagnostics {
			fset := action.Package.Fset
			message, _, _ := strings.Cut(d.Message, ";")
			line := fmt.Sprintf("%s %s: %s", strings.TrimPrefix(fset.Position(d.Pos).String(), dir), d.Category, message)
			for _, fix := range d.SuggestedFixes {
				line += " [" + fix.Message + "]"
				edit := fix.TextEdits[0]
				file := fset.File(edit.Pos)
				src, err := os.ReadFile(file.Name())
				must(t, err)
				must(t, os.WriteFile(file.Name(), slices.Concat(src[:file.Offset(edit.Pos)], edit.NewText, src[file.Offset(edit.End):]), 0o666))
			}
			got = append(got, filepath.ToSlash(line))
		}
	}
	slices.Sort(got)
	want := []string{
		`/app/app.go:5:1 fault: the HTML of app "view" is empty`,
		`/destructive/tools.go:1:1 stale: mcp_gen.go is stale [Generate the code]`,
		`/misspelled/tools.go:5:12 fault: unknown option "raedonly" for //mcp:tool [Correct the spelling]`,
		`/renamed/tools.go:1:1 stale: mcp_gen.go is stale [Generate the code]`,
		`/server/main.go:2:1 stale: mcp_gen.go is stale [Generate the code]`,
		`/server/main.go:2:1 stale: parts/b/tools.go:1:1: mcp_gen.go is missing`,
		`/server/parts/b/tools.go:1:1 stale: mcp_gen.go is missing`,
		`/skills/skills.go:1:1 fault: triage/SKILL.md:1:1: its front matter has no description`,
		`/swapped/tools.go:1:1 stale: mcp_gen.go is stale [Generate the code]`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	for _, file := range generate(t, dir, "./destructive", "./misspelled", "./renamed", "./swapped").Files {
		if file.Stale() {
			t.Errorf("%s is stale after its fix", file.Path)
		}
	}
}

func generate(t *testing.T, dir string, patterns ...string) *gen.Result {
	t.Helper()
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir}, patterns...)
	must(t, err)
	if err := result.Write(); err != nil {
		t.Fatal(err, result.Diagnostics)
	}
	return result
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
