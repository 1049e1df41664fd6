package gen_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/internal/scratch"
)

// wiredCase copies the golden case "wired" to a new module, and returns its folder.
func wiredCase(t *testing.T) string {
	dir := filepath.Join(newModule(t, nil), "wired")
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(goldenDir, "wired"))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func toolCall(name string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + name + `","_meta":` +
		`{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}` + "\n"
}

func TestAGeneratedMainRunsAsDeclared(t *testing.T) {
	t.Parallel()
	dir := wiredCase(t)
	// Only the server is named: include= must find the rest.
	if err := generate(t, dir).Write(); err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(dir, "wired.exe")
	goCommand(t, dir, "build", "-ldflags=-s -w", "-o", program)
	const secret = "db://ada:hunter22@db"
	if err := scratch.WriteFiles(dir, map[string]string{"url.txt": secret + "\r\n"}); err != nil {
		t.Fatal(err)
	}

	const whole = "open store\nopen cache\nset up store\nset up main\n"
	for name, c := range map[string]struct {
		args, env, input string
		status           int
		stdout           []string
		stderr           string
	}{
		"a flag wins over a variable, and that over a default": {
			args:  `--page-size 7 --verbose --regions a,b --regions c --limits {"x":1}`,
			env:   "WIRED_SHOP_PAGE_SIZE=8 WIRED_SHOP_MAX_WAIT=1m WIRED_SHOP_RETRIES=0",
			input: toolCall("show"), stderr: whole + "close cache\nclose store\n",
			stdout: []string{`{"PageSize":7,"Mode":"safe","max_wait":"1m0s","Regions":["a","b","c"],"Limits":{"x":1},"Retries":0,"Verbose":true}`},
		},
		"a built-in flag has a variable": {
			env: "WIRED_SHOP_TOOLS=next", input: toolCall("show"), stdout: []string{`"error"`}, stderr: whole + "close cache\nclose store\n",
		},
		"a tool has its rate": {
			input: strings.Repeat(toolCall("show"), 3), stdout: []string{"show is limited to 2/h"}, stderr: whole + "close cache\nclose store\n",
		},
		"all faults come together, and nothing is opened": {
			args: "--page-size 501 --mode quick --regions a,a", env: "WIRED_SHOP_DB_POOL=0 WIRED_SHOP_DB_URL=x" + secret, status: 2,
			stderr: `wired-shop: --page-size (WIRED_SHOP_PAGE_SIZE): must be at most 500, got 501
wired-shop: --mode (WIRED_SHOP_MODE): must be one of "fast", "safe", got "quick"
wired-shop: --regions (WIRED_SHOP_REGIONS): must not repeat an item, but [1] repeats [0]
wired-shop: WIRED_SHOP_DB_URL: must match the pattern ^db:
wired-shop: --db-pool (WIRED_SHOP_DB_POOL): must be at least 1, got 0
`,
		},
		"help opens nothing": {
			args: "--help", env: "WIRED_SHOP_DB_URL=" + secret,
			stdout: []string{"How many items are on a page. (default 50)", "--max-wait DURATION", `One of "fast", "safe".`, "--db-pool INTEGER", "WIRED_SHOP_DB_URL"},
		},
		"a failed provider closes what came before it": {
			args: "--fail-at cache", env: "WIRED_SHOP_DB_URL=" + secret, status: 1,
			stderr: "open store\nopen cache\nwired-shop: newCache: no cache for [secret]\nclose store\n",
		},
		"a failed setup closes everything": {
			args: "--fail-at setup", status: 1, stderr: whole + "wired-shop: finish: told to fail\nclose cache\nclose store\n",
		},
		"a secret from a file does not reach a client": {
			env: "WIRED_SHOP_DB_URL_FILE=url.txt", input: toolCall("leak"), stdout: []string{"cannot reach [secret]"}, stderr: whole + "close cache\nclose store\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			cmd := exec.CommandContext(t.Context(), program, strings.Fields(c.args)...)
			cmd.Dir, cmd.Env = dir, append(os.Environ(), strings.Fields(c.env)...)
			cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.input), &stdout, &stderr
			if err := cmd.Run(); cmd.ProcessState.ExitCode() != c.status {
				t.Errorf("got %v, want status %d", err, c.status)
			}
			if diff := cmp.Diff(c.stderr, stderr.String()); diff != "" {
				t.Errorf("standard error (-want +got):\n%s", diff)
			}
			for _, want := range c.stdout {
				if !strings.Contains(stdout.String(), want) {
					t.Errorf("no %s in:\n%s", want, &stdout)
				}
			}
			if out := stdout.String(); strings.Contains(out, "hunter22") || strings.Contains(out, "built-in-default") {
				t.Errorf("a secret is in:\n%s", out)
			}
		})
	}
	t.Run("checks gate readiness, and a signal cleans up", func(t *testing.T) { serveUntilSignal(t, program) })
}

func serveUntilSignal(t *testing.T, program string) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	cmd := exec.CommandContext(t.Context(), program, "--http", ":0")
	pipe, err := cmd.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stderr, url := bufio.NewReader(pipe), ""
	for url == "" {
		line, err := stderr.ReadString('\n')
		if err != nil {
			t.Fatalf("the server did not listen: %v", err)
		}
		_, url, _ = strings.Cut(strings.TrimSpace(line), "listening on ")
	}
	fetch := func(method, route, body string) string {
		req, err := http.NewRequestWithContext(t.Context(), method, strings.TrimSuffix(url, "/mcp")+route, strings.NewReader(body))
		if err != nil {
			t.Fatal(err)
		}
		req.Header = http.Header{
			"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
			"Mcp-Protocol-Version": {"2026-07-28"}, "Mcp-Method": {"tools/call"}, "Mcp-Name": {"next"},
		}
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		text, _ := io.ReadAll(resp.Body)
		return fmt.Sprintf("%d %s", resp.StatusCode, text)
	}
	if got := fetch("GET", "/readyz", ""); !strings.HasPrefix(got, "503") || !strings.Contains(got, "store_ping") {
		t.Errorf("with a cold store, /readyz gave %s", got)
	}
	fetch("POST", "/mcp", toolCall("next"))
	if got := fetch("GET", "/readyz", ""); !strings.HasPrefix(got, "200") {
		t.Errorf("with a warm store, /readyz gave %s", got)
	}
	if got := fetch("GET", "/hello", ""); !strings.HasPrefix(got, "418") {
		t.Errorf("the setup's route gave %s", got)
	}

	if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(stderr)
	if err := cmd.Wait(); err != nil || !strings.HasSuffix(string(rest), "close cache\nclose store\n") {
		t.Errorf("the server ended with %v:\n%s", err, rest)
	}
}

func TestConfigurationIsInTheManifestTheDocsAndTheDiff(t *testing.T) {
	t.Parallel()
	dir := wiredCase(t)
	text, err := describe(t, dir).JSON()
	if err != nil {
		t.Fatal(err)
	}
	before, err := gen.ParseManifest(text)
	if err != nil {
		t.Fatal(err)
	}
	page, err := before.Markdown()
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"| `--page-size` | `WIRED_SHOP_PAGE_SIZE` | integer |  | at most 500; default `50` | How many items are on a page. |",
		"| none: a secret | `WIRED_SHOP_DB_URL` or `WIRED_SHOP_DB_URL_FILE` | string |",
		"Limited to `2/h` for each caller.", "### `upper`",
	} {
		if !strings.Contains(string(page), want) {
			t.Errorf("no %s in:\n%s", want, page)
		}
	}
	if strings.Contains(string(text), "built-in-default") {
		t.Errorf("a secret's default is in:\n%s", text)
	}

	edited := strings.NewReplacer(
		"version=1", "version=1 env=SHOP", "maximum=500", "maximum=100", "default=5s", "default=9s", "rate=2/h", "rate=3/h",
		"Retries  *int", "Owner string\nNote *string", "FailAt string `", "FailAt string `mcp:\"secret\" ",
	).Replace(readText(t, filepath.Join(dir, "main.go")))
	if err := scratch.WriteFiles(dir, map[string]string{"main.go": edited}); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range describe(t, dir).ChangesSince(before) {
		if !strings.HasPrefix(c.Message, "result") {
			got = append(got, fmt.Sprint(c.Breaking, " ", c.Subject, ": ", c.Message))
		}
	}
	want := []string{
		"true configuration: prefix of variables changed from WIRED_SHOP to SHOP",
		"true configuration: setting fail-at: now a secret, so it has no flag",
		"true configuration: setting page-size: maximum changed from 500 to 100",
		`false configuration: setting max-wait: default changed from "5s" to "9s"`,
		"true configuration: setting retries: removed",
		"true configuration: setting owner: added, and required",
		"false configuration: setting note: added",
		"false tool show: rate limit changed from 2/h to 3/h",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("changes (-want +got):\n%s", diff)
	}
}

func TestWiringThatWouldSurpriseIsReported(t *testing.T) {
	t.Parallel()
	doubling := "package main\n\n//mcp:config\ntype T0 struct{ A, B T1 }\n\ntype T12 struct{ N int }\n"
	for i := 1; i < 12; i++ {
		doubling += fmt.Sprintf("\ntype T%d struct{ A, B T%d }\n", i, i+1)
	}
	dir := newModule(t, map[string]string{
		"unused/main.go":   "package main\n\n//mcp:provide\nfunc start() int { return 1 }\n",
		"traced/main.go":   "//mcp:server otel\npackage main\n",
		"doubling/main.go": doubling,
	})
	for name, want := range map[string]string{
		"unused":   "warning: nothing needs int, so start is not used",
		"traced":   "go mod edit -require=github.com/mcpgen/mcpgen/runtime/mcpotel@v0.0.0 ",
		"doubling": "T0 is over the limit of 2000 fields",
	} {
		if got := report(generate(t, dir, "./"+name), dir); !strings.Contains(got, want) {
			t.Errorf("%s: no %q in:\n%s", name, want, got)
		}
	}
}
