package gen_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/scratch"
)

const adder = `package tools

// Add returns the sum of
// two integers.
//
//mcp:tool readonly title="Add two"
func Add(args struct {
	A int ` + "`jsonschema:\"minimum=1\"`" + ` // The first.
	B int
}) int {
	return args.A + args.B
}
`

// generated returns a module whose package has been generated, and the output's path.
func generated(t *testing.T, files map[string]string) (dir, output string) {
	t.Helper()
	t.Parallel()
	dir = newModule(t, files)
	mustWrite(t, generate(t, dir, "./..."))
	return dir, filepath.Join(dir, "mcp_gen.go")
}

func mustWrite(t *testing.T, result *gen.Result) {
	t.Helper()
	if err := result.Write(); err != nil {
		t.Fatalf("%v: %v", err, result.Diagnostics)
	}
}

func edit(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := scratch.WriteFiles(dir, map[string]string{name: content}); err != nil {
		t.Fatal(err)
	}
}

func TestUnchangedOutputIsNotTouched(t *testing.T) {
	dir, output := generated(t, map[string]string{"tools.go": adder})
	// A checkout on Windows may have changed its line ends.
	edit(t, dir, "mcp_gen.go", strings.ReplaceAll(readText(t, output), "\n", "\r\n"))
	past := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	if err := os.Chtimes(output, past, past); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, generate(t, dir))
	if info, err := os.Stat(output); err != nil || !info.ModTime().Equal(past) {
		t.Errorf("the file was written again (%v)", err)
	}
}

func TestIncludedPackagesAreFoundWhateverTheOldOutputImports(t *testing.T) {
	dir, output := generated(t, map[string]string{"main.go": "//mcp:server include=./lib/...\npackage main\n", "lib/tools/tools.go": adder})
	edit(t, dir, "lib/tools/tools.go", strings.Replace(adder, "func Add", "func Sum", 1))
	mustWrite(t, generate(t, dir))
	if text := readText(t, filepath.Join(dir, "lib/tools/mcp_gen.go")); !strings.Contains(text, `"sum"`) {
		t.Errorf("an imported package is stale:\n%s", text)
	}
	edit(t, dir, "lib/more/more.go", strings.Replace(adder, "package tools", "package more", 1))
	mustWrite(t, generate(t, dir))
	if text := readText(t, output); !strings.Contains(text, "tools.RegisterMCP") || !strings.Contains(text, "more.RegisterMCP") {
		t.Errorf("a package is not registered:\n%s", text)
	}
}

func TestFaultsLeaveEveryOutputAlone(t *testing.T) {
	dir, output := generated(t, map[string]string{"tools.go": adder, "other/tools.go": adder})
	want := readText(t, output)
	edit(t, dir, "tools.go", strings.Replace(adder, "Add two", "Sum", 1))
	for name, source := range map[string]string{
		"directive":      strings.Replace(adder, "readonly", "raedonly", 1),
		"only directive": strings.Replace(adder, "//mcp:tool", "// mcp:tool", 1),
		"type":           strings.Replace(adder, "args.B", "args.C", 1),
		"syntax":         adder + "func {",
		"package clause": strings.Replace(adder, "package", "pakage", 1),
		"import":         strings.Replace(adder, "\n", "\nimport _ \"example.com/demo/gone\"\n", 1),
	} {
		edit(t, dir, "other/tools.go", source)
		result := generate(t, dir, "./...")
		if result.Write() == nil || !strings.HasPrefix(report(result, dir), "other/tools.go:") {
			t.Errorf("a faulty %s gave: %v", name, result.Diagnostics)
		}
		if readText(t, output) != want || readText(t, filepath.Join(dir, "other", "mcp_gen.go")) != want {
			t.Fatalf("a faulty %s changed the output", name)
		}
	}
}

func TestBrokenOldOutputIsReplaced(t *testing.T) {
	dir, output := generated(t, map[string]string{
		"tools.go":     adder,
		"cmd/main.go":  "package main\n\nimport tools \"example.com/demo\"\n\n// F is a tool.\n//\n//mcp:tool\nfunc F() { tools.RegisterMCP(nil) }\n",
		"cmd/other.go": "package main\n",
	})
	want := readText(t, output)
	header, _, _ := strings.Cut(want, "\n")
	for name, old := range map[string]string{
		"a function that is gone": strings.ReplaceAll(want, "Add(", "Gone("),
		"a former package name":   strings.Replace(want, "package tools", "package former", 1),
		"an import that is gone":  header + "\n\npackage tools\n\nimport _ \"example.com/demo/gone\"\n",
		"an import cycle":         header + "\n\npackage tools\n\nimport _ \"example.com/demo\"\n",
		"a merge conflict":        "<<<<<<< HEAD\n" + want + "=======\n>>>>>>> other\n",
		"half a file":             want[:len(want)/2],
	} {
		edit(t, dir, "mcp_gen.go", old)
		if result := generate(t, dir, "./cmd"); len(result.Diagnostics) > 0 {
			t.Errorf("%s in an imported package gave: %v", name, result.Diagnostics)
		}
		mustWrite(t, generate(t, dir, "./..."))
		if readText(t, output) != want {
			t.Errorf("output with %s was not replaced", name)
		}
	}
}

func TestOutputGoesWithTheLastDirective(t *testing.T) {
	dir, output := generated(t, map[string]string{"tools.go": adder, "other/tools.go": adder})
	edit(t, dir, "tools.go", "package tools\n")
	if err := os.Remove(filepath.Join(dir, "other", "tools.go")); err != nil {
		t.Fatal(err)
	}
	mustWrite(t, generate(t, dir, "./..."))
	for _, path := range []string{output, filepath.Join(dir, "other", "mcp_gen.go")} {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s is still there (%v)", path, err)
		}
	}
}

func TestAUsersFileOfTheSameNameIsKept(t *testing.T) {
	const theirs = "package tools\n\n// Code generated by mcpgen. DO NOT EDIT.\nconst mine = 1\n"
	dir, output := generated(t, map[string]string{"mcp_gen.go": theirs})
	edit(t, dir, "tools.go", adder)
	result := generate(t, dir)
	if result.Write() == nil || !strings.Contains(report(result, dir), "will not overwrite") {
		t.Errorf("diagnostics = %v", result.Diagnostics)
	}
	if readText(t, output) != theirs {
		t.Error("the user's file was changed")
	}
}

func TestSourceAsWindowsSavesItGivesTheSameResult(t *testing.T) {
	dir, output := generated(t, map[string]string{"tools.go": adder})
	windows := func(source string) string { return "\uFEFF" + strings.ReplaceAll(source, "\n", "\r\n") }
	edit(t, dir, "tools.go", windows(adder))
	if diff := cmp.Diff(readText(t, output), string(generate(t, dir).Files[0].New)); diff != "" {
		t.Errorf("output differs:\n%s", diff)
	}

	faulty := "//mcp:server color=x\n" + strings.Replace(adder, "minimum", "minimun", 1)
	edit(t, dir, "tools.go", faulty)
	want := generate(t, dir).Diagnostics
	edit(t, dir, "tools.go", windows(faulty))
	if diff := cmp.Diff(want, generate(t, dir).Diagnostics); diff != "" || len(want) != 2 {
		t.Errorf("%d diagnostics differ:\n%s", len(want), diff)
	}
}

func TestATypeWithoutEndIsAFaultNotAHang(t *testing.T) {
	t.Parallel()
	dir := newModule(t, map[string]string{"tools.go": `package tools

type T[P any] struct{ A, B *T[[]P] }

//mcp:tool
func F(T[int]) {}
`})
	if got := report(generate(t, dir), dir); !strings.Contains(got, "instantiation cycle") {
		t.Errorf("diagnostics = %s", got)
	}
}
