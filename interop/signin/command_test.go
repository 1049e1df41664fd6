package signin

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// relayVariable makes the test binary a $BROWSER that posts its address there.
const relayVariable = "SIGNIN_TEST_RELAY"

func TestMain(m *testing.M) {
	if relay := os.Getenv(relayVariable); relay != "" {
		resp, err := http.Post(relay, "text/plain", strings.NewReader(os.Args[1]))
		if err == nil {
			resp.Body.Close()
		}
		return
	}
	m.Run()
}

// A user runs mcpgen with a home of their own, and no keyring.
type user struct {
	*shop
	binary string
	env    []string
	server []string // the flags that name it

	mu    sync.Mutex
	shown strings.Builder // by all their commands
}

func newUser(t *testing.T, s *shop, binary string) *user {
	home := t.TempDir()
	u := &user{shop: s, binary: binary, server: []string{"--url", s.url}, env: []string{"HOME=" + home, "AppData=" + home, "MCPGEN_TOKEN_STORE=file", "BROWSER=none"}}
	t.Cleanup(func() {
		for _, secret := range append(s.record(t).Tokens, "robot-secret") {
			if strings.Contains(u.shown.String(), secret) {
				t.Errorf("the output holds the secret %s", secret)
			}
		}
	})
	return u
}

func (u *user) command(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), u.binary, append(args, u.server...)...)
	cmd.Env = u.env
	return cmd
}

func (u *user) saw(t *testing.T, cmd *exec.Cmd, out string, status int, want string) {
	t.Helper()
	u.mu.Lock()
	defer u.mu.Unlock()
	u.shown.WriteString(out)
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(out, want) {
		t.Errorf("%q: exit status %d, want %d and %q in:\n%s", cmd.Args[1:], got, status, want, out)
	}
}

func (u *user) run(t *testing.T, status int, want string, args ...string) {
	t.Helper()
	cmd := u.command(t, args...)
	out, _ := cmd.CombinedOutput() // the status is checked
	u.saw(t, cmd, string(out), status, want)
}

// paste signs in at each address that a command prints, and returns all its output.
func (u *user) paste(t *testing.T, out io.Reader, in io.Writer) string {
	t.Helper()
	var all strings.Builder
	for lines := bufio.NewScanner(io.TeeReader(out, &all)); lines.Scan(); {
		if address := strings.TrimSpace(lines.Text()); strings.HasPrefix(address, u.issuer) {
			fmt.Fprintf(in, "\nnot this\n%s\n", u.agree(t, address))
		}
	}
	return all.String()
}

func (u *user) loginByPasting(t *testing.T, want string, args ...string) {
	t.Helper()
	cmd := u.command(t, append([]string{"login"}, args...)...)
	in, err := cmd.StdinPipe()
	check(t, err)
	out, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr = cmd.Stdout
	check(t, cmd.Start())
	text := u.paste(t, out, in)
	_ = cmd.Wait() // the status is checked
	u.saw(t, cmd, text, 0, want)
}

// loginInChromium shows Chromium the page that mcpgen gives to $BROWSER.
func (u *user) loginInChromium(t *testing.T, want string) {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	addresses := make(chan []byte, 1)
	relay := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		address, _ := io.ReadAll(r.Body) // a part of one fails the sign-in
		addresses <- address
	}))
	defer relay.Close()

	cmd := u.command(t, "login")
	cmd.Env = append(slices.Clone(u.env), "BROWSER="+self, relayVariable+"="+relay.URL)
	var out []byte
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		out, _ = cmd.CombinedOutput() // the status is checked
	}()
	select {
	case <-ended:
	case address := <-addresses:
		judge.Browse(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, string(address), http.StatusFound)
			go func(report string) {
				<-ended
				if resp, err := http.Post(report, "text/plain", nil); err == nil {
					resp.Body.Close()
				}
			}("http://" + r.Host + "/report")
		}))
	}
	u.saw(t, cmd, string(out), 0, want)
}

// awaitExpiry waits for the real clock, which the server and the provider share.
func awaitExpiry(t *testing.T, token string) {
	payload, err := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	check(t, err)
	var claims struct{ Exp int64 }
	check(t, json.Unmarshal(payload, &claims))
	if left := time.Until(time.Unix(claims.Exp, 0)); left < time.Minute { // or else it was already replaced
		time.Sleep(left)
	}
}

func testCommands(t *testing.T, s *shop) {
	binary := judge.Build(t, "cmd/mcpgen")
	login := "mcpgen login --url " + s.url + "\n"

	t.Run("login in a browser, a call, a step-up, a refresh and logout", func(t *testing.T) {
		u := newUser(t, s, binary)
		u.run(t, 1, "sign in with: "+login, "list")
		u.loginInChromium(t, "Scopes: orders:read")
		if got := s.record(t).Browsers; len(got) != 1 || !strings.Contains(got[0], "Chrome") {
			t.Fatalf("the provider saw the browsers %q", got)
		}
		u.run(t, 0, "listed for ada", "call", "list_orders", "-v")

		u.run(t, 1, "ask for that scope with: "+login, "call", "place_order")
		resp, err := http.Post(s.issuer+"/brief", "text/plain", nil)
		check(t, err)
		resp.Body.Close()
		u.loginByPasting(t, "orders:write", "--no-browser")

		// The provider ends a sign-in whose refresh token is used twice.
		tokens := s.record(t).Tokens
		awaitExpiry(t, tokens[len(tokens)-1])
		var wg sync.WaitGroup
		for range 2 {
			wg.Go(func() { u.run(t, 0, "placed for ada", "call", "place_order", "-v") })
			wg.Go(func() { u.run(t, 0, "listed for ada", "call", "list_orders", "--protocol", "2025-11-25") })
		}
		wg.Wait()
		if got := s.record(t); !slices.Equal(got.Grants, []string{"authorization_code", "authorization_code", "refresh_token"}) || len(got.Revoked) > 0 {
			t.Errorf("the provider granted %q, and revoked %q", got.Grants, got.Revoked)
		}

		u.run(t, 0, "Signed out", "logout")
		if got := s.record(t).Revoked; len(got) != 1 {
			t.Errorf("the provider revoked %q", got)
		}
		u.run(t, 1, "sign in with: "+login, "call", "list_orders")
		u.run(t, 0, "not signed in", "logout")
	})

	t.Run("a registered client", func(t *testing.T) {
		u := newUser(t, s, binary)
		u.env = append(u.env, "MCPGEN_CLIENT_SECRET=robot-secret")
		u.loginByPasting(t, "Signed in", "--client-id", "desk", "--redirect-url", "http://127.0.0.1:0/desk", "--scope", "orders:write")
		u.run(t, 0, "placed for ada", "call", "place_order")

		u.run(t, 1, "login.example.com", "login", "--client-id", "robot", "--client-credentials", "--issuer", "https://login.example.com")
		u.run(t, 0, "Signed in", "login", "--client-id", "robot", "--client-credentials", "--issuer", s.issuer)
		u.env = u.env[:len(u.env)-1]
		u.run(t, 0, "placed for robot", "call", "place_order")
	})

	t.Run("a host's file and a URL share a sign-in", func(t *testing.T) {
		byURL := newUser(t, s, binary)
		byName := newUser(t, s, binary)
		file := filepath.Join(t.TempDir(), "mcp.json")
		check(t, os.WriteFile(file, fmt.Appendf(nil, `{"mcpServers":{"shop":{"url":%q},"other":{"command":"none"}}}`, s.url), 0o600))
		byName.env, byName.server = byURL.env, []string{"--config", file, "--server", "shop"}
		byURL.loginByPasting(t, "Signed in")
		byName.run(t, 0, "listed for ada", "call", "list_orders")
		byName.run(t, 0, "Signed out of shop", "logout")
		byURL.run(t, 1, "sign in with: "+login, "list")
	})

	t.Run("a terminal offers to sign in", func(t *testing.T) {
		u := newUser(t, s, binary)
		u.atTerminal(t, "n", 1, "sign in with: mcpgen login", "list")
		u.atTerminal(t, "y", 0, "listed for ada", "call", "list_orders")
		u.atTerminal(t, "y", 0, "placed for ada", "call", "place_order")
		u.run(t, 0, "listed for ada", "call", "list_orders")
	})
}
