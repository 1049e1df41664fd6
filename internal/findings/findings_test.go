package findings

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/scratch"
)

func TestOnlyACertainCorrectionIsMade(t *testing.T) {
	const (
		tool = "package p\n\n// F does it.\n//\n%s\nfunc F(limit, minAge, address1 int) {}\n"
		tag  = "package p\n\ntype T struct {\n\tÉ int `%s`\n}\n\n// F does it.\n//\n//mcp:tool\nfunc F(t T) {}\n"
		line = "%s\npackage p\n\ntype T struct{}\n\nfunc (T) Set() {}\n"
	)
	text := strings.Replace(tag, " int ", " string ", 1)
	cases := []struct{ frame, typed, fixed string }{
		{tool, `//mcp:tool title="世界" raedonly idempotnet`, `//mcp:tool title="世界" readonly idempotent`},
		{tool, "//mcp:promt", "//mcp:prompt"},
		{tool, "// MCP:Tool readonly", "//mcp:tool readonly"},
		{tool, `//mcp:tool task="optinal"`, `//mcp:tool task="optional"`},
		{tool, "//mcp:tool\n//mcp:param limt minimum=1", "//mcp:tool\n//mcp:param limit minimum=1"},
		{tag, `json:"e,omitemtpy" jsonschema:"minimun=1"`, `json:"e,omitempty" jsonschema:"minimum=1"`},
		{tag, `josn:"e,omitempty" mcp:"hiden"`, `json:"e,omitempty" mcp:"hidden"`},
		{"\uFEFF" + line, "//mcp:server schemas=potrable", "//mcp:server schemas=portable"},
		{strings.ReplaceAll(tool, "\n", "\r\n"), "//mcp:tool raedonly", "//mcp:tool readonly"},

		{tool, "//mcp:tool notreadonly", ""},
		{tool, "//mcp:tool undestructive", ""},
		{tool, "/*mcp:tool*/", ""},
		{tool, "//mcp:tool timeout=30", ""},
		{tag, `jsonschema:"miximum=1"`, ""},
		{tool, "//mcp:tool\n//mcp:param maxAge maximum=9", ""},
		{tool, "//mcp:tool\n//mcp:param address2 maximum=9", ""},
		{text, `jsonschema:"format=ulid"`, ""},
		{text, `jsonschema:"format=iri-reference"`, ""},
		{tag, `json:"strings,strings"`, ""},
		{tag, `json:"e,omitempty" mcp:"unhidden"`, ""},
		{line + "\n//mcp:expose Get readonly\ntype U = T\n", "//", ""},
	}
	dir, files := t.TempDir(), map[string]string{}
	for i, c := range cases {
		files[fmt.Sprintf("p%d/p.go", i)] = fmt.Sprintf(c.frame, c.typed)
	}
	if err := scratch.Module(dir, "example.com/demo"); err != nil {
		t.Fatal(err)
	}
	if err := scratch.WriteFiles(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOWORK", "off")
	found, err := Find(t.Context(), gen.Config{Dir: dir}, "./...")
	if err != nil {
		t.Fatal(err)
	}

	folder := func(path string) string { return filepath.Base(filepath.Dir(path)) }
	reported, rewritten := map[string]bool{}, map[string]string{}
	for _, f := range found {
		reported[folder(f.File)] = true
	}
	// A fault that is reported twice is fixed once.
	for _, r := range Rewrites(append(found, found...)) {
		rewritten[folder(r.Path)] = string(r.New)
	}
	for i, c := range cases {
		name, want := fmt.Sprint("p", i), ""
		if c.fixed != "" {
			want = fmt.Sprintf(c.frame, c.fixed)
		}
		if !reported[name] || rewritten[name] != want {
			t.Errorf("%s: reported is %t, and it became\n%q, want\n%q", c.typed, reported[name], rewritten[name], want)
		}
		if !mentionsMCP.MatchString(files[name+"/p.go"]) {
			t.Errorf("%s: its folder would be passed over", c.typed)
		}
	}
}

func TestALineThatWasEditedSinceIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	if err := scratch.WriteFiles(dir, map[string]string{"p.go": "//mcp:tool destructive\n"}); err != nil {
		t.Fatal(err)
	}
	d := gen.Diagnostic{File: filepath.Join(dir, "p.go"), Line: 1, Source: "//mcp:tool raedonly", Fixed: "//mcp:tool readonly"}
	if fix := (Finding{Diagnostic: d}).Fix(); fix != nil {
		t.Errorf("got %+v", fix.Edit)
	}
}

func TestTheFirstChangesAreShortAndPrintable(t *testing.T) {
	file := gen.File{Old: []byte("same\n\ta\x1b[2J  b\n" + strings.Repeat("世", 500) + "\n"), New: []byte("same\n1\n2\n3\n4\n5\n6\n")}
	want := "\n- a [2J b\n- " + strings.Repeat("世", 120) + "…\n+ 1\n+ 2\n+ 3\n+ 4\nand 2 more; \"mcpgen check\" shows them all"
	if got := firstChanges(file); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAnUnconcernedFolderNeedsNoGoCommand(t *testing.T) {
	dir := t.TempDir()
	if err := scratch.WriteFiles(dir, map[string]string{"p.go": "package p\n\nvar mpc int // dumpConfig\n"}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", "")
	if found, err := InFolder(t.Context(), dir, nil); found != nil || err != nil {
		t.Errorf("got %v (%v)", found, err)
	}
}
