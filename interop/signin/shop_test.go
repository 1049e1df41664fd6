package signin

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

func TestSigningInToAGeneratedServer(t *testing.T) {
	binary := judge.Build(t, "interop/signin/shop")
	t.Run("the TypeScript SDK alternates reads and writes with two sign-ins", func(t *testing.T) {
		testTypeScript(t, startShop(t, binary, ""))
	})
	t.Run("commands", func(t *testing.T) { testCommands(t, startShop(t, binary, "/mcp")) })
}

// A shop is the program in ./shop, and the provider whose tokens it accepts.
type shop struct{ url, issuer string }

// startShop starts a server whose resource is its own host with the given path.
func startShop(t *testing.T, binary, path string) *shop {
	t.Helper()
	var log bytes.Buffer
	provider := judge.Node(t, judge.Path("interop/signin/testdata/provider.mjs"))
	provider.Stderr = &log
	out, err := provider.StdoutPipe()
	check(t, err)
	check(t, provider.Start())
	t.Cleanup(func() {
		_ = provider.Wait() // it is killed when the test ends
		if t.Failed() {
			t.Logf("the provider's log:\n%s", &log)
		}
	})
	issuer, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)

	// The server has to be told its URL, which only a proxy has before it starts.
	front := httptest.NewUnstartedServer(nil)
	host := "http://" + front.Listener.Addr().String()
	s := &shop{url: host + "/mcp", issuer: strings.TrimSpace(issuer)}
	server := judge.Serve(t, binary,
		"--auth-issuer", s.issuer, "--auth-resource", host+path, "--auth-scopes", "orders:read")
	front.Config.Handler = judge.Proxy(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Addr}))
	front.Start()
	t.Cleanup(front.Close)
	return s
}

// A record is what the provider has done, oldest first.
type record struct {
	Browsers []string // that agreed to a sign-in
	Grants   []string
	Tokens   []string
	Revoked  []string
}

func (s *shop) record(t *testing.T) (r record) {
	t.Helper()
	resp, err := http.Get(s.issuer + "/record")
	check(t, err)
	defer resp.Body.Close()
	check(t, json.NewDecoder(resp.Body).Decode(&r))
	return r
}

// agree signs in without a browser, and returns the redirect that one would follow.
func (s *shop) agree(t *testing.T, address string) (redirect string) {
	t.Helper()
	jar, err := cookiejar.New(nil)
	check(t, err)
	user := &http.Client{Jar: jar, CheckRedirect: func(r *http.Request, _ []*http.Request) error {
		if strings.HasPrefix(r.URL.String(), s.issuer+"/") {
			return nil
		}
		return http.ErrUseLastResponse
	}}
	page, err := user.Get(address)
	check(t, err)
	defer page.Body.Close()
	if page.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(page.Body) // only for the message
		t.Fatalf("%s answered %s %s %s", address, page.Status, page.Header.Get("Location"), text)
	}
	answer, err := user.PostForm(page.Request.URL.String(), nil)
	check(t, err)
	defer answer.Body.Close()
	return answer.Header.Get("Location")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
