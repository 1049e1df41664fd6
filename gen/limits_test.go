package gen_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen"
)

// levels returns a package whose tool takes and returns T0. Each of n lines
// declares a type, with its number for # and the next for @; last ends the chain.
func levels(n int, line, last string) string {
	var b strings.Builder
	b.WriteString("package p\n\n// F is a tool.\n//\n//mcp:tool\nfunc F(v *T0) *T0 { return v }\n")
	for i := range n + 1 {
		if i == n {
			line = last
		}
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1), "'", "`").Replace(line) + "\n")
	}
	return b.String()
}

const (
	leaf        = "type T# struct{ V int }"
	aliases     = "type T# = struct{ L, R *T@ }"
	optionals   = "type T# struct{ L, R T@ 'json:\",omitempty\"' }"
	defaultLeaf = "type T# struct{ V int8 'jsonschema:\"default=7\"' }"
	embedded    = "type T# struct{ *T@; V# int }"
)

func literals(n int) string {
	return levels(0, "", "type T# "+strings.Repeat("struct{ L, R *", n)+"int"+strings.Repeat(" }", n))
}

func TestOutputStaysInProportionToDeepTypes(t *testing.T) {
	t.Parallel()
	const most = 250_000 // bytes; each of these would be many megabytes if it doubled with each level
	files := map[string]string{
		"aliases/p.go":  levels(14, aliases, leaf),
		"renames/p.go":  levels(60, "type T# = T@", leaf),
		"literals/p.go": literals(14),
		"defaults/p.go": levels(19, optionals, defaultLeaf),
		"embedded/p.go": levels(32, embedded, leaf),
		"chain/p.go":    levels(250, "type T# struct{ N *T@ }", leaf),
	}
	dir := newModule(t, files)
	result := generate(t, dir, "./...")
	if len(result.Files) != len(files) {
		t.Fatalf("%d files, and:\n%s", len(result.Files), report(result, dir))
	}
	for _, f := range result.Files {
		name := filepath.Base(filepath.Dir(f.Path))
		m, _, err := gen.Describe(t.Context(), gen.Config{Dir: dir, Env: offline()}, "./"+name)
		if err != nil {
			t.Fatal(err)
		}
		page, err := m.Markdown()
		t.Logf("%s: %d bytes of code, and %d of docs", name, len(f.New), len(page))
		if len(f.New) > most || len(page) > most || err != nil {
			t.Errorf("%s: over %d bytes (%v)", name, most, err)
		}
	}
}

func TestTypesPastALimitAreRefused(t *testing.T) {
	t.Parallel()
	cases := map[string]struct{ source, want string }{
		"aliases":        {levels(60, aliases, leaf), "over 100000 parts"},
		"literals":       {literals(60), "over 100000 parts"},
		"embedded_alias": {levels(1, "type T# struct{ *A }", "type A = "+strings.Repeat("struct{ L, R *", 60)+"int"+strings.Repeat(" }", 60)), "over 100000 parts"},
		"embedded":       {levels(200, embedded, leaf), "embedded over 32 levels"},
		"chain":          {levels(300, "type T# struct{ N *T@ }", leaf), "nested over 512 levels"},
		"slices":         {levels(0, "", "type T# "+strings.Repeat("[]", 5000)+"int"), "nested over 512 levels"},
		"omitzero":       {levels(14, "type T# struct{ L, R T@ 'json:\",omitzero\"' }", "type T# struct{ V []int }"), "omitzero cannot see"},
		"instances": {
			levels(16, "type G#[X any] struct{ L *G@[[1]X]; R *G@[[2]X] }", "type G#[X any] struct{ V X }\ntype T0 = G0[int]"),
			"over 50000 types",
		},
	}
	files := map[string]string{}
	for name, c := range cases {
		files[name+"/p.go"] = c.source
	}
	dir := newModule(t, files)
	result := generate(t, dir, "./...")
	for name, c := range cases {
		if got := report(result, filepath.Join(dir, name)); !strings.Contains(got, c.want) || len(got) > 10_000 {
			t.Errorf("%s: want %q in %.2000s", name, c.want, got)
		}
	}
}

func TestAStructTooBigToTypeCheckIsRefused(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"p.go": levels(60, optionals, defaultLeaf)})
	if got := report(generate(t, dir), dir); !strings.Contains(got, "holds over 4000000 fields") {
		t.Errorf("diagnostics = %s", got)
	}
}

func TestNestedDefaultsAndLongAliasesWorkWhenBuilt(t *testing.T) {
	const types = `
// Loop holds itself through an embedded pointer.
type Loop struct{ *Inner }

type Inner struct {
	N    int  'jsonschema:"default=3"'
	Next Loop 'json:",omitzero"'
}

// Sum is a tool.
//
//mcp:tool
func Sum(v T0, a A0, loop Loop) int {
	return int(v.L.L.L.L.L.L.V+v.R.L.R.L.R.L.V+v.R.R.R.R.R.R.V) + a.R.V + loop.N + loop.Next.N
}

type A0 = struct{ L, R *struct{ V int; Rest *A1 } }
type A1 = struct{ L, R *A2 }
type A2 = struct{ L, R *struct{ L, R *struct{ L, R *struct{ L, R *struct{ L, R *struct{ L, R *int } } } } } }
`
	source := strings.Replace(levels(6, optionals, defaultLeaf+types), "package p", "package main", 1)
	dir, _ := generated(t, map[string]string{"main.go": source})
	program := filepath.Join(t.TempDir(), "server.exe")
	goCommand(t, dir, "build", "-o", program)
	got := replay(t, program, `> tools/call {"name":"sum","arguments":{"v":{"R":{"R":{"R":{"R":{"R":{"R":{"V":1}}}}}}},"a":{"R":{"V":100}},"loop":{"Next":{}}}}`)
	if want := `{"result":121}`; !strings.Contains(got, want) { // 7+7+1, 100, 3+3
		t.Errorf("want %s in\n%s", want, got)
	}
}
