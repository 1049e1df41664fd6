package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/internal/pausable"
)

// says runs a command with no input, and checks how it ends.
func says(t *testing.T, status int, want string, args ...string) string {
	t.Helper()
	var out strings.Builder
	if got := dispatch(t.Context(), args, streams{strings.NewReader(""), &out, &out}); got != status || !strings.Contains(out.String(), want) {
		t.Errorf("%q: exit status %d and %q; want %d and %q", args, got, &out, status, want)
	}
	return out.String()
}

func writeServers(t *testing.T, servers string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mcp.json")
	if err := os.WriteFile(path, []byte(`{"mcpServers":{`+servers+`}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// startRefusing starts a server that is its own issuer, and refuses its own tokens.
func startRefusing(t *testing.T) string {
	t.Setenv("MCPGEN_TOKEN_DIR", t.TempDir())
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		self := "http://" + r.Host
		document, ok := map[string]map[string]any{
			"/resource": {"resource": self + "/mcp?key=s3cret", "authorization_servers": []string{self}},
			"/token":    {"access_token": "s3cret-token", "token_type": "Bearer", "scope": "read"},
			"/.well-known/oauth-authorization-server": {
				"issuer": self, "authorization_endpoint": self + "/authorize", "token_endpoint": self + "/token", "revocation_endpoint": self + "/gone",
				"code_challenge_methods_supported": []string{"S256"},
			},
		}[r.URL.Path]
		if ok {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(document) // the client reports a part of one
			return
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer resource_metadata="%s/resource"`, self))
		http.Error(w, "wrong audience in "+r.Header.Get("Authorization"), http.StatusUnauthorized)
	}))
	t.Cleanup(site.Close)
	return site.URL + "/mcp"
}

func TestLoginNamesWrongUsage(t *testing.T) {
	url := startRefusing(t)
	t.Setenv("MCPGEN_CLIENT_SECRET", "")
	file := writeServers(t, `"local":{"command":"go"},"keyed":{"url":"`+url+`","headers":{"Authorization":"Bearer k"}}`)
	for want, args := range map[string][]string{
		"name one server":      {url},
		"--server NAME":        {"--config", file},
		"is run as a command":  {"--config", file, "--server", "local"},
		"Authorization header": {"--config", file, "--server", "keyed"},
		"a user in its URL":    {"--url", strings.Replace(url, "//", "//ada:key@", 1)},
		"MCPGEN_CLIENT_SECRET": {"--url", url, "--client-credentials", "--client-id", "ci"},
		"redirect URL":         {"--url", url, "--redirect-url", "callback"},
	} {
		says(t, 2, want, append([]string{"login"}, args...)...)
	}
	says(t, 2, "name one server", "logout")
}

func TestRefusalNamesTheLoginCommandWithoutSecrets(t *testing.T) {
	url := startRefusing(t)
	says(t, 1, "sign in with: mcpgen login --url ", "list", "--url", url)
	t.Setenv("KEY", "s3cret")
	file := writeServers(t, `"shop":{"url":"`+url+`?key=${KEY}"}`)
	out := says(t, 1, " --server shop\n", "list", "--config", file) + says(t, 1, "the same --url", "list", "--url", url+"?key=s3cret")
	if strings.Contains(out, "s3cret") {
		t.Errorf("the key is in %q", out)
	}
}

func TestLoginSaysHowToGiveAClientWhereNoneCanRegister(t *testing.T) {
	url := startRefusing(t)
	says(t, 1, "--client-id ID --redirect-url URL to: mcpgen login --url ", "login", "--url", url, "--no-browser")
}

func TestLoginNamesAScopeThatWasNotGranted(t *testing.T) {
	url := startRefusing(t)
	t.Setenv("MCPGEN_CLIENT_SECRET", "s3cret")
	out := says(t, 1, `warning: "orders" is not among`, "login", "--url", url, "--client-id", "ci", "--client-credentials", "--scope", "read,orders")
	if strings.Count(out, "is not among") != 1 {
		t.Errorf("got %q", out)
	}
}

func TestLoginReportsATokenThatTheServerRefuses(t *testing.T) {
	url := startRefusing(t)
	t.Setenv("MCPGEN_CLIENT_SECRET", "s3cret-client\r\n")
	out := says(t, 1, "refuses the new token", "login", "--url", url, "--client-id", "ci", "--client-credentials")
	out += says(t, 1, "wrong audience", "list", "-v", "--url", url)
	out += says(t, 0, "may work until they expire", "logout", "--url", url)
	says(t, 0, "not signed in", "logout", "--url", url)
	if strings.Contains(out, "s3cret") {
		t.Errorf("a secret is in %q", out)
	}
}

func TestTimeoutLeavesOutTheTimeSpentSigningIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		flags := pflag.NewFlagSet("", pflag.ContinueOnError)
		run := newVisit(flags).command(func(ctx context.Context, _ []string, _ streams) error {
			resume := pausable.Pause(ctx) // as mcpoauth does
			time.Sleep(time.Minute)
			resume()
			<-ctx.Done()
			return context.Cause(ctx)
		})
		if err := flags.Parse([]string{"--timeout", "5s", "--url", "http://127.0.0.1/never-dialled"}); err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		err := run(t.Context(), nil, streams{strings.NewReader(""), io.Discard, io.Discard})
		if took := time.Since(start); took != 65*time.Second || err == nil || err.Error() != "--timeout 5s ran out" {
			t.Errorf("after %v: %v", took, err)
		}
	})
}

func TestLoginRemembersThatPrivateAddressesAreAllowed(t *testing.T) {
	url := startRefusing(t)
	t.Setenv("MCPGEN_CLIENT_SECRET", "s3cret")
	says(t, 1, "Signed in", "login", "--url", url, "--client-id", "ci", "--client-credentials", "--allow-private")
	files, _ := filepath.Glob(filepath.Join(os.Getenv("MCPGEN_TOKEN_DIR"), "*.json"))
	if len(files) != 1 {
		t.Fatalf("got the files %q", files)
	}
	if data, err := os.ReadFile(files[0]); err != nil || !strings.Contains(string(data), `"allowPrivate":true`) {
		t.Errorf("got %s, %v", data, err)
	}
}
