//go:build unix

package doctest

import (
	"archive/zip"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// A reader follows the tutorial, with a home folder of their own.
type reader struct {
	*testing.T
	dir  string   // the shell's
	env  []string // added to this process's
	host *mcpclient.Client
}

var goFileName = regexp.MustCompile("`(\\w+\\.go)`")

// TestTheTutorialWorksAsTyped runs each command, and saves each Go block under the name
// that the text last gave. Once there is a .mcp.json it plays the host.
func TestTheTutorialWorksAsTyped(t *testing.T) {
	home := t.TempDir()
	r := &reader{T: t, dir: root, env: []string{
		"HOME=" + home, "XDG_CONFIG_HOME=" + home, "GOPROXY=off", "GOTOOLCHAIN=local", "GOWORK=off", "GOFLAGS=-buildvcs=false",
	}}
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOPATH"} {
		value, err := exec.Command("go", "env", name).Output()
		r.check(err)
		r.env = append(r.env, name+"="+strings.TrimSpace(string(value)))
	}
	// Telemetry's uploader would outlive the test, and write in the home folder.
	r.run("go telemetry off", false)

	tutorial, reloaded := readPages(t)["docs/tutorial.md"], false
	for _, b := range tutorial.blocks {
		switch b.info {
		case "sh":
			for command := range strings.Lines(b.text) {
				r.run(command, false)
			}
		case "console":
			for _, step := range strings.Split("\n"+b.text, "\n$ ")[1:] {
				command, want, _ := strings.Cut(strings.TrimSpace(step), "\n")
				if got := r.run(command, want != ""); want != "" && got != want {
					t.Errorf("%s printed:\n%s\nwant:\n%s", command, got, want)
				}
			}
		case "go", "go continued":
			names := goFileName.FindAllStringSubmatch(strings.Join(tutorial.prose[:b.line], "\n"), -1)
			save := func() { r.check(os.WriteFile(filepath.Join(r.dir, names[len(names)-1][1]), []byte(b.text), 0o666)) }
			if r.host == nil {
				save()
			} else {
				r.checkReload(save)
				reloaded = true
			}
		default:
			t.Fatalf("line %d: what is a reader to do with a block of %q?", b.line, b.info)
		}
		r.startHost()
	}
	if !reloaded {
		t.Error("nothing was saved while a host was connected")
	}
	r.checkBundle(filepath.Join(r.dir, "dist", "notes-1.0.0.mcpb"))
}

func (r *reader) check(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

// run types a line in the shell, and returns all that it printed.
func (r *reader) run(line string, mayFail bool) string {
	record := filepath.Join(r.TempDir(), "pwd")
	cmd := exec.CommandContext(r.Context(), "sh", "-c", strings.TrimSpace(line)+"\nstatus=$?; pwd >\"$0\"; exit $status", record)
	cmd.Dir = r.dir
	cmd.Env = append(cmd.Environ(), r.env...)
	out, err := cmd.CombinedOutput()
	if err != nil && !mayFail {
		r.Fatalf("%s: %v\n%s", line, err, out)
	}
	dir, err := os.ReadFile(record)
	r.check(err)
	r.dir = strings.TrimSpace(string(dir))
	return strings.TrimSpace(string(out))
}

// startHost runs the command in .mcp.json, from another folder, once there is one.
func (r *reader) startHost() {
	text, err := os.ReadFile(filepath.Join(r.dir, ".mcp.json"))
	if err != nil || r.host != nil || filepath.Base(r.dir) != "notes" {
		return
	}
	var file struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	r.check(json.Unmarshal(text, &file))
	entry := file.MCPServers["notes"]
	r.host = r.connect(mcpclient.Command{Path: entry.Command, Args: entry.Args, Env: r.env, Dir: r.TempDir()})
	r.wantAnswer(r.host, "add_note", map[string]string{"text": "Buy milk"}, `{"id":1,"text":"Buy milk","kind":"idea"}`)
}

func (r *reader) connect(command mcpclient.Command) *mcpclient.Client {
	client, err := mcpclient.Start(r.Context(), command, &mcpclient.Options{Protocol: "2025-11-25", ConnectTimeout: 5 * time.Minute})
	r.check(err)
	r.Cleanup(func() { _ = client.Close() })
	return client
}

func (r *reader) wantAnswer(client *mcpclient.Client, tool string, arguments any, want string) {
	result, err := client.CallTool(r.Context(), tool, arguments, nil)
	if r.check(err); result.Text() != want {
		r.Errorf("%s says %s, want %s", tool, result.Text(), want)
	}
}

func (r *reader) checkReload(save func()) {
	ctx, cancel := context.WithTimeout(r.Context(), 5*time.Minute)
	defer cancel()
	changes, err := r.host.Subscribe(ctx, mcpclient.Filter{Tools: true})
	r.check(err)
	defer changes.Close()
	save()
	_, err = changes.Next(ctx)
	r.check(err)
	r.wantAnswer(r.host, "count_notes", nil, "0")
}

func (r *reader) checkBundle(path string) {
	bundle, err := zip.OpenReader(path)
	r.check(err)
	defer bundle.Close()
	dir := r.TempDir()
	r.check(os.CopyFS(dir, bundle))
	text, err := fs.ReadFile(bundle, "manifest.json")
	r.check(err)
	var manifest struct {
		Server struct {
			Config struct{ Command string } `json:"mcp_config"`
		}
	}
	r.check(json.Unmarshal(text, &manifest))
	program := strings.ReplaceAll(manifest.Server.Config.Command, "${__dirname}", dir)
	r.wantAnswer(r.connect(mcpclient.Command{Path: program}), "count_notes", nil, "0")
}
