package gen_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen"
)

func TestADotImportMaySupplyGeneratedNames(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{
		"tools/tools.go": adder,
		"wire/wire.go":   "package wire\n\nimport . \"example.com/demo/tools\"\n\nvar Register = RegisterMCP\n",
		"main.go": `//mcp:server
package main

import "example.com/demo/wire"

func main() { wire.Register(NewMCPServer()) }
`,
	})
	// As under "go generate ./...", main comes before what it imports.
	mustWrite(t, generate(t, dir))
	mustWrite(t, generate(t, dir, "./..."))
	goCommand(t, dir, "vet", "./...")

	m, diagnostics, err := gen.Describe(t.Context(), gen.Config{Dir: dir, Env: offline()})
	if err != nil || len(diagnostics) > 0 {
		t.Fatal(err, diagnostics)
	}
	if text, _ := m.JSON(); !strings.Contains(string(text), `"name": "add"`) {
		t.Errorf("the manifest lacks the imported tool:\n%s", text)
	}
}

func TestAnOldReleaseInABuildConstraintStillCompiles(t *testing.T) {
	dir, _ := generated(t, map[string]string{"tools.go": `//go:build go1.21

package tools

// Count needs a range over a function, and new with a value.
//
//mcp:tool
func Count(limit *int) map[string]int { return nil }
`})
	goCommand(t, dir, "vet", ".")
}

func TestHidingAPredeclaredNameIsAFaultOnlyWhereItMatters(t *testing.T) {
	t.Parallel()
	const tool = `
import "example.com/demo/data"

// F is a tool.
//
//mcp:tool readonly alias=g
func F(v data.Value) data.Value { return v }
`
	files := map[string]string{
		"data/data.go": "package data\n\ntype Value struct {\n\tList []int8 `json:\",omitempty\"`\n\tText *string\n}\n",
		"fine/f.go":    "package f" + tool + "\ntype any = interface{}\n\nvar min, int16 int\n\n// It is a tool.\n//\n//mcp:tool\nfunc delete() {}\n",
	}
	files["warned/f.go"] = "package f\n\nimport \"example.com/demo/flags\"\n\nvar bool int\n\n// F is a tool.\n//\n//mcp:tool\nfunc F(flags.Flags) {}\n"
	files["flags/flags.go"] = "package flags\n\ntype Flags struct{ Draft *bool }\n"
	names := []string{"len", "new", "nil", "true", "error", "string", "int8"}
	for _, name := range names {
		files["bad/"+name+"/f.go"] = "package f" + tool
		files["bad/"+name+"/own_test.go"] = "package f\n\nvar " + name + " int\n"
	}
	dir := newModule(t, files)
	mustWrite(t, generate(t, dir, "./fine"))
	warned := generate(t, dir, "./warned")
	if got := report(warned, dir); !strings.Contains(got, "warning: this hides Go's own bool") {
		t.Errorf("got %s", got)
	}
	mustWrite(t, warned)
	goCommand(t, dir, "vet", "./fine", "./warned")

	result := generate(t, dir, "./bad/...")
	for _, name := range names {
		severity := ""
		if name == "true" || name == "string" || name == "int8" {
			severity = "warning: "
		}
		if want := "bad/" + name + "/own_test.go:3:5: " + severity + "this hides Go's own " + name; !strings.Contains(report(result, dir), want) {
			t.Errorf("nothing says %q", want)
		}
	}
	if len(result.Diagnostics) != len(names) || result.Files != nil {
		t.Errorf("got %d files, and:\n%s", len(result.Files), report(result, dir))
	}

	m, described, err := gen.Describe(t.Context(), gen.Config{Dir: dir, Env: offline()}, "./bad/...")
	if m != nil || err != nil || !slices.Equal(described, result.Diagnostics) {
		t.Errorf("Describe found other faults than Generate: %v (%v)", described, err)
	}
}

func TestHiddenTypesThatWouldMultiplyAreRefused(t *testing.T) {
	t.Parallel()
	source := "package sdk\n\ntype Root struct{ A *t0 }\n\ntype t40 int\n"
	for i := range 40 {
		source += fmt.Sprintf("\ntype t%d struct{ A, B *t%d }\n", i, i+1)
	}
	dir := newModule(t, map[string]string{
		"sdk/sdk.go": source,
		"tools.go":   "package tools\n\nimport \"example.com/demo/sdk\"\n\n// F is a tool.\n//\n//mcp:tool\nfunc F(sdk.Root) {}\n",
	})
	if got := report(generate(t, dir), dir); !strings.Contains(got, "cannot refer to example.com/demo/sdk.t") {
		t.Errorf("diagnostics = %s", got)
	}
}

func TestCodeThatUsesCTypesIsNotAFault(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"tools.go": `package tools

// typedef struct { int width; } box;
import "C"

type box C.box

// Width is a tool.
//
//mcp:tool
func Width() int { return int(new(box).width) }
`})
	// No C compiler is run.
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir, Env: append(offline(), "CGO_ENABLED=1")})
	if err != nil || len(result.Diagnostics) > 0 || len(result.Files) != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestCodeMayUseGeneratedFunctionsInAnyWay(t *testing.T) {
	dir, _ := generated(t, map[string]string{"tools.go": `package tools

import "context"

//mcp:form
type Profile struct{ Name string }

func must[T any](v T, _ error) T { return v }

func ask(ctx context.Context) (Profile, error) { return AskProfile(ctx, "a", "") }

func pass(f func(context.Context, string, string) (Profile, error)) {}

func name(ctx context.Context) string {
	pass(AskProfile)
	f := AskProfile
	p, _ := f(ctx, "b", "")
	for range p.Name {
		go AskProfile(ctx, "c", "")
	}
	return must(AskProfile(ctx, "d", "")).Name
}
`})
	goCommand(t, dir, "vet", ".")
}

func TestTwoSpellingsOfOneURIAreAFault(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	const refused, warned = "is already served", "matches the same URIs"
	cases := []struct {
		first, second, params string
		want                  string
	}{
		{"app://docs/café", "app://docs/caf%C3%A9", "", refused},
		{"app://docs/caf%c3%a9", "app://docs/caf%C3%A9", "", refused},
		{"app://café/{a}", "app://caf%C3%A9/{a}", "a string", refused},
		{"app://docs/{a}/{b}", "app://docs/{b}/{a}", "a, b string", refused},
		// Earlier releases generated these, and they run.
		{"app://café/{a}/{b}", "app://caf%C3%A9/{b}/{a}", "a, b string", warned},
		{"app://docs/{a,b}", "app://docs/{b,a}", "a, b string", warned},
		{"app://docs/a/b", "app://docs/a%2Fb", "", ""},
		{"app://docs/{a}", "app://docs/{+a}", "a string", ""},
		{"app://docs/{a}{?b}", "app://docs/{b}{?a}", "a, b string", ""},
	}
	for i, c := range cases {
		const resource = "\n//mcp:resource uri=%s\nfunc %s(%s) string { return \"\" }\n"
		files[fmt.Sprint("p", i, "/p.go")] = "package p\n" + fmt.Sprintf(resource+resource, c.first, "A", c.params, c.second, "B", c.params)
	}
	dir := newModule(t, files)
	result := generate(t, dir, "./...")
	for i, c := range cases {
		got := report(result, filepath.Join(dir, fmt.Sprint("p", i)))
		if !strings.Contains(got, c.want) || c.want == "" && got != "" || strings.Contains(got, "warning") != (c.want == warned) {
			t.Errorf("%s and %s gave %q", c.first, c.second, got)
		}
	}
}

func TestAConstantIsNamedOnlyIfEveryBuildHasIt(t *testing.T) {
	_, output := generated(t, map[string]string{
		"tools.go": "package tools\n\n//mcp:enum\ntype Level int\n\nconst Low Level = 1\n\n// F is a tool.\n//\n//mcp:tool\nfunc F(l Level) Level { return l }\n",
		"high.go":  "//go:build !lite\n\npackage tools\n\nconst High Level = 2\n",
	})
	for _, want := range []string{"return Low\n", "case Low:", "return 2\n", "case 2:"} {
		if got := readText(t, output); !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestAHeaderThatGeneratesCanBeRegistered(t *testing.T) {
	t.Parallel()
	tool := func(types string) string {
		return "package p\n\n// F is a tool.\n//\n//mcp:tool\nfunc F(A) {}\n\n" + strings.ReplaceAll(types, "'", "`") + "\n"
	}
	// An enum this long moves to $defs when it is used twice.
	long := `type A struct{ R E 'jsonschema:"header=R"'; S E }; type E string`
	for i := range 1500 {
		long += fmt.Sprintf("\nconst V%d E = \"value%[1]d\"", i)
	}
	dir := newModule(t, map[string]string{
		"long/p.go":       tool(long),
		"bad/on/p.go":     tool(`type A struct{ R *string 'jsonschema:"header=R,nullable"' }`),
		"bad/inside/p.go": tool(`type A struct{ B *B 'jsonschema:"nullable"' }; type B struct{ C C }; type C struct{ R string 'jsonschema:"header=R"' }`),
	})
	describe(t, filepath.Join(dir, "long"))
	if got := report(generate(t, dir, "./bad/..."), dir); strings.Count(got, "on or inside a nullable argument") != 2 {
		t.Errorf("diagnostics = %s", got)
	}
}
