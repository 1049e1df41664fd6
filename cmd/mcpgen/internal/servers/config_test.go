package servers

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

var ignoreInputs = cmpopts.IgnoreUnexported(Spec{})

// inHome makes a new folder the home and the current folder, and writes pairs of
// a path and a content in it.
func inHome(t *testing.T, files ...string) string {
	home := t.TempDir()
	t.Chdir(home)
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("CLAUDE_PROJECT_DIR", "")
	for i := 0; i < len(files); i += 2 {
		if err := os.MkdirAll(filepath.Dir(files[i]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(files[i], []byte(strings.ReplaceAll(files[i+1], "HOME", filepath.ToSlash(home))), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestEachHostsFileIsReadAsThatHostReadsIt(t *testing.T) {
	t.Setenv("TOKEN", "s3")
	type command = mcpclient.Command
	for _, test := range []struct {
		path, text string
		want       Spec // with HOME for the home folder
	}{
		{"p/.vscode/mcp.json", `{"servers": { // mine
			"s": {"command": "${workspaceFolder}${/}s", "args": ["${workspaceFolderBasename}", "${userHome}",], /* last */},
		}} // end`, Spec{Command: command{Path: "HOME/p/s", Args: []string{"p", "HOME"}, Dir: "HOME/p"}}},
		{"p/.cursor/mcp.json", `{"mcpServers": {"s": {"command": "s", "cwd": "d", "envFile": ".env", "env": {"B": "${env:TOKEN}"}}}}`,
			Spec{Command: command{Path: "s", Env: []string{"A=x y", "B=s3"}, Dir: "HOME/p/d"}}},
		{".cursor/mcp.json", `{"mcpServers": {"s": {"command": "${workspaceFolder}/s", "args": ["$TOKEN"]}}}`,
			Spec{Command: command{Path: "HOME/s", Args: []string{"$TOKEN"}}}},
		{"p/.mcp.json", `{"mcpServers": {"s": {"command": "${CLAUDE_PROJECT_DIR:-.}/s", "env": {"A": "${UNSET_VAR:-}"}}}}`,
			Spec{Command: command{Path: "HOME/p/s", Env: []string{"A="}, Dir: "HOME/p"}}},
		{".claude.json", `{"mcpServers": {"s": {"command": "user"}}, "projects": {"HOME": {"mcpServers": {"s": {"command": "local"}}}, "/x": {"mcpServers": {"t": {}}}}}`,
			Spec{Command: command{Path: "local"}}},
		{"claude_desktop_config.json", `{"mcpServers": {"s": {"command": "own.exe", "env": {"PATH": "HOME/bin"}}}}`,
			Spec{Command: command{Path: "HOME/bin/own.exe", Env: []string{"PATH=HOME/bin"}}}},
		{".gemini/settings.json", `{"mcp": {"allowed": ["s"]}, "mcpServers": {"s": {"httpUrl": "http://h/$UNSET_VAR", "headers": {"K": "$TOKEN"}}}}`,
			Spec{URL: "http://h/$UNSET_VAR", Header: http.Header{"K": {"s3"}}}},
		{".codex/config.toml", "[mcp_servers.s]\nurl = 'http://h/${A}'\nbearer_token_env_var = 'TOKEN'\nhttp_headers.A = 'b'\nenv_http_headers = {K = 'TOKEN', U = 'UNSET_VAR'}\n" +
			"[mcp_servers.off]\ncommand = 'x'\nenabled = false\n",
			Spec{URL: "http://h/${A}", Header: http.Header{"Authorization": {"Bearer s3"}, "A": {"b"}, "K": {"s3"}}}},
		{"settings.json", `{"context_servers": {"extension": {"settings": {}}, "s": {"command": {"path": "s", "args": ["a"], "env": {"A": "1"}}, "settings": {}}}}`,
			Spec{Command: command{Path: "s", Args: []string{"a"}, Env: []string{"A=1"}}}},
		{"mcp_config.json", `{"mcpServers": {"s": {"serverUrl": "http://h", "transport": "sse", "headers": {"K": "${file:~/key}"}}}}`,
			Spec{URL: "http://h", SSE: true, Header: http.Header{"K": {"k"}}}},
	} {
		home := inHome(t, test.path, test.text, "p/.env", "\ufeff# mine\r\nexport A=\"x y\"\r\nB=old\r\n", "key", "k\n", "bin/own.exe", "")
		test.want.Name, test.want.Configured = "s", true
		relative := cmp.Transformer("", func(s string) string {
			return strings.ReplaceAll(filepath.ToSlash(s), filepath.ToSlash(home), "HOME")
		})
		clean, _ := os.ReadFile(test.path)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
		for _, saved := range [][]byte{clean, wide, []byte("\ufeff" + strings.ReplaceAll(string(clean), "\n", "\r\n"))} {
			if err := os.WriteFile(test.path, saved, 0o600); err != nil {
				t.Fatal(err)
			}
			got, err := load(test.path, nil)
			if diff := cmp.Diff([]Spec{test.want}, got, ignoreInputs, cmpopts.EquateEmpty(), relative); err != nil || diff != "" {
				t.Errorf("%s: %v\n%s", test.path, err, diff)
			}
		}
	}
}

func TestAnInputIsNeverSentAsItIs(t *testing.T) {
	inHome(t, "c.json", `{"inputs": [{"id": "port", "default": "80"}], "servers": {
		"a": {"url": "http://h:${input:port}"},
		"b": {"url": "http://h", "headers": {"Authorization": "Bearer ${input:token}"}}}}`)
	specs, err := load("c.json", nil)
	if err != nil {
		t.Fatal(err)
	}
	piped := terminal.New(strings.NewReader("not for us\n"), io.Discard)
	if got, err := specs[0].Fill(t.Context(), piped); err != nil || got.URL != "http://h:80" {
		t.Errorf("got %q, %v; want the default", got.URL, err)
	}
	if _, err := specs[1].Fill(t.Context(), piped); err == nil || !strings.Contains(err.Error(), "${input:token}") {
		t.Errorf("got %v, want an error that names the input", err)
	}
}

func TestAnEnvFileMayEndItsLinesInAnyWay(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		inHome(t, ".env", "# mine"+end+"A=1"+end+"B=2")
		if env, err := readEnvFile(".env"); err != nil || env["A"] != "1" || env["B"] != "2" {
			t.Errorf("with %q: got %v, %v", end, env, err)
		}
	}
}

func TestABadEnvFileIsNotQuoted(t *testing.T) {
	inHome(t, "c.json", `{"servers": {"a": {"command": "a", "envFile": ".env"}}}`, ".env", "what?\nKEY=hunter2\n")
	if _, err := load("c.json", nil); err == nil || !strings.Contains(err.Error(), ".env has a line") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
