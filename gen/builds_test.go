package gen_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen"
)

const (
	sharedTools = `package main

//mcp:union
type Shape interface{ shape() }

type Dot struct{}

func (Dot) shape() {}

// Draw is in every build.
//
//mcp:tool
func Draw(Shape Shape) {}
`
	enterpriseTools = `//go:build enterprise

package main

type Star struct{}

func (Star) shape() {}

type Auditor struct{}

// Audit is in one build.
//
//mcp:tool
func (Auditor) Audit() {}
`
)

func generateWithTags(t *testing.T, dir string, tags ...string) *gen.Result {
	t.Helper()
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir, Env: offline(), Tags: tags})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// wantOutputs checks the names of the generated files, each with its constraint.
func wantOutputs(t *testing.T, dir string, want ...string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "mcp_gen*"))
	var got []string
	for _, path := range paths {
		_, rest, _ := strings.Cut(readText(t, path), "\n//go:build ")
		line, _, _ := strings.Cut(rest, "\n")
		got = append(got, filepath.Base(path)+": "+line)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("outputs = %q, want %q", got, want)
	}
}

func TestAToolUnderABuildTagLeavesBothBuildsWorking(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"tools.go": sharedTools, "enterprise.go": enterpriseTools})
	mustWrite(t, generateWithTags(t, dir, "enterprise"))
	wantOutputs(t, dir, "mcp_gen.enterprise.go: enterprise", "mcp_gen.go: !enterprise")
	for name, audits := range map[string]bool{"mcp_gen.go": false, "mcp_gen.enterprise.go": true} {
		if text := readText(t, filepath.Join(dir, name)); !strings.Contains(text, `"draw"`) || strings.Contains(text, `"audit"`) != audits {
			t.Errorf("%s has the wrong tools:\n%s", name, text)
		}
	}
	goCommand(t, dir, "vet", ".")
	goCommand(t, dir, "vet", "-tags=enterprise", ".")

	for _, tags := range [][]string{nil, {"enterprise"}} {
		if files := generateWithTags(t, dir, tags...).Files; len(files) != 1+len(tags) || slices.ContainsFunc(files, gen.File.Stale) {
			t.Errorf("a second run with the tags %q gave %d files, or would change one", tags, len(files))
		}
	}

	if err := os.Remove(filepath.Join(dir, "enterprise.go")); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, generate(t, dir))
	wantOutputs(t, dir, "mcp_gen.go: ")
}

func TestEachBuildIsCoveredByOneOutput(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"tools.go": sharedTools, "enterprise.go": enterpriseTools})
	mustWrite(t, generateWithTags(t, dir, "enterprise"))

	edit(t, dir, "full.go", "//go:build !lite\n\npackage main\n\n// Export is a tool.\n//\n//mcp:tool\nfunc Export() {}\n")
	mustWrite(t, generate(t, dir))
	wantOutputs(t, dir, "mcp_gen.go: !(!enterprise && !lite)", "mcp_gen.not-lite.go: !enterprise && !lite")

	mustWrite(t, generateWithTags(t, dir, "enterprise"))
	wantOutputs(t, dir,
		"mcp_gen.enterprise.not-lite.go: enterprise && !lite",
		"mcp_gen.go: !(enterprise && !lite) && !(!enterprise && !lite)",
		"mcp_gen.not-lite.go: !enterprise && !lite")
	goCommand(t, dir, "vet", "-tags=lite", ".")
}

func TestABuildsOutputNeverReplacesAUsersFile(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"tools.go": sharedTools, "mcp_gen.enterprise.go": enterpriseTools})
	result := generateWithTags(t, dir, "enterprise")
	if got := report(result, dir); !strings.Contains(got, "mcp_gen.enterprise.go:1:1: mcpgen did not write this file") || result.Files != nil {
		t.Errorf("got %d files, and:\n%s", len(result.Files), got)
	}
}

func TestSharedDirectivesThatNeedATaggedOneAreReported(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{
		"tools.go":      "package tools\n\n//mcp:complete prompt=ask arg=topic\nfunc topics(string) []string { return nil }\n",
		"enterprise.go": "//go:build enterprise\n\npackage tools\n\n//mcp:prompt\nfunc Ask(topic string) string { return topic }\n",
	})
	result := generateWithTags(t, dir, "enterprise")
	mustWrite(t, result)
	wantOutputs(t, dir, "mcp_gen.enterprise.go: enterprise")
	if got := report(result, dir); !strings.Contains(got, `other builds get no generated code, as in them this package has no prompt "ask"`) {
		t.Errorf("diagnostics = %s", got)
	}
}
