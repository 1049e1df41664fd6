package install

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// ownModule keeps the go command to the module that it is run in.
var ownModule = shell{"GOWORK=off"}

func TestHTTPProjectWorksAsPrinted(t *testing.T) {
	sh, parent := ownModule, t.TempDir()
	next := sh.run(t, judge.Path("."), "go", "tool", "mcpgen", "init", filepath.Join(parent, "1st shop"), "--http", "--app", "--replace", ".")
	dir := filepath.Join(parent, "1st shop")
	const printed = "  go test ./...\n  go build\n  go tool mcpgen call greet name=Ada -- ./1st-shop\n" +
		"  go tool mcpgen call roll_dice count=3 -- ./1st-shop\n  ./1st-shop --http :8080 --no-auth"
	if !strings.HasSuffix(next, printed) {
		t.Fatalf("init printed:\n%s", next)
	}
	sh.run(t, dir, "go", "mod", "tidy", "-diff")
	sh.run(t, dir, "go", "tool", "mcpgen", "check", "--fail-on-warning")
	sh.run(t, dir, "go", "tool", "mcpgen", "docs", "--update", "README.md", "--check")
	if got := sh.run(t, dir, "go", "test", "./..."); !strings.HasPrefix(got, "ok") {
		t.Errorf("go test: %s", got)
	}
	sh.run(t, dir, "go", "build")
	greet := []string{"tool", "mcpgen", "call", "greet", "name=Ada"}
	if got := sh.run(t, dir, "go", append(greet, "--", "./1st-shop")...); got != "Hello, Ada!" {
		t.Errorf("on stdio, greet gave %q", got)
	}

	t.Setenv("MCP_1ST_SHOP_GREETING", "Welcome")
	server := judge.Serve(t, filepath.Join(dir, "1st-shop"), "--no-auth", "--metrics")
	if got := sh.run(t, dir, "go", append(greet, "--url", server.URL)...); got != "Welcome, Ada!" {
		t.Errorf("over HTTP, greet gave %q", got)
	}
	for _, route := range []string{"/readyz", "/metrics"} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+server.Addr+route, nil)
		if err != nil {
			t.Fatal(err)
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		if resp.Body.Close(); resp.StatusCode != http.StatusOK {
			t.Errorf("%s has status %d", route, resp.StatusCode)
		}
	}
}

func TestTheAdvisedCommandsAddWhatAServerLinks(t *testing.T) {
	sh, dir := ownModule, t.TempDir()
	sh.run(t, dir, "go", "mod", "init", "example.com/existing")
	sh.run(t, dir, "go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+judge.Path("."), "-tool="+command)
	sh.run(t, dir, "go", "mod", "tidy")
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte("//mcp:server http auth redis otel\npackage main\n"), 0o666); err != nil {
		t.Fatal(err)
	}

	generate := exec.CommandContext(t.Context(), "go", "tool", "mcpgen")
	generate.Dir, generate.Env = dir, append(os.Environ(), sh...)
	advice, err := generate.CombinedOutput()
	// The command links auth for serve, so the tool line has brought its modules.
	forRedis, forOtel, _ := strings.Cut(string(advice), "warning: otel needs")
	if err != nil || strings.Count(string(advice), "warning:") != 2 || !strings.Contains(forRedis, "warning: redis needs") || forOtel == "" {
		t.Fatalf("want warnings for redis and otel alone, got %v:\n%s", err, advice)
	}
	for line := range strings.Lines(forOtel) {
		if strings.HasPrefix(line, "\tgo ") {
			sh.run(t, dir, "sh", "-c", line)
		}
	}
	sh.run(t, dir, "go", "tool", "mcpgen", "check", "--fail-on-warning")
	if help := sh.run(t, dir, "go", "run", ".", "--help"); !strings.Contains(help, "--metrics") {
		t.Errorf("--help:\n%s", help)
	}
}
