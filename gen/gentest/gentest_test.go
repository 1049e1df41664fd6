package gentest_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/scratch"
)

const (
	tool = "//go:build extra\n\npackage tools\n\n// Drop drops a table.\n//\n//mcp:tool readonly\nfunc Drop(table string) {}\n"
	test = `package demo

import (
	"testing"

	"github.com/mcpgen/mcpgen/gen/gentest"
)

func TestCurrent(t *testing.T) { gentest.CheckCurrent(t, "./...") }
`
)

// Neither change alters the test's binary. The tools are under a build tag, so they
// are found only if the test's tags reach the generator.
func TestACachedPassHidesNoChange(t *testing.T) {
	dir := t.TempDir()
	env := append(os.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	write := func(files map[string]string) {
		t.Helper()
		if err := scratch.WriteFiles(dir, files); err != nil {
			t.Fatal(err)
		}
	}
	goTest := func(want string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "go", "test", "-tags=extra", "-vet=off", "-ldflags=-s -w", ".")
		cmd.Dir, cmd.Env = dir, env
		if out, err := cmd.CombinedOutput(); !strings.Contains(string(out), want) || (err != nil) != strings.Contains(want, "mcp_gen.go") {
			t.Fatalf("got %s (%v), want %q", out, err, want)
		}
	}

	write(map[string]string{"demo_test.go": test, "a/b/tools/tools.go": tool})
	if err := scratch.Module(dir, "example.com/demo"); err != nil {
		t.Fatal(err)
	}
	result, err := gen.Generate(t.Context(), gen.Config{Dir: dir, Env: env, Tags: []string{"extra"}}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	// go test caches no result that depends on a file that has just been written.
	age := func(path string, _ fs.DirEntry, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
	}
	if err := errors.Join(result.Write(), filepath.WalkDir(dir, age)); err != nil {
		t.Fatal(err)
	}
	goTest("ok")
	goTest("(cached)")

	write(map[string]string{"a/b/more/tools.go": tool})
	goTest("mcp_gen.go is missing")
	write(map[string]string{"a/b/tools/tools.go": strings.Replace(tool, "readonly", "destructive", 1)})
	goTest("mcp_gen.go is stale")
}
