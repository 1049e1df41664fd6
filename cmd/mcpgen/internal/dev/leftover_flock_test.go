//go:build linux || darwin

package dev

import (
	"os"
	"testing"

	"github.com/mcpgen/mcpgen/internal/scratch"
)

func TestTheNextRunRemovesOnlyAKilledRunsFolder(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GOWORK", "off")
	t.Setenv("GOTMPDIR", t.TempDir())
	check(t, scratch.WriteFiles(dir, map[string]string{"go.mod": "module example.com/demo\n\ngo 1.26\n", "main.go": "package main\n"}))
	run := func() *builder {
		b, err := newBuilder(t.Context(), Config{Dir: dir, Package: "."})
		check(t, err)
		t.Cleanup(b.close)
		return b
	}
	live, killed := run(), run()
	killed.release() // as the system does
	run()
	if _, err := os.Stat(killed.temp); err == nil {
		t.Error("the killed run's folder is still there")
	}
	_, err := os.Stat(live.temp)
	check(t, err)
}
