package hosts

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A server is an entry in a host's configuration.
type server struct {
	name    string
	command []string
	url     string // if it is reached over HTTP
}

func stdio(name string, args ...string) server {
	return server{name: name, command: append([]string{binary(name)}, args...)}
}

// A call is one that the scripted model makes.
type call struct{ server, tool, arguments string }

// A tool is what a model, or a client, is told of one.
type tool struct {
	description string
	schema      mcpjson.Raw
	forViews    bool // only an app's view is meant to call it
}

// A result is what the model is told of a call.
type result struct {
	text   string
	images []string // their media types
}

// A request is what a host sent its model.
type request struct {
	tools   map[string]tool // by the host's own name for each
	results []result        // of the calls so far
}

// A host is a program, and the API in which it talks to its model.
type host struct {
	name   string
	script string   // under node_modules
	args   []string // followed by the prompt
	// hidesViewTools says that it keeps the tools with visibility=app from its model.
	hidesViewTools bool
	// configure points the host at its model, and has it trust the project and
	// the servers. "mcpgen install" adds those.
	configure func(modelURL, project string, servers []server) settings
	toolName  func(server, tool string) string
	read      func(body mcpjson.Raw) request
	// reply returns the events that make the nth call, or end the turn if it is nil.
	reply func(n int, c *call) []string
}

// settings are what a host needs beside its servers.
type settings struct {
	path, content string // a file under the home folder
	args, env     []string
}

var hosts = []host{codex, gemini}

// run has the host's model make the calls in order, and returns the last
// request that the model was sent.
func (h host) run(t *testing.T, servers []server, calls ...call) request {
	t.Helper()
	if notIsolated != nil {
		t.Skipf("%s is not run, as it cannot be isolated: %v", h.name, notIsolated)
	}
	var mu sync.Mutex
	var last request
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		sent := h.read(body)
		var next *call
		if len(sent.tools) > 0 { // a host may also ask its model about other things
			mu.Lock()
			last = sent
			mu.Unlock()
			if len(sent.results) < len(calls) {
				next = &calls[len(sent.results)]
			}
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range h.reply(len(sent.results), next) {
			fmt.Fprintf(w, "data: %s\n\n", event)
		}
	}))
	defer model.Close()

	out, err := h.command(t, model.URL, servers).CombinedOutput()
	mu.Lock()
	defer mu.Unlock()
	if err != nil || len(last.tools) == 0 || len(last.results) != len(calls) {
		t.Fatalf("%s gave its model %d tools and %d of %d results (%v):\n%s", h.name, len(last.tools), len(last.results), len(calls), err, out)
	}
	return last
}

func (h host) command(t *testing.T, modelURL string, servers []server) *exec.Cmd {
	home, project := t.TempDir(), t.TempDir()
	setup := h.configure(modelURL, project, servers)
	node := judge.Node(t, slices.Concat([]string{installed(t, h.script)}, setup.args, h.args, []string{"Use the tools."})...)
	path := filepath.Join(home, filepath.FromSlash(setup.path))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(setup.content), 0o600); err != nil {
		t.Fatal(err)
	}
	// Commands go in the project's file and URLs in the user's, so that both are tried.
	for _, s := range servers {
		args := append([]string{"--"}, s.command...)
		if s.url != "" {
			args = []string{"--user", "--url", s.url}
		}
		install := exec.CommandContext(t.Context(), binary("mcpgen"), append([]string{"install", h.name, "--name", s.name}, args...)...)
		install.Dir, install.Env = project, []string{"HOME=" + home, "XDG_CONFIG_HOME=" + filepath.Join(home, ".config")}
		if out, err := install.CombinedOutput(); err != nil {
			t.Fatalf("installing %s: %v\n%s", s.name, err, out)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, node.Path, node.Args[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // which a launcher passes on
	cmd.Dir, cmd.WaitDelay = project, 10*time.Second
	cmd.Env = append(setup.env, "HOME="+home, "TMPDIR="+t.TempDir())
	return cmd
}

// installed returns the path of a file under node_modules.
func installed(t *testing.T, name string) string {
	t.Helper()
	path := judge.Path("interop/node_modules/" + name)
	if _, err := os.Stat(path); err != nil {
		judge.Missing(t, "run `npm ci` in interop: %v", err)
	}
	return path
}

// listed returns a server's tools as it lists them itself.
func listed(t *testing.T, s server) map[string]tool {
	t.Helper()
	client, err := mcpclient.Start(t.Context(), mcpclient.Command{Path: s.command[0], Args: s.command[1:], Dir: t.TempDir()}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	tools := map[string]tool{}
	for listed, err := range client.Tools(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		tools[listed.Name] = tool{listed.Description, listed.InputSchema, !appui.ForModel(listed.Meta)}
	}
	if len(tools) == 0 {
		t.Fatalf("%s lists no tools", s.name)
	}
	return tools
}

func text(r mcpjson.Raw) string {
	s, _ := r.Text()
	return s
}

// encode returns v as JSON, which for strings and lists of them is also TOML.
func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
