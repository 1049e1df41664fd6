package scaffold

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"

	"github.com/mcpgen/mcpgen/internal/scratch"
)

func TestOnlyAFetchedVersionIsDependedOn(t *testing.T) {
	root, err := scratch.Checkout()
	if err != nil {
		t.Fatal(err)
	}
	const stamped = "v0.0.0-20260101000000-0123456789ab"
	fork := &debug.Module{Path: "example.com/fork", Version: "v1.0.1", Sum: "h1:x"}
	for name, c := range map[string]struct {
		main debug.Module
		dir  string
		want Source
	}{
		"fetched":       {debug.Module{Path: mcpgenPath, Version: stamped, Sum: "h1:x"}, root, Source{Path: mcpgenPath, Version: stamped}},
		"clone":         {debug.Module{Path: mcpgenPath, Version: stamped}, root, Source{Dir: root}},
		"unstamped":     {debug.Module{Path: mcpgenPath, Version: "(devel)"}, root, Source{Dir: root}},
		"replaced":      {debug.Module{Version: "v1.0.0", Replace: &debug.Module{Path: "../mcpgen"}}, root, Source{Dir: root}},
		"fork":          {debug.Module{Version: "v1.0.0", Replace: fork}, root, Source{Path: fork.Path, Version: fork.Version}},
		"clone is gone": {debug.Module{Path: mcpgenPath, Version: stamped}, t.TempDir(), Source{}},
		"trimmed paths": {debug.Module{Path: mcpgenPath, Version: stamped}, mcpgenPath, Source{}},
	} {
		got, err := builtFrom(c.main, c.dir)
		if advised := err != nil && strings.Contains(err.Error(), "--replace DIR"); got != c.want || advised != (c.want == Source{}) {
			t.Errorf("%s: got %+v (%v), want %+v", name, got, err, c.want)
		}
	}
}

func TestACheckoutsPathSurvivesGoMod(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "it's (my) клон")
	if err := scratch.WriteFiles(dir, map[string]string{"go.sum": ""}); err != nil {
		t.Fatal(err)
	}
	mod, _, err := Source{Dir: dir}.moduleFiles("example.com/a", false)
	if err != nil {
		t.Fatal(err)
	}
	if f, err := modfile.Parse("go.mod", mod, nil); err != nil || f.Replace[0].New.Path != dir {
		t.Errorf("got %s (%v)", mod, err)
	}
}

func TestAnyFolderGivesUsableNames(t *testing.T) {
	for _, c := range [][4]string{ // folder, --module, module, name
		{"my server", "", "example.com/my-server", "my-server"},
		{"time", "", "example.com/time", "time"},
		{"サーバー", "", "example.com/server", "server"},
		{"a'b `c`", "", "example.com/a-b-c", "a-b-c"},
		{"x", "github.com/you/notes.go/v2", "github.com/you/notes.go/v2", "notes-go"},
	} {
		p, err := New(filepath.Join(t.TempDir(), c[0]), c[1], Kind{})
		if err != nil || p.Module != c[2] || p.Name != c[3] {
			t.Errorf("%q: got %+v (%v)", c[:2], p, err)
		}
	}
}

func TestAFileThatAppearsMeanwhileIsKept(t *testing.T) {
	stage, p := t.TempDir(), Project{Dir: t.TempDir()}
	for _, name := range p.files() {
		if err := scratch.WriteFiles(stage, map[string]string{name: "ours"}); err != nil {
			t.Fatal(err)
		}
	}
	if err := scratch.WriteFiles(p.Dir, map[string]string{"main.go": "theirs"}); err != nil {
		t.Fatal(err)
	}
	if p.install(stage) == nil {
		t.Error("got no error")
	}
	left, _ := os.ReadDir(p.Dir)
	if kept, _ := os.ReadFile(filepath.Join(p.Dir, "main.go")); len(left) != 1 || string(kept) != "theirs" {
		t.Errorf("the folder has %v, and main.go %q", left, kept)
	}
}
