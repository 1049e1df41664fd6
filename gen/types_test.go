package gen_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/gen"
)

func TestAnotherModulesTypesGetTheWarningsThatOursDo(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{
		"sdk/go.mod": "module example.org/sdk\n\ngo 1.26\n",
		"sdk/sdk.go": `package sdk

type ByPage struct{ Page, PerPage int }
type ByCursor struct{ Page string }
type Options struct {
	ByPage
	ByCursor
	Rule Rule
}

type Rule struct {
	Kind string ` + "`json:\"kind\"`" + `
}

func (*Rule) UnmarshalJSON([]byte) error { return nil }
`,
		"tools.go": `package main

import "example.org/sdk"

// List lists.
//
//mcp:tool
func List(o *sdk.Options) {}
`})
	goCommand(t, dir, "mod", "edit", "-require=example.org/sdk@v0.0.0", "-replace=example.org/sdk=./sdk")
	got := report(generate(t, dir), dir)
	for _, want := range []string{
		`tools.go:8:11: warning: in sdk.Options, two fields are named "Page" in JSON, so both are left out`,
		"tools.go:8:11: warning: sdk.Rule has an UnmarshalJSON method",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant %s", got, want)
		}
	}
}

func TestDiffAndDocsFollowHiddenArgumentsAndUntaggedUnions(t *testing.T) {
	t.Parallel()
	const source = `package main

import "github.com/mcpgen/mcpgen/runtime/mcp"

//mcp:union untagged
type Ref interface{ ref() }

%s

func (ByID) ref()   {}
func (ByName) ref() {}

var _ mcp.Optional[int]

// Find finds.
//
//mcp:tool
%s
`
	dir := newModule(t, nil)
	manifestOf := func(variants, tool string) *gen.Manifest {
		if err := os.WriteFile(filepath.Join(dir, "tools.go"), fmt.Appendf(nil, source, variants, tool), 0o666); err != nil {
			t.Fatal(err)
		}
		text, err := describe(t, dir).JSON()
		if err != nil {
			t.Fatal(err)
		}
		m, err := gen.ParseManifest(text)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	before := manifestOf("type ByID struct{ ID int }\ntype ByName struct{ Name, Team string }",
		"//mcp:param trace hidden\nfunc Find(ref Ref, limit, page *int, trace bool, due mcp.Optional[int]) {}")
	after := manifestOf("type ByName struct{ Name string; Team *string }\ntype ByID struct{ ID int }",
		"//mcp:param limit hidden\nfunc Find(ref Ref, limit, due *int) {}")

	var got []string
	for _, c := range after.ChangesSince(before) {
		got = append(got, fmt.Sprint(c.Breaking, " ", c.Message))
	}
	if diff := cmp.Diff([]string{
		"false argument limit: now hidden",
		"false argument ref(object with Name, Team).Team: now optional",
		"true argument page: removed",
		"true argument trace: removed",
		"true argument due: may no longer be null",
	}, got); diff != "" {
		t.Error(diff)
	}

	page, err := after.Markdown()
	if text := string(page); err != nil || strings.Contains(text, "limit") || !strings.Contains(text, "`ref(object with ID).ID`") {
		t.Errorf("%v:\n%s", err, text)
	}
}

func TestAHeaderInsideAHiddenArgumentIsAnError(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"tools.go": `package main

type Route struct {
	Region string ` + "`jsonschema:\"header=Region\"`" + `
}

// Find finds.
//
//mcp:tool
//mcp:param via hidden
func Find(text string, via struct{ Route *Route }) {}
`})
	const want = "header Region is inside a hidden argument of Find"
	if got := report(generate(t, dir), dir); !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant %s", got, want)
	}
}

func TestAFormHoldsASliceOfWhatConvertsToAnEnum(t *testing.T) {
	_, output := generated(t, map[string]string{"tools.go": `package paint

type Name string

const (
	Red  Name = "red"
	Blue Name = "blue"
)

type Color struct{ name Name }

//mcp:convert in
func colorOf(name Name) Color { return Color{name} }

//mcp:form
type Palette struct{ Colors []Color }
`})
	got := strings.Join(strings.Fields(readText(t, output)), "")
	for _, want := range []string{`"type":"array"`, `"enum":["red","blue"]`, "colorOf(wire"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, readText(t, output))
		}
	}
}
