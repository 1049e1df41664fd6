package mcpauth_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/mcpgen/mcpgen/runtime/mcpauth"
)

const login = "https://login.example.com"

func TestBadTokensAreRefusedOnEveryEndpoint(t *testing.T) {
	s := startServer(t)
	iss, good := s.issuer, strings.Split(s.issuer.token(nil), ".")
	encode := base64.RawURLEncoding.EncodeToString
	payload := must(base64.RawURLEncoding.DecodeString(good[1]))
	const notSigned = "not a JWT signed by"
	for name, test := range map[string]struct{ token, reason string }{
		"expired":           {iss.token(object{"exp": time.Now().Unix() - 1}), "expired"},
		"no expiry":         {iss.token(object{"exp": nil}), "no expiry"},
		"not yet valid":     {iss.token(object{"nbf": time.Now().Add(4 * time.Minute).Unix()}), "not valid yet"},
		"wrong audience":    {iss.token(object{"aud": []string{resource + "/other", "https://mcp.example.com/MCP"}}), "another audience"},
		"no audience":       {iss.token(object{"aud": nil}), "another audience"},
		"wrong issuer":      {iss.token(object{"iss": iss.url + "/"}), "another issuer"},
		"no subject":        {iss.token(object{"sub": nil}), "no subject"},
		"unsigned":          {encode([]byte(`{"alg":"none"}`)) + "." + good[1] + ".", notSigned},
		"symmetric":         {oidctest.SignIDToken(make([]byte, 32), iss.kid, "HS256", string(payload)), notSigned},
		"another's key":     {newIssuer(iss.url).token(nil), notSigned},
		"another's payload": {good[0] + "." + strings.Split(iss.token(object{"sub": "user-2"}), ".")[1] + "." + good[2], notSigned},
		"opaque":            {"not-a-jwt-at-all", notSigned},
		"oversized":         {iss.token(object{"padding": strings.Repeat("x", 32<<10)}), "32 KiB"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, endpoint := range []string{"POST /mcp", "GET /mcp", "DELETE /mcp", "GET /sse", "POST /sse?sessionId=x"} {
				method, path, _ := strings.Cut(endpoint, " ")
				got := s.send(t, method, path, test.token, nil, nil)
				challenge := got.header.Get("WWW-Authenticate")
				if got.status != http.StatusUnauthorized || !strings.HasPrefix(challenge, `Bearer error="invalid_token", `) ||
					!strings.Contains(challenge, `resource_metadata="`+metadataURL+`"`) || !strings.Contains(challenge, test.reason) {
					t.Errorf("%s: got %d %s, want 401 for %q", endpoint, got.status, challenge, test.reason)
				}
				if strings.Contains(challenge+got.next(t), test.token) {
					t.Errorf("%s: the refusal repeats the token", endpoint)
				}
				if strings.HasPrefix(name, "another's") {
					break // each of these waits its turn to look for a new key
				}
			}
		})
	}
}

func TestScopesComeFromEitherClaimInEitherForm(t *testing.T) {
	iss := newIssuer(login)
	a := iss.authorizer(mcpauth.Options{})
	for _, test := range []struct {
		claims object
		want   []string
	}{
		{object{}, nil},
		{object{"scope": " a  b:c "}, []string{"a", "b:c"}},
		{object{"scope": []string{"a", "b"}}, []string{"a", "b"}},
		{object{"scp": "a b"}, []string{"a", "b"}},
		{object{"scp": []string{"a", "b"}, "scope": "b c"}, []string{"b", "c", "a"}},
		{object{"Scope": "a", "scp": 7}, nil},
	} {
		if got := expect(t, a, iss.token(test.claims), http.StatusOK).Scopes; !slices.Equal(got, test.want) {
			t.Errorf("%v gives the scopes %q, want %q", test.claims, got, test.want)
		}
	}
}

func TestAudienceMayBeRespelledOrConfigured(t *testing.T) {
	iss := newIssuer(login)
	a := iss.authorizer(mcpauth.Options{Resource: "https://mcp.example.com"})
	expect(t, a, iss.token(object{"aud": []string{"other", "HTTPS://MCP.example.com/"}}), http.StatusOK)
	expect(t, a, iss.token(object{"aud": "https://mcp.example.com/other"}), http.StatusUnauthorized)

	a = iss.authorizer(mcpauth.Options{Audience: "api://notes"})
	expect(t, a, iss.token(object{"aud": "api://notes", "nbf": time.Now().Unix() + 5}), http.StatusOK)
	expect(t, a, iss.token(nil), http.StatusUnauthorized)
}

func TestNewKeysWorkAtOnceAndWithdrawnOnesLapse(t *testing.T) {
	rsaKey := must(rsa.GenerateKey(rand.Reader, 2048))
	synctest.Test(t, func(t *testing.T) {
		iss := newIssuer(login)
		a := iss.authorizer(mcpauth.Options{})
		for _, rotate := range []func(){
			func() { iss.use(rsaKey, oidc.RS256) },
			func() { iss.use(rsaKey, oidc.PS256) },
			func() { iss.use(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), oidc.EdDSA) },
		} {
			rotate()
			expect(t, a, iss.token(nil), http.StatusOK)
			synctest.Wait()
		}
		old := iss.token(nil)
		iss.rotate()
		time.Sleep(10 * time.Minute)
		expect(t, a, old, http.StatusUnauthorized)
	})
}

func TestRememberedTokenStillExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		iss := newIssuer(login)
		a, token := iss.authorizer(mcpauth.Options{}), iss.token(object{"exp": time.Now().Unix() + 60, "scope": "read"})
		expect(t, a, token, http.StatusOK).Scopes[0] = "changed by a handler"
		if got := expect(t, a, token, http.StatusOK).Scopes; got[0] != "read" {
			t.Errorf("one request's change reached another: %q", got)
		}
		time.Sleep(time.Minute)
		expect(t, a, token, http.StatusUnauthorized)
	})
}

func TestUnknownKeysCostTheIssuerOneFetchASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		iss := newIssuer(login)
		a, stranger, start := iss.authorizer(mcpauth.Options{}), newIssuer(login).token(nil), time.Now()
		var wg sync.WaitGroup
		for range 10 {
			wg.Go(func() {
				for range 10 {
					authenticate(a, "Bearer "+stranger)
				}
			})
		}
		wg.Wait()
		if limit := 1 + int(time.Since(start).Seconds()); iss.fetches == 0 || iss.fetches > limit {
			t.Errorf("%d fetches, want 1 to %d", iss.fetches, limit)
		}
	})
}

func TestIssuerFaultsFailClosedAndHeal(t *testing.T) {
	answer := func(path string, status int, body string) func(http.ResponseWriter, *http.Request) bool {
		return func(w http.ResponseWriter, r *http.Request) bool {
			if !strings.HasPrefix(r.URL.Path, path) {
				return false
			}
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
			return true
		}
	}
	for logged, fault := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"502 Bad Gateway":        answer("/", 502, ""),
		"/keys answered 500":     answer("/keys", 500, ""),
		"not a JSON Web Key Set": answer("/keys", 200, `{"error":"busy"}`),
		"limit of 1 MiB":         answer("/keys", 200, strings.Repeat(" ", 2<<20)),
		"not JSON metadata":      answer("/", 200, "<html>"),
		"names the issuer":       answer("/", 200, `{"issuer":"`+login+`/","jwks_uri":"`+login+`/keys"}`),
		"no https jwks_uri":      answer("/", 200, `{"issuer":"`+login+`","jwks_uri":"http://login.example.com/keys"}`),
		"deadline exceeded":      func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true },
		"redirects away from https": func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Scheme == "https" {
				http.Redirect(w, r, "http://login.example.com"+r.URL.Path, http.StatusFound)
			}
			return r.URL.Scheme == "https"
		},
	} {
		t.Run(logged, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var log strings.Builder
				iss := newIssuer(login)
				a, token := iss.authorizer(mcpauth.Options{ErrorLog: &log}), iss.token(nil)
				iss.intercept = fault
				expect(t, a, token, http.StatusServiceUnavailable)
				if !strings.Contains(log.String(), logged) || strings.Contains(log.String(), token) {
					t.Errorf("logged %s", &log)
				}
				synctest.Wait()
				iss.intercept = nil
				expect(t, a, token, http.StatusOK)
			})
		})
	}
}

func TestKnownKeysOutlastAShortOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		iss := newIssuer(login)
		a := iss.authorizer(mcpauth.Options{ErrorLog: io.Discard})
		expect(t, a, iss.token(nil), http.StatusOK)
		iss.intercept = func(w http.ResponseWriter, r *http.Request) bool { http.NotFound(w, r); return true }
		time.Sleep(9 * time.Minute)
		expect(t, a, iss.token(nil), http.StatusOK)
		time.Sleep(2 * time.Minute)
		expect(t, a, iss.token(nil), http.StatusServiceUnavailable)
	})
}

func TestKeysAreFoundWhereverTheMetadataIs(t *testing.T) {
	for _, path := range []string{
		"/.well-known/oauth-authorization-server/tenant", "/.well-known/openid-configuration/tenant", "/tenant/.well-known/openid-configuration",
	} {
		iss := newIssuer(login + "/tenant/")
		iss.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == path {
				fmt.Fprintf(w, `{"issuer":%q,"jwks_uri":%q}`, iss.url, login+"/keys")
			}
			return r.URL.Path == path
		}
		expect(t, iss.authorizer(mcpauth.Options{}), iss.token(nil), http.StatusOK)
	}
	iss := newIssuer(login + "/no-metadata")
	expect(t, iss.authorizer(mcpauth.Options{KeysURL: login + "/keys"}), iss.token(nil), http.StatusOK)
}

func TestKeysNeverComeByWayOfPlainHTTP(t *testing.T) {
	for name, hops := range map[string][]string{
		"and back to https": {login, "http://login.example.com", "https://other.example.com"},
		"from loopback":     {"http://localhost", "http://login.example.com"},
	} {
		t.Run(name, func(t *testing.T) {
			iss := newIssuer(hops[0])
			iss.intercept = func(w http.ResponseWriter, r *http.Request) bool {
				next := slices.Index(hops, r.URL.Scheme+"://"+r.URL.Host) + 1
				if r.URL.Path != "/keys" || next == len(hops) {
					return false
				}
				http.Redirect(w, r, hops[next]+"/keys", http.StatusFound)
				return true
			}
			expect(t, iss.authorizer(mcpauth.Options{ErrorLog: io.Discard}), iss.token(nil), http.StatusServiceUnavailable)
		})
	}
}
