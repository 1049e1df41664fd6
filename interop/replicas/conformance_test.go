package replicas

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

func TestReplicasPassTheConformanceSuite(t *testing.T) {
	judge.Node(t) // skips the whole test, rather than each part, without Node
	c := startCluster(t)
	judge.RequireConformance(t, c.url)
	c.requireBothServed(t)
}

func TestProxyPassesLargeMessages(t *testing.T) {
	c := startCluster(t)
	name := strings.Repeat("n", 15<<20)
	modern("tools/call", tool("greet", object{"name": name})).send(t, c.url).is(t, http.StatusOK).next(t, "Hello, nnn")
}

func TestWrongSetUpStopsTheServer(t *testing.T) {
	binary := build(t, "examples/conformance")
	for _, test := range []struct{ key, url, want string }{
		{"", "unix://:s3cret@" + t.TempDir() + "/redis.sock", "set MCP_STATE_KEY"},
		{"s3cret", "unix://" + t.TempDir() + "/redis.sock", "64 hex digits"},
		{os.Getenv("MCP_STATE_KEY"), "redis:s3cret@host", "Redis URL"},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		cmd := exec.CommandContext(ctx, binary, "--http", "127.0.0.1:0", "--redis", test.url)
		cmd.Env = append(os.Environ(), "MCP_STATE_KEY="+test.key)
		out, err := cmd.CombinedOutput()
		cancel()
		if text := string(out); cmd.ProcessState.ExitCode() != 1 || !strings.Contains(text, test.want) || strings.Contains(text, "s3cret") {
			t.Errorf("got %v: %s\nwant status 1, %q and no secret", err, out, test.want)
		}
	}
}
