package mcpoauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/oauth2"
)

type object = map[string]any

// A fake is a protected server and its issuer, whose refresh tokens work once.
type fake struct {
	t              *testing.T
	server, issuer string // origins
	base           *http.Transport
	app            http.Handler // behind the token check; by default it echoes

	mu       sync.Mutex
	resource object // changes to the server's metadata
	metadata object // changes to the issuer's
	routes   map[string]http.HandlerFunc
	life     int // of a token, in seconds
	serial   int
	codes    map[string]url.Values
	access   map[string]string // to scopes
	refresh  map[string]string
	events   []string
	dialled  []string
	hosts    map[string][]string // what each lookup answers in turn; otherwise publicAddress
}

// publicAddress is reserved for documentation. Nothing connects to it.
const publicAddress = "203.0.113.7"

func newFake(t *testing.T) *fake {
	return &fake{
		t: t, life: 3600, resource: object{}, metadata: object{}, routes: map[string]http.HandlerFunc{},
		codes: map[string]url.Values{}, access: map[string]string{}, refresh: map[string]string{}, hosts: map[string][]string{},
		app: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.Copy(w, r.Body) }),
	}
}

// local serves a fake on two loopback origins.
func local(t *testing.T) *fake {
	f := newFake(t)
	server, issuer := httptest.NewServer(f), httptest.NewServer(f)
	t.Cleanup(server.Close)
	t.Cleanup(issuer.Close)
	f.server, f.issuer, f.base = server.URL, issuer.URL, new(http.Transport)
	return f
}

// remote serves a fake under public names. Whatever is dialled, it is the fake that answers.
func remote(t *testing.T) *fake {
	f := newFake(t)
	site := httptest.NewTLSServer(f)
	t.Cleanup(site.Close)
	f.server, f.issuer = "https://mcp.example.com", "https://login.example.com"
	f.base = &http.Transport{TLSClientConfig: site.Client().Transport.(*http.Transport).TLSClientConfig}
	f.base.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		f.with(func() { f.dialled = append(f.dialled, address) })
		return new(net.Dialer).DialContext(ctx, network, site.Listener.Addr().String())
	}
	return f
}

func (f *fake) with(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

func (f *fake) lookup(_ context.Context, _, host string) (addrs []netip.Addr, _ error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	answers := f.hosts[host]
	if len(answers) == 0 {
		answers = []string{publicAddress}
	} else if len(answers) > 1 {
		f.hosts[host] = answers[1:]
	}
	for _, text := range strings.Fields(answers[0]) {
		addrs = append(addrs, netip.MustParseAddr(text))
	}
	return addrs, nil
}

func (f *fake) transport(o Options) *Transport {
	o.Base = f.base
	t, err := New(f.server+"/mcp", &o)
	check(f.t, err)
	t.dialer.lookup = f.lookup
	return t
}

// approve is a user who agrees, and returns the redirect.
func (f *fake) approve(_ context.Context, address string) (string, error) {
	u, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	query := u.Query()
	f.serial++
	code := fmt.Sprint("SECRET-code-", f.serial)
	f.codes[code] = query
	f.events = append(f.events, "authorize "+query.Get("scope"))
	return query.Get("redirect_uri") + "?" + url.Values{"code": {code}, "state": query["state"], "iss": {f.issuer}}.Encode(), nil
}

// happened checks what the issuer has seen since the last check.
func (f *fake) happened(want ...string) {
	f.t.Helper()
	var got []string
	f.with(func() { got, f.events = f.events, nil })
	equal(f.t, got, want)
}

// expire makes the server refuse every access token so far.
func (f *fake) expire() { f.with(func() { clear(f.access) }) }

func (f *fake) route(path string, h http.HandlerFunc) { f.with(func() { f.routes[path] = h }) }

func reply(w http.ResponseWriter, status int, body object, changes ...object) {
	for _, change := range changes {
		maps.Copy(body, change)
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

func (f *fake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	h := http.Handler(f.routes[r.URL.Path])
	if f.routes[r.URL.Path] == nil {
		h = f.serve(w, r)
	}
	f.mu.Unlock()
	if h != nil {
		h.ServeHTTP(w, r)
	}
}

// serve answers a request, or returns the handler that is to.
func (f *fake) serve(w http.ResponseWriter, r *http.Request) http.Handler {
	switch r.URL.Path {
	case "/.well-known/oauth-protected-resource/mcp":
		reply(w, http.StatusOK, object{"resource": f.server + "/mcp", "authorization_servers": []string{f.issuer}, "scopes_supported": []string{"read"}}, f.resource)
	case "/.well-known/oauth-authorization-server":
		reply(w, http.StatusOK, object{
			"issuer": f.issuer, "authorization_endpoint": f.issuer + "/authorize", "token_endpoint": f.issuer + "/token",
			"registration_endpoint": f.issuer + "/register", "revocation_endpoint": f.issuer + "/revoke",
			"code_challenge_methods_supported": []string{"S256"},
		}, f.metadata)
	case "/register":
		f.events = append(f.events, "register")
		reply(w, http.StatusCreated, object{"client_id": "registered"})
	case "/token":
		f.issue(w, r)
	case "/revoke":
		f.events = append(f.events, "revoke "+r.FormValue("token_type_hint"))
		delete(f.refresh, r.FormValue("token"))
		delete(f.access, r.FormValue("token"))
	case "/mcp":
		_, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		scopes, ok := f.access[token]
		need := r.Header.Get("Need")
		switch {
		case !ok:
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error_description="no %s"`, token))
			http.Error(w, "bad token "+token, http.StatusUnauthorized)
		case need != "" && !slices.Contains(strings.Fields(scopes), need):
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error="insufficient_scope", scope=%q`, need))
			w.WriteHeader(http.StatusForbidden)
		default:
			return f.app
		}
	default:
		http.NotFound(w, r)
	}
	return nil
}

func (f *fake) issue(w http.ResponseWriter, r *http.Request) {
	grant := r.FormValue("grant_type")
	f.events = append(f.events, grant)
	scopes, ok := r.FormValue("scope"), false
	switch grant {
	case codeGrant:
		asked := f.codes[r.FormValue("code")]
		scopes = asked.Get("scope")
		ok = asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) &&
			asked.Get("redirect_uri") == r.FormValue("redirect_uri") && asked.Get("resource") == r.FormValue("resource")
	case refreshGrant:
		scopes, ok = f.refresh[r.FormValue("refresh_token")]
		delete(f.refresh, r.FormValue("refresh_token"))
	case credentialsGrant:
		_, secret, _ := r.BasicAuth()
		ok = secret == "SECRET-client" || r.FormValue("client_assertion") != ""
	case assertionGrant:
		ok = r.FormValue("assertion") == "SECRET-assertion"
	}
	if !ok || r.FormValue("resource") != f.server+"/mcp" {
		reply(w, http.StatusBadRequest, object{"error": "invalid_grant", "error_description": r.Form.Encode() + r.Header.Get("Authorization")})
		return
	}
	f.serial++
	access, refresh, kind := fmt.Sprint("SECRET-access-", f.serial), fmt.Sprint("SECRET-refresh-", f.serial), "Bearer"
	f.access[access], f.refresh[refresh] = scopes, scopes
	if r.Header.Get("DPoP") != "" {
		kind = "DPoP"
	}
	reply(w, http.StatusOK, object{"access_token": access, "refresh_token": refresh, "token_type": kind, "expires_in": f.life, "scope": scopes})
}

// post makes a request that needs a scope, or none, and returns its status. Its
// body can be read only once.
func post(ctx context.Context, t *Transport, need string) (int, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, t.server.String(), io.MultiReader(strings.NewReader("hello")))
	if err != nil {
		return 0, err
	}
	req.Header.Set("Need", need)
	resp, err := t.Client().Do(req)
	if err != nil {
		return 0, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if resp.StatusCode == http.StatusOK && string(body) != "hello" || strings.Contains(fmt.Sprint(resp.Header, resp.Request.Header, string(body)), "SECRET") {
		err = errors.Join(err, fmt.Errorf("got the response %v, %q", resp.Header, body))
	}
	return resp.StatusCode, err
}

func (f *fake) answers(t *Transport, need string, want int) {
	f.t.Helper()
	status, err := post(f.t.Context(), t, need)
	check(f.t, err)
	equal(f.t, status, want)
}

func (f *fake) fails(t *Transport, want string) error {
	f.t.Helper()
	_, err := post(f.t.Context(), t, "")
	isError(f.t, err, want)
	return err
}

func isError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") || strings.Contains(err.Error(), "\x1b") {
		t.Fatalf("got the error %v; want %q, with no secret and no escape", err, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(challenge{})); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
