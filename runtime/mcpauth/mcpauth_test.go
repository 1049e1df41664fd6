package mcpauth_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpauth"
)

// scopesAsToken takes a token for a comma-separated list of its own scopes.
func scopesAsToken(_ context.Context, token string) (*mcp.Caller, error) {
	return &mcp.Caller{Subject: "user-1", Scopes: strings.Split(token, ",")}, nil
}

func TestWrongOptionsAreNamed(t *testing.T) {
	for _, test := range []struct {
		opts mcpauth.Options
		want string
	}{
		{mcpauth.Options{}, "Resource"},
		{mcpauth.Options{Resource: "mcp.example.com", Issuer: login}, "Resource"},
		{mcpauth.Options{Resource: resource + "#top", Issuer: login}, "Resource"},
		{mcpauth.Options{Verify: scopesAsToken, Issuer: login}, "Resource"},
		{mcpauth.Options{Resource: resource}, "Issuer"},
		{mcpauth.Options{Resource: resource, Issuer: "http://login.example.com"}, "Issuer"},
		{mcpauth.Options{Resource: resource, Issuer: login + "?tenant=1"}, "Issuer"},
		{mcpauth.Options{Resource: resource, Issuer: login, KeysURL: "keys.json"}, "KeysURL"},
		{mcpauth.Options{Verify: scopesAsToken, Audience: "notes"}, "Audience"},
		{mcpauth.Options{Verify: scopesAsToken, ClientIDs: []string{"app"}}, "ClientIDs"},
		{mcpauth.Options{Resource: resource, Issuer: login, ClientIDs: []string{""}}, "empty name"},
		{mcpauth.Options{Resource: resource, Issuer: login, ScopePrefix: "my api/"}, "ScopePrefix"},
		{mcpauth.Options{Verify: scopesAsToken, Scopes: []string{"read write"}}, "not a scope"},
		{mcpauth.Options{Verify: scopesAsToken, RequiredScopes: []string{""}}, "not a scope"},
		{mcpauth.Options{Verify: scopesAsToken, Implies: map[string][]string{"a": {`"`}}}, "not a scope"},
	} {
		if _, err := mcpauth.New(test.opts); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("New(%+v) = %v, want an error with %q", test.opts, err, test.want)
		}
	}
	for _, token := range []string{"", " \r\n", "s3cret s3cret", "s3creté"} {
		if _, err := mcpauth.Static(token); err == nil || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("Static(%q) = %v, want an error without the token", token, err)
		}
	}
}

func TestStaticAcceptsOnlyItsTokenInAProperHeader(t *testing.T) {
	a := must(mcpauth.Static("\ufeffs3cret\r\n", "read"))
	for _, test := range []struct {
		headers   []string
		status    int
		challenge string
	}{
		{[]string{"Bearer s3cret"}, 200, ""},
		{[]string{"bEARER   s3cret"}, 200, ""},
		{nil, 401, `Bearer realm="mcp"`},
		{[]string{"s3cret"}, 401, `Bearer realm="mcp"`},
		{[]string{"Basic s3cret"}, 401, `Bearer realm="mcp"`},
		{[]string{"Bearer s3cre"}, 401, `Bearer error="invalid_token"`},
		{[]string{"Bearer s3cret2"}, 401, `Bearer error="invalid_token"`},
		{[]string{"Bearer S3CRET"}, 401, `Bearer error="invalid_token"`},
		{[]string{"Bearer"}, 400, `Bearer error="invalid_request"`},
		{[]string{"Bearer s3cret s3cret"}, 400, `Bearer error="invalid_request"`},
		{[]string{"Bearer s3cret", "Bearer other"}, 400, `Bearer error="invalid_request"`},
	} {
		caller, w := authenticate(a, test.headers...)
		if challenge := w.Header().Get("WWW-Authenticate"); w.Code != test.status || (caller != nil) != (w.Code == 200) || !strings.HasPrefix(challenge, test.challenge) {
			t.Errorf("%q: got %v, %d %s; want %d %s", test.headers, caller, w.Code, challenge, test.status, test.challenge)
		}
	}
	if a.Metadata() != nil {
		t.Error("there is metadata, but no issuer for it to name")
	}
}

func TestVerifierFailsClosedAndKeepsTokensSecret(t *testing.T) {
	const token = "s3cret+/="
	someone := &mcp.Caller{Subject: "user-1"}
	for name, test := range map[string]struct {
		caller *mcp.Caller
		err    error
		status int
		logged string
	}{
		"refusal":    {someone, fmt.Errorf("%s: %w", token, mcpauth.ErrInvalidToken), 401, ""},
		"expired":    {&mcp.Caller{Subject: "user-1", Expires: time.Unix(1, 0)}, nil, 401, ""},
		"outage":     {someone, errors.New("no answer\nfor " + token + " at ?t=" + url.QueryEscape(token)), 503, `no answer\nfor [token] at ?t=[token]`},
		"no caller":  {nil, nil, 503, "Subject"},
		"no subject": {&mcp.Caller{Scopes: []string{"read"}}, nil, 503, "Subject"},
	} {
		t.Run(name, func(t *testing.T) {
			var log strings.Builder
			a := must(mcpauth.New(mcpauth.Options{
				ErrorLog: &log, Verify: func(context.Context, string) (*mcp.Caller, error) { return test.caller, test.err },
			}))
			caller, w := authenticate(a, "Bearer "+token)
			if caller != nil || w.Code != test.status || !strings.Contains(log.String(), test.logged) {
				t.Errorf("got %v, %d and the log %q; want %d and %q", caller, w.Code, &log, test.status, test.logged)
			}
			if challenged := w.Header().Get("WWW-Authenticate") != ""; challenged != (w.Code == 401) {
				t.Errorf("status %d came with the headers %v", w.Code, w.Header())
			}
			if all := fmt.Sprint(w.Header(), w.Body, &log); strings.Contains(all, "s3cret") {
				t.Errorf("the token is in %s", all)
			}
		})
	}
}

func TestOutageIsLoggedOnceASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		a := must(mcpauth.New(mcpauth.Options{
			ErrorLog: &log, Verify: func(context.Context, string) (*mcp.Caller, error) { return nil, errors.New("down") },
		}))
		for range 30 {
			expect(t, a, "token", http.StatusServiceUnavailable)
			time.Sleep(100 * time.Millisecond)
		}
		if lines := strings.Count(log.String(), "\n"); lines != 3 {
			t.Errorf("logged %d lines in 3 s", lines)
		}
	})
}

func TestBroadScopesImplyNarrowOnesAndRequiredOnesAreRequired(t *testing.T) {
	a := must(mcpauth.New(mcpauth.Options{
		Verify: scopesAsToken, RequiredScopes: []string{"read"},
		Implies: map[string][]string{"admin": {"write", "root"}, "root": {"admin"}, "write": {"read"}},
	}))
	for token, want := range map[string][]string{"admin": {"admin", "write", "root", "read"}, "read": {"read"}} {
		if got := expect(t, a, token, http.StatusOK).Scopes; !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", token, got, want)
		}
	}
	caller, w := authenticate(a, "Bearer other")
	if got := w.Header().Get("WWW-Authenticate"); caller != nil || w.Code != 403 || !strings.HasPrefix(got, `Bearer error="insufficient_scope", scope="read", `) {
		t.Errorf("got %v, %d %s", caller, w.Code, got)
	}
}

func TestChallengeQuotesItsParameters(t *testing.T) {
	a := must(mcpauth.New(mcpauth.Options{Resource: `https://mcp.example.com/é/?q="`, Issuer: login, RequiredScopes: []string{"read"}}))
	h := http.Header{}
	a.Challenge(h, nil, []string{`a",b\`, "read"})
	const want = `Bearer error="insufficient_scope", scope="read a\",b\\", ` +
		`resource_metadata="https://mcp.example.com/.well-known/oauth-protected-resource/%C3%A9?q=\"", error_description="`
	if got := h.Get("WWW-Authenticate"); !strings.HasPrefix(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestMetadataIsPublicAtBothAddresses(t *testing.T) {
	s := startServer(t)
	want := `{"resource":"` + resource + `","authorization_servers":["` + s.issuer.url + `"],"bearer_methods_supported":["header"],"scopes_supported":["read"]}`
	for _, path := range []string{"/.well-known/oauth-protected-resource", must(url.Parse(metadataURL)).Path} {
		for method, status := range map[string]int{"GET": 200, "HEAD": 200, "OPTIONS": 204, "POST": 405} {
			got := s.send(t, method, path, "", http.Header{"Origin": {"https://app.example.com"}}, nil)
			if got.status != status || got.header.Get("Access-Control-Allow-Origin") != "*" {
				t.Errorf("%s %s: got %d %v, want %d for any origin", method, path, got.status, got.header, status)
			}
			if method == http.MethodGet {
				contains(t, got.next(t), want)
			}
		}
	}
}

func TestTokenInTheQueryIsIgnored(t *testing.T) {
	s := startServer(t)
	if got := s.send(t, http.MethodGet, "/sse?access_token="+s.issuer.token(nil), "", nil, nil); got.status != http.StatusUnauthorized {
		t.Errorf("got %d, want 401", got.status)
	}
}
