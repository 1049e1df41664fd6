package gen_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// TestFrozen runs the releases that testdata/compat/README.md describes.
func TestFrozen(t *testing.T) {
	releases, _ := filepath.Glob("../testdata/compat/[0-9]*")
	if len(releases) == 0 {
		t.Fatal("found no releases")
	}
	for _, release := range releases {
		t.Run(filepath.Base(release), func(t *testing.T) {
			// With one folder for both builds, a program that is unchanged is linked once.
			dir, bin := newModule(t, frozenFiles(t, release)), t.TempDir()
			t.Run("as released", func(t *testing.T) { replayFrozen(t, release, dir, bin) })
			t.Run("generated again", func(t *testing.T) {
				generateFrozenClients(t, dir)
				result := generate(t, dir, "./...")
				if err := result.Write(); err != nil {
					t.Fatalf("%v:\n%s", err, report(result, dir))
				}
				replayFrozen(t, release, dir, bin)
			})
		})
	}
}

// frozenFiles reads a release, with the examples' imports of one another moved
// to the scratch module.
func frozenFiles(t *testing.T, release string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(release), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = strings.ReplaceAll(readText(t, filepath.Join(release, path)), "github.com/mcpgen/mcpgen/examples/", "example.com/demo/")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// generateFrozenClients writes each program's client again, from its frozen manifest.
func generateFrozenClients(t *testing.T, dir string) {
	clients, _ := filepath.Glob(filepath.Join(dir, "*", "client"))
	for _, client := range clients {
		result, err := frozenManifest(t, filepath.Join(client, "..", "manifest.json")).Client(client)
		if err == nil {
			err = result.Write()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// frozenManifest reads a manifest, and checks that nothing of it is lost.
func frozenManifest(t *testing.T, path string) *gen.Manifest {
	text := readText(t, path)
	m, err := gen.ParseManifest([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", path, err)
	}
	again, err := m.JSON()
	if diff := cmp.Diff(text, string(again)); diff != "" || err != nil {
		t.Errorf("%s was not read whole (%v):\n%s", path, err, diff)
	}
	return m
}

func replayFrozen(t *testing.T, release, dir, bin string) {
	goCommand(t, dir, "build", "-ldflags=-s -w", "-o", bin, "./...")
	sessions, _ := filepath.Glob(filepath.Join(release, "*", "session.txt"))
	if len(sessions) == 0 {
		t.Fatal("found no sessions")
	}
	for _, path := range sessions {
		name := filepath.Base(filepath.Dir(path))
		t.Run(name, func(t *testing.T) {
			program := filepath.Join(bin, name)
			if runtime.GOOS == "windows" {
				program += ".exe"
			}
			want := readText(t, path)
			for line := range strings.SplitSeq(want, "\n") {
				if setting, ok := strings.CutPrefix(line, "env "); ok {
					variable, value, _ := strings.Cut(setting, "=")
					t.Setenv(variable, value)
				}
			}
			// The answer to initialize is left out, as servers may gain capabilities.
			_, got, _ := strings.Cut(replay(t, program, want), "\n")
			if *update && !strings.Contains(want, "\n<") {
				compareGolden(t, path, got)
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s: a released program now behaves differently (-released +now):\n%s", path, diff)
			}
			compareFrozenManifests(t, filepath.Join(dir, name), program)
		})
	}
}

// compareFrozenManifests checks that a program's manifests, if it has any, still
// describe its source and the program as it runs.
func compareFrozenManifests(t *testing.T, source, program string) {
	paths, _ := filepath.Glob(filepath.Join(source, "*.json"))
	for _, path := range paths {
		var now *gen.Manifest
		if filepath.Base(path) == "running.json" {
			now = describeProgram(t, program)
		} else {
			now = describe(t, source)
		}
		old := frozenManifest(t, path)
		for _, c := range append(now.ChangesSince(old), old.ChangesSince(now)...) {
			t.Errorf("%s: %s: %s", filepath.Base(path), c.Subject, c.Message)
		}
	}
}

func describeProgram(t *testing.T, program string) *gen.Manifest {
	c, err := mcpclient.Start(t.Context(), mcpclient.Command{Path: program}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	m, warnings, err := gen.DescribeRunning(t.Context(), c)
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	return m
}
