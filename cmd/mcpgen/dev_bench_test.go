package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// BenchmarkDev times "mcpgen dev" from a save to the new answer and, in turn with it,
// "go build" alone after the same edit to another copy of the tracker. It reports medians.
func BenchmarkDev(b *testing.B) {
	for _, edit := range []struct {
		name, file, old string
		answer          func(*testing.B, *mcpclient.Client) string
	}{
		{"body", "main.go", "Put these open issues", triage},
		{"description", "issues/store.go", "// GetIssue returns", descriptions},
	} {
		b.Run(edit.name, func(b *testing.B) {
			live, plain := copyTracker(b), copyTracker(b)
			source := live.read(edit.file)
			client := live.connect(nil)
			var reloads, builds, extras []float64
			for b.Loop() {
				// Neither edit may be in the build cache.
				mark := func() string { return fmt.Sprintf("%s (%d)", edit.old, time.Now().UnixNano()) }

				plain.write(edit.file, strings.Replace(source, edit.old, mark(), 1))
				result, err := gen.Generate(b.Context(), gen.Config{Dir: plain.dir})
				plain.check(err)
				plain.check(result.Write())
				build := exec.CommandContext(b.Context(), "go", "build", "-buildvcs=false")
				build.Dir = plain.dir
				began := time.Now()
				plain.check(build.Run())
				built := time.Since(began).Seconds()

				want := mark()
				began = time.Now()
				live.write(edit.file, strings.Replace(source, edit.old, want, 1))
				for !strings.Contains(edit.answer(b, client), strings.TrimPrefix(want, "// ")) {
					if time.Since(began) > time.Minute {
						b.Fatal("the edit is not served")
					}
				}
				reloaded := time.Since(began).Seconds()
				reloads, builds, extras = append(reloads, reloaded), append(builds, built), append(extras, reloaded-built)
			}
			b.ReportMetric(0, "ns/op")
			for unit, samples := range map[string][]float64{"dev-s": reloads, "go-build-s": builds, "extra-s": extras} {
				b.ReportMetric(slices.Sorted(slices.Values(samples))[len(samples)/2], unit)
			}
		})
	}
}

func triage(b *testing.B, client *mcpclient.Client) string {
	result, err := client.Do(b.Context(), "prompts/get", map[string]string{"name": "triage"}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return string(result)
}

func descriptions(b *testing.B, client *mcpclient.Client) string {
	result, err := client.Do(b.Context(), "tools/list", nil, nil)
	if err != nil {
		b.Fatal(err)
	}
	return string(result)
}

func copyTracker(b *testing.B) *project {
	files, tracker := map[string]string{}, os.DirFS(filepath.Join("..", "..", "examples", "tracker"))
	err := fs.WalkDir(tracker, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(tracker, name)
		files[name] = strings.ReplaceAll(string(text), "github.com/mcpgen/mcpgen/examples/tracker", "example.com/demo")
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return newProject(b, files)
}
