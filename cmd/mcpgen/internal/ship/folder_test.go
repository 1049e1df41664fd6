package ship

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/scratch"
)

// publish writes files that all hold the same text, as the command does.
func publish(dir, text string, paths ...string) error {
	folder, err := OpenFolder(dir)
	if err != nil {
		return err
	}
	var steps []Step
	var files []File
	for _, path := range paths {
		steps, files = append(steps, Step{Path: path}), append(files, File{Path: path, Data: []byte(text)})
	}
	if err := folder.Check(steps); err != nil {
		return err
	}
	_, err = folder.Write(files)
	return err
}

func requireFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && path != "." && e.Name() != recordName {
			data, _ := os.ReadFile(filepath.Join(dir, path)) // a folder has none
			got[path] = string(data)
		}
		return err
	})
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	if err := scratch.WriteFiles(dir, files); err != nil {
		t.Fatal(err)
	}
}

func TestOnlyUneditedOutputsAreReplacedOrRemoved(t *testing.T) {
	dir := t.TempDir()
	if err := publish(dir, "1", "same", "old/deep/file", "edited"); err != nil {
		t.Fatal(err)
	}
	write(t, dir, map[string]string{"edited": "mine", "own": "mine"})
	for _, path := range []string{"edited", "own", "old"} {
		if err := publish(dir, "2", "same", path); err == nil || !strings.Contains(err.Error(), filepath.Join(dir, path)) {
			t.Errorf("writing %s: got %v", path, err)
		}
	}
	requireFiles(t, dir, map[string]string{"same": "1", "old": "", "old/deep": "", "old/deep/file": "1", "edited": "mine", "own": "mine"})
	if err := publish(dir, "2", "same", "new"); err != nil {
		t.Fatal(err)
	}
	requireFiles(t, dir, map[string]string{"same": "2", "new": "2", "edited": "mine", "own": "mine"})
}

func TestARunThatFailedHalfwayCanBeRepeated(t *testing.T) {
	dir := t.TempDir()
	if err := publish(dir, "1", "a", "b"); err != nil {
		t.Fatal(err)
	}
	if publish(dir, "2", "a", "c", "c/under-a-file", "b") == nil {
		t.Fatal("it wrote under a file")
	}
	if err := publish(dir, "3", "a", "b"); err != nil {
		t.Fatal(err)
	}
	requireFiles(t, dir, map[string]string{"a": "3", "b": "3"})
}

func TestARecordIsNotTrustedBlindly(t *testing.T) {
	for text, want := range map[string]string{`{"version": 2, "files": []}`: "newer mcpgen", `{`: "is damaged"} {
		dir := t.TempDir()
		write(t, dir, map[string]string{recordName: text})
		if err := publish(dir, "1", "a"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	dir := t.TempDir()
	write(t, dir, map[string]string{"own": "mine", "out/" + recordName: `{"version": 1, "files": {"../own": ["` + checksum([]byte("mine")) + `"]}}`})
	if err := publish(filepath.Join(dir, "out"), "1", "a"); err != nil {
		t.Fatal(err)
	}
	requireFiles(t, dir, map[string]string{"own": "mine", "out": "", "out/a": "1"})
}

// testdata/format1 is frozen: every release must know those outputs for its own.
func TestRecordOfFormat1IsRead(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/format1")); err != nil {
		t.Fatal(err)
	}
	requireFiles(t, dir, map[string]string{"replaced": "1", "old": "", "old/removed": "1"})
	if err := publish(dir, "2", "replaced"); err != nil {
		t.Fatal(err)
	}
	requireFiles(t, dir, map[string]string{"replaced": "2"})
}
