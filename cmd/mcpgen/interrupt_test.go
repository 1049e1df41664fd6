package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/internal/scratch"
)

// An interrupter ends a context when a command first writes to it, or reads.
type interrupter struct {
	cancel func()
	text   bytes.Buffer
	never  io.Reader
}

func (i *interrupter) Write(p []byte) (int, error) {
	i.cancel()
	return i.text.Write(p)
}

func (i *interrupter) Read(p []byte) (int, error) {
	i.cancel()
	return i.never.Read(p)
}

func TestAnInterruptedCommandWritesNothing(t *testing.T) {
	const readme = "<!-- mcpgen:docs -->\n<!-- /mcpgen:docs -->\n"
	dir := t.TempDir()
	// The tool's missing description is a warning, which comes after the analysis.
	files := map[string]string{"go.mod": "module demo\n\ngo 1.26\n", "tools.go": "package demo\n\n//mcp:tool\nfunc F() {}\n", "README.md": readme}
	if err := scratch.WriteFiles(dir, files); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	t.Setenv("GOWORK", "off")
	never, open := io.Pipe()
	defer open.Close()

	for _, line := range []string{"generate", "manifest -o m.json", "docs --update README.md", "diff - m.json"} {
		ctx, cancel := context.WithCancel(t.Context())
		user := &interrupter{cancel: cancel, never: never}
		status := dispatch(ctx, strings.Fields(line), streams{user, io.Discard, user})
		cancel()
		if status != 1 || !strings.Contains(user.text.String(), "nothing was written") {
			t.Errorf("%s: status %d, and %q", line, status, &user.text)
		}
		entries, _ := os.ReadDir(".")
		if text, _ := os.ReadFile("README.md"); len(entries) != len(files) || string(text) != readme {
			t.Fatalf("%s left %v, and the README %q", line, entries, text)
		}
	}
}

func TestOneKeyPressCountsOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		signals := make(chan os.Signal)
		presses := withoutRepeats(t.Context(), signals)
		for _, step := range []struct {
			after  time.Duration
			counts bool
		}{{0, true}, {0, false}, {repeatWindow / 2, false}, {repeatWindow / 2, true}} {
			time.Sleep(step.after) // on the fake clock
			signals <- os.Interrupt
			synctest.Wait()
			if counted := len(presses) == 1; counted != step.counts {
				t.Fatalf("%+v: counted is %t", step, counted)
			} else if counted {
				<-presses
			}
		}
	})
}
