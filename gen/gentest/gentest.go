// Package gentest makes a project's tests fail when its generated code is stale.
//
//	func TestGeneratedCodeIsCurrent(t *testing.T) { gentest.CheckCurrent(t, "./...") }
package gentest

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/findings"
)

// CheckCurrent fails the test if the packages that the patterns match have a
// fault, or a generated file that is stale, missing or left over. It logs
// warnings, and writes nothing. Patterns are the go command's, relative to the
// test's folder; the default is ".".
//
// It needs the go command, and reads the source with the test's build tags. A
// change to any file of the module makes go test run the test again.
func CheckCurrent(t testing.TB, patterns ...string) {
	t.Helper()
	dependOnModule()
	found, err := findings.Find(t.Context(), gen.Config{Tags: buildTags()}, patterns...)
	if err != nil {
		t.Errorf("mcpgen: %v", err)
	}
	for _, f := range found {
		if f.Warning {
			t.Logf("%s", f)
		} else {
			t.Errorf("%s", f)
		}
	}
}

func buildTags() []string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "-tags" {
				return findings.SplitTags(setting.Value)
			}
		}
	}
	return nil
}

// dependOnModule lists each folder of the module. go test reuses a result while
// the test's binary, and what the test itself opened, stay the same. A changed
// comment alters no binary, and a new package is seen only by the go command.
func dependOnModule() {
	root, _ := os.Getwd() // a failure is met again by the generator
	for !isModule(root) {
		if root == filepath.Dir(root) {
			return
		}
		root = filepath.Dir(root)
	}
	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." || !entry.IsDir() {
			return nil
		}
		if name := entry.Name(); strings.HasPrefix(name, ".") || name == "node_modules" || isModule(filepath.Join(root, path)) {
			return fs.SkipDir
		}
		return nil
	})
}

func isModule(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}
