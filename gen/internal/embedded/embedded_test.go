package embedded

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFilesAreThoseThatTheGoCommandEmbeds(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"go.mod", "s/a/x.md", "s/a/_y.md", "s/a/.z", "s/a/_d/x.md", "s/a/.git/x", "s/a/m/go.mod", "s/a/m/x.md", "s/_b/x.md", "t/x.md"} {
		write(name, "module example.com/m\n\ngo 1.26\n")
	}
	for _, patterns := range []string{"s", "all:s", "s/*", "s/*/x.md t"} {
		write("m.go", "package m\n\nimport \"embed\"\n\n//go:embed "+patterns+"\nvar f embed.FS\n")
		cmd := exec.CommandContext(t.Context(), "go", "list", "-f", `{{join .EmbedFiles " "}}`)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off")
		want, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, want)
		}
		var got []string
		err = fs.WalkDir(Open(dir, strings.Fields(patterns)), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				got = append(got, name)
			}
			return err
		})
		if slices.Sort(got); err != nil || !slices.Equal(got, strings.Fields(string(want))) {
			t.Errorf("%s: got %v (%v), want %s", patterns, got, err, want)
		}
	}
}
