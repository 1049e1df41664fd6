package dev

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/scratch"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// watched returns a watcher that has the inputs of a module of these files.
func watched(t *testing.T, files map[string]string) (dir string, _ *watcher, changes chan struct{}) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	t.Setenv("GOWORK", "off")
	files["go.mod"] = "module example.com/demo\n\ngo 1.26\n"
	check(t, scratch.WriteFiles(dir, files))
	b, err := newBuilder(t.Context(), Config{Dir: dir, Package: "."})
	check(t, err)
	t.Cleanup(b.close)
	in, err := b.findInputs(t.Context())
	check(t, err)

	changes = make(chan struct{}, 1000)
	w, err := newWatcher(func() { changes <- struct{}{} }, func(err error) { t.Error(err) })
	check(t, err)
	t.Cleanup(w.close)
	w.watch(in)
	return dir, w, changes
}

const embedding = `//mcp:server icon=art/logo.png
package main

import (
	"embed"

	_ "example.com/demo/internal/store"
)

//go:embed web *.txt all:skills
var files embed.FS
`

func TestOnlyInputsCallForABuild(t *testing.T) {
	dir, w, _ := watched(t, map[string]string{
		"main.go": embedding, "internal/store/store.go": "package store\n", "mcp_gen.go": "package main\n", "edited_mcp_gen.go": "package main\n",
		"other/plain.go": "package other\n", "other/tools.go": "package other\n\n//mcp:tool\nfunc F() {}\n",
	})
	w.expect([]gen.File{
		{Path: filepath.Join(dir, "mcp_gen.go"), New: []byte("package main\n")},
		{Path: filepath.Join(dir, "edited_mcp_gen.go"), New: []byte("package main // ours\n")},
		{Path: filepath.Join(dir, "removed_mcp_gen.go")},
	})
	matters := func(name string) bool {
		return w.matters(fsnotify.Event{Name: filepath.Join(dir, name), Op: fsnotify.Write})
	}
	for name, want := range map[string]bool{
		"main.go": true, "new.go": true, "fast.s": true, "go.mod": true, "go.sum": true, "internal/store/store.go": true,
		"web/a/b.html": true, "new.txt": true, "skills/.hidden": true, "art/logo.png": true, "other/tools.go": true, "edited_mcp_gen.go": true,

		"main_test.go": false, ".#main.go": false, "main.go~": false, ".main.go.swp": false, "4913": false, "README.md": false, "demo": false,
		"data.db": false, "web/.b.html.swp": false, "website/a": false, "internal/new.txt": false, "art/other.png": false,
		"other/plain.go": false, "mcp_gen.go": false, "removed_mcp_gen.go": false,
	} {
		if got := matters(name); got != want {
			t.Errorf("%s: got %t", name, got)
		}
	}
	if w.setBroken(true); !matters("other/plain.go") || matters("data.db") {
		t.Error("any Go file, and no other, may mend a broken build")
	}
}

func TestFoldersThatComeAndGoAreFollowed(t *testing.T) {
	for name, change := range map[string]func(dir string) error{
		"an embedded file in new folders": func(dir string) error { return scratch.WriteFiles(dir, map[string]string{"web/a/b/c.html": ""}) },
		"a new package with directives":   func(dir string) error { return scratch.WriteFiles(dir, map[string]string{"a/b/c.go": "//mcp:tool"}) },
		"a dependency's parent moves":     func(dir string) error { return os.Rename(filepath.Join(dir, "internal"), filepath.Join(dir, ".old")) },
	} {
		t.Run(name, func(t *testing.T) {
			dir, _, changes := watched(t, map[string]string{"main.go": embedding, "internal/store/store.go": "package store\n"})
			check(t, change(dir))
			select {
			case <-changes:
			case <-time.After(time.Minute):
				t.Error("it was missed")
			}
		})
	}
}

func TestAFolderIsWatchedUnderItsNewName(t *testing.T) {
	dir, w, _ := watched(t, map[string]string{"main.go": embedding, "internal/store/store.go": "package store\n"})
	check(t, os.Rename(filepath.Join(dir, "internal"), filepath.Join(dir, "pkg")))
	for deadline := time.Now().Add(time.Minute); !slices.Contains(w.events.WatchList(), filepath.Join(dir, "pkg", "store")); {
		if time.Now().After(deadline) {
			t.Fatalf("the watched folders are %q", w.events.WatchList())
		}
		time.Sleep(time.Millisecond) // no event tells of a new watch
	}
}

func TestAWorkspaceThatIsMadeLaterIsAnInput(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	t.Setenv("GOWORK", "")
	dir := filepath.Join(root, "demo")
	check(t, scratch.WriteFiles(dir, map[string]string{"go.mod": "module example.com/demo\n\ngo 1.26\n", "main.go": "package main\n"}))
	b, err := newBuilder(t.Context(), Config{Dir: dir, Package: "."})
	check(t, err)
	defer b.close()
	check(t, scratch.WriteFiles(root, map[string]string{"go.work": "go 1.26\n\nuse ./demo\n"}))
	in, err := b.findInputs(t.Context())
	check(t, err)
	for _, folder := range []string{root, dir} {
		if !in.affectedBy(filepath.Join(folder, "go.work")) {
			t.Errorf("a go.work in %s would be missed", folder)
		}
	}
}

func TestAPackageThatHasGoneIsNamed(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GOWORK", "off")
	check(t, scratch.WriteFiles(dir, map[string]string{"go.mod": "module example.com/demo\n\ngo 1.26\n", "server/main.go": "package main\n"}))
	b, err := newBuilder(t.Context(), Config{Dir: dir, Package: "./server"})
	check(t, err)
	defer b.close()
	check(t, os.RemoveAll(filepath.Join(dir, "server")))
	in, err := b.findInputs(t.Context())
	check(t, err)
	if _, err := b.generate(t.Context(), in.generated); err == nil || !strings.Contains(err.Error(), "server") {
		t.Errorf("got %v", err)
	}
}
