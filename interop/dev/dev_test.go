package dev

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/scratch"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

var overStdio = flag.Bool("stdio", false, `give each client an "mcpgen dev" of its own on stdio, which doubles the builds`)

type edit struct {
	Source string `json:"source"`
	Tool   string `json:"tool"`
	Broken bool   `json:"broken"`
}

func source(version int, answer string) string {
	return fmt.Sprintf("//mcp:server name=live\npackage main\n\n// Say says.\n//\n//mcp:tool name=say%d\nfunc Say() string { return %s }\n", version, answer)
}

func TestTypeScriptClientsStayConnectedThroughTenEdits(t *testing.T) {
	node := judge.Node(t, judge.Path("interop/dev/edits.mjs"))
	dir, mcpgen := t.TempDir(), judge.Build(t, "cmd/mcpgen")
	t.Setenv("GOWORK", "off")
	check(t, scratch.Module(dir, "example.com/live"))
	check(t, scratch.WriteFiles(dir, map[string]string{"main.go": source(0, `""`)}))

	var edits []edit
	for n := 1; n <= 10; n++ {
		edits = append(edits, edit{Source: source(n, fmt.Sprintf(`"edit %d"`, n)), Tool: fmt.Sprint("say", n)})
	}
	edits[5] = edit{Source: source(6, "missing"), Tool: "say5", Broken: true}
	plan := map[string]any{"dir": dir, "command": mcpgen, "edits": edits}
	if !*overStdio {
		plan["url"] = serve(t, mcpgen, dir)
	}

	input, err := json.Marshal(plan)
	check(t, err)
	var stdout, stderr bytes.Buffer
	node.Stdin, node.Stdout, node.Stderr = bytes.NewReader(input), &stdout, &stderr
	check(t, node.Start())
	defer time.AfterFunc(5*time.Minute, func() { _ = node.Process.Kill() }).Stop() // it waits for each announcement
	if err := node.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	var reports [2]struct {
		Server   string
		Faults   []string
		Outcomes [10]struct {
			Tools   []string
			Text    string
			IsError bool
		}
	}
	check(t, json.Unmarshal(stdout.Bytes(), &reports))
	for i, era := range []string{"handshake", "modern"} {
		if r := reports[i]; r.Server != "live" || len(r.Faults) > 0 {
			t.Errorf("%s: the server is %q, and the faults are %q", era, r.Server, r.Faults)
		}
		for n, got := range reports[i].Outcomes {
			e, want := edits[n], fmt.Sprint("edit ", n+1)
			if e.Broken {
				want = "the server does not build:\nmain.go:7:28: undefined: missing"
			}
			if !strings.HasPrefix(got.Text, want) || got.IsError != e.Broken || !slices.Equal(got.Tools, []string{e.Tool}) {
				t.Errorf("%s, edit %d: got %+v, want %q from %s", era, n+1, got, want, e.Tool)
			}
		}
	}
}

// serve starts "mcpgen dev --http" and returns its URL. A signal must end it cleanly.
func serve(t *testing.T, mcpgen, dir string) string {
	log, temp := &addressLog{url: make(chan string, 1)}, t.TempDir()
	cmd := exec.Command(mcpgen, "dev", "--http", ":0")
	cmd.Dir, cmd.Stderr, cmd.Env = dir, log, append(os.Environ(), "GOTMPDIR="+temp)
	check(t, cmd.Start())
	t.Cleanup(func() {
		check(t, cmd.Process.Signal(os.Interrupt))
		err := cmd.Wait()
		if left, _ := os.ReadDir(temp); err != nil || len(left) > 0 || t.Failed() {
			t.Errorf("it ended with %v, and left %v:\n%s", err, left, &log.text)
		}
	})
	select {
	case url := <-log.url:
		return url
	case <-time.After(time.Minute):
		t.Fatal("it did not say where it listens")
		return ""
	}
}

var listening = regexp.MustCompile(`listening on (http://127\.0\.0\.1:\d+/mcp)`)

type addressLog struct {
	text bytes.Buffer
	url  chan string
}

func (l *addressLog) Write(p []byte) (int, error) {
	if m := listening.FindSubmatch(p); m != nil {
		l.url <- string(m[1])
	}
	return l.text.Write(p)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
