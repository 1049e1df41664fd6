package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpauth"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

// environMain is a program with every built-in flag, whose tool tells its environment.
func environMain() {
	flag.CommandLine = flag.NewFlagSet("", flag.ExitOnError) // without the test binary's own
	s := mcp.NewServer(mcp.Options{Instructions: "Mind the gap."})
	mcp.Must(s.AddTool(mcp.Tool{Name: "environ"}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult(strings.Join(os.Environ(), "\n")), nil
	}))
	var opts mcphttp.Options
	mcphttp.Main(s, &opts, mcpauth.Setup(&opts))
}

func TestServeTakesEveryBuiltInFlag(t *testing.T) {
	help, err := exec.Command("environ", "--help").Output()
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	for _, m := range regexp.MustCompile(`(?m)^  --(\S+) ([A-Z]?)`).FindAllStringSubmatch(string(help), -1) {
		want = append(want, fmt.Sprint(m[1], " takes a value: ", m[2] != ""))
	}
	got = []string{"help takes a value: false", "version takes a value: false"}
	for _, f := range builtIns {
		got = append(got, fmt.Sprint(f.name, " takes a value: ", strings.Contains(f.usage, "`")))
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("serve has %q\nand a server %q", got, want)
	}
}

// startGateway runs serve over HTTP until the test ends, and returns its URL.
func startGateway(t *testing.T, env []string, args ...string) string {
	t.Helper()
	cmd := exec.Command("mcpgen", append([]string{"serve", "--http", ":0"}, args...)...)
	cmd.Env = append(cmd.Environ(), env...)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		}
		rest, _ := io.ReadAll(stderr)
		if err := cmd.Wait(); err != nil && runtime.GOOS != "windows" {
			t.Errorf("after an interrupt: %v\n%s", err, rest)
		}
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if _, url, ok := strings.Cut(lines.Text(), "listening on "); ok {
			return url
		}
		t.Log(lines.Text())
	}
	t.Fatal("serve ended before it listened")
	return ""
}

// startEchoingHeaders starts a server that is its own issuer, whose tool tells the
// credentials and parameters of its request.
func startEchoingHeaders(t *testing.T) string {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "headers"}, func(ctx context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult(mcp.Header(ctx, "Authorization") + mcp.Header(ctx, "Cookie") + string(req.Params())), nil
	}))
	h, err := mcphttp.New(s, nil)
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		self := "http://" + r.Host
		document, ok := map[string]map[string]any{
			"/resource": {"resource": self + "/mcp", "authorization_servers": []string{self}},
			"/token":    {"access_token": "stored-token", "token_type": "Bearer"},
			"/.well-known/oauth-authorization-server": {"issuer": self, "token_endpoint": self + "/token"},
		}[r.URL.Path]
		switch {
		case ok:
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(document) // the client reports a part of one
		case r.Header.Get("Authorization") == "":
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer resource_metadata="%s/resource"`, self))
			w.WriteHeader(http.StatusUnauthorized)
		default:
			h.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL + "/mcp"
}

func TestServeUsesStoredTokensAndNeverACallers(t *testing.T) {
	t.Setenv("MCPGEN_TOKEN_DIR", t.TempDir())
	upstream := startEchoingHeaders(t)
	if out, _ := exec.Command("mcpgen", "serve", "--url", upstream).CombinedOutput(); !strings.Contains(string(out), "sign in with: mcpgen login --url ") {
		t.Errorf("before signing in: %s", out)
	}

	const token = "the-callers-token-0123456789abcdef"
	config := writeServers(t, fmt.Sprintf(`"web":{"url":%q},"child":{"command":"environ"}`, upstream))
	gateway := startGateway(t, []string{"MCPGEN_AUTH_TOKEN=" + token}, "--config", config)
	says(t, 1, "401", "list", "--url", gateway)

	// A gateway that is running picks a new sign-in up.
	c, err := mcpclient.Dial(t.Context(), gateway, &mcpclient.Options{Header: http.Header{"Authorization": {"Bearer " + token}}})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	changes, err := c.Subscribe(t.Context(), mcpclient.Filter{Tools: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("MCPGEN_CLIENT_SECRET", "s3cret")
	says(t, 0, "Signed in", "login", "--url", upstream, "--client-id", "ci", "--client-credentials")
	if _, err := changes.Next(t.Context()); err != nil {
		t.Fatal(err)
	}

	says(t, 0, "Bearer stored-token", "call", "headers", "--", "mcpgen", "serve", "--url", upstream)
	for _, revision := range []string{"2025-11-25", "2026-07-28"} {
		caller := []string{"--url", gateway, "--protocol", revision, "-H", "Authorization: Bearer " + token, "-H", "Cookie: " + token}
		seen := says(t, 0, "Bearer stored-token", append([]string{"call", "web_headers"}, caller...)...)
		seen += says(t, 0, "MCPGEN_TOKEN_DIR=", append([]string{"call", "child_environ"}, caller...)...)
		if strings.Contains(seen, token) {
			t.Errorf("an upstream saw the token of a %s caller", revision)
		}
		says(t, 0, `start with child_:\n\nMind the gap.`, append([]string{"list", "--json"}, caller...)...)
	}
}

func TestServeOnLoopbackNeedsNoTokenAndLimitsTheRate(t *testing.T) {
	gateway := startGateway(t, nil, "--rate", "1/h", "--", "environ")
	for _, want := range []int{http.StatusOK, http.StatusTooManyRequests} {
		const body = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}`
		resp, err := http.Post(gateway, "application/json", strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		if resp.Body.Close(); resp.StatusCode != want {
			t.Errorf("status %d, want %d", resp.StatusCode, want)
		}
	}
}
