package mcpauth_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpauth"
)

func request(path, token string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, path, nil)
	r.Header.Set("Authorization", "Bearer "+token)
	return r
}

func parameter(h http.Header, name string) string {
	if m := regexp.MustCompile(` ` + name + `="([^"]*)"`).FindStringSubmatch(h.Get("WWW-Authenticate")); m != nil {
		return m[1]
	}
	return ""
}

func metadataAt(a *mcpauth.Authorizer, address string) string {
	w := httptest.NewRecorder()
	a.Metadata().ServeHTTP(w, httptest.NewRequest(http.MethodGet, address, nil))
	return w.Body.String()
}

func TestIDTokensAreRefusedUnlessAllowed(t *testing.T) {
	iss := newIssuer(login)
	strict, lax := iss.authorizer(mcpauth.Options{}), iss.authorizer(mcpauth.Options{AllowIDTokens: true})
	for _, claims := range []object{{"token_use": "id"}, {"typ": "ID", "scope": "read"}, {"nonce": "n", "roles": []string{"read"}}, {"at_hash": "h"}, {"c_hash": "h"}} {
		if _, w := authenticate(strict, "Bearer "+iss.token(claims)); w.Code != http.StatusUnauthorized || !strings.Contains(w.Body.String(), "ID token") {
			t.Errorf("%v: got %d %s", claims, w.Code, w.Body)
		}
		expect(t, lax, iss.token(claims), http.StatusOK)
	}
	for _, claims := range []object{{"token_use": "access"}, {"typ": "Bearer", "nonce": "n"}, {"nonce": "n", "scp": "read"}} {
		expect(t, strict, iss.token(claims), http.StatusOK)
	}
}

func TestTokenWithNoAudienceNeedsANamedClient(t *testing.T) {
	iss := newIssuer(login)
	a := iss.authorizer(mcpauth.Options{ClientIDs: []string{"app", "cli"}})
	named := iss.token(object{"aud": nil, "client_id": "cli", "token_use": "access"})
	expect(t, a, named, http.StatusOK)
	expect(t, a, iss.token(object{"client_id": "other"}), http.StatusOK)
	expect(t, iss.authorizer(mcpauth.Options{}), named, http.StatusUnauthorized)
	for _, claims := range []object{
		{"aud": nil}, {"aud": nil, "client_id": "other"},
		{"aud": "https://other.example.com", "client_id": "cli"}, {"aud": "cli", "token_use": "id"},
	} {
		expect(t, a, iss.token(claims), http.StatusUnauthorized)
	}
}

func TestScopePrefixIsAskedForAndRemoved(t *testing.T) {
	iss := newIssuer(login)
	a := iss.authorizer(mcpauth.Options{ScopePrefix: "api://app/", RequiredScopes: []string{"read"}, Scopes: []string{"openid"}})
	if _, w := authenticate(a); parameter(w.Header(), "scope") != "api://app/read openid" {
		t.Errorf("the challenge is %v", w.Header())
	}
	contains(t, metadataAt(a, metadataURL), `"scopes_supported":["api://app/read","openid"]`)
	for _, claims := range []object{{"scp": "read"}, {"scope": "api://app/read"}} {
		if got := expect(t, a, iss.token(claims), http.StatusOK).Scopes; !slices.Equal(got, []string{"read"}) {
			t.Errorf("%v gives the scopes %q", claims, got)
		}
	}
	expect(t, a, iss.token(object{"scope": "api://other/read"}), http.StatusForbidden)
}

func TestScopeClaimsReplaceTheStandardOnes(t *testing.T) {
	iss := newIssuer(login)
	token := iss.token(object{"roles": []string{"read"}, "scp": "write", "scope": "admin"})
	if got := expect(t, iss.authorizer(mcpauth.Options{ScopeClaims: []string{"scp", "roles"}}), token, http.StatusOK).Scopes; !slices.Equal(got, []string{"write", "read"}) {
		t.Errorf("got the scopes %q", got)
	}
	expect(t, iss.authorizer(mcpauth.Options{RequiredScopes: []string{"read"}}), token, http.StatusForbidden)
}

func TestStepUpKeepsTheScopesThatTheTokenWasAskedFor(t *testing.T) {
	iss := newIssuer(login)
	for name, test := range map[string]struct {
		opts   mcpauth.Options
		claims object
		want   string
	}{
		"plain":         {mcpauth.Options{}, object{"scope": "read openid offline_access"}, "write read openid"},
		"not implied":   {mcpauth.Options{Implies: map[string][]string{"read": {"list"}}}, object{"scope": "read"}, "write read"},
		"not malformed": {mcpauth.Options{}, object{"scp": []string{"a\r\nb", "c d", "", "read"}}, "write read"},
		"not roles":     {mcpauth.Options{ScopePrefix: "api://app/", ScopeClaims: []string{"scp", "roles"}}, object{"scp": "read", "roles": []string{"audit"}}, "api://app/write api://app/read"},
		"in full":       {mcpauth.Options{ScopePrefix: "shop/"}, object{"scope": "shop/read other/read"}, "shop/write shop/read other/read"},
	} {
		h := http.Header{}
		iss.authorizer(test.opts).Challenge(h, request("/mcp", iss.token(test.claims)), []string{"write"})
		if got := parameter(h, "scope"); got != test.want {
			t.Errorf("%s: the challenge names %q, want %q", name, got, test.want)
		}
	}

	own := must(mcpauth.New(mcpauth.Options{Resource: resource, Issuer: login, Verify: scopesAsToken, RequiredScopes: []string{"read"}}))
	if _, w := authenticate(own, "Bearer other"); parameter(w.Header(), "scope") != "read other" {
		t.Errorf("without a required scope, the challenge is %v", w.Header())
	}
	var many []string
	for i := range 2000 {
		many = append(many, fmt.Sprint("scope-", i))
	}
	h := http.Header{}
	own.Challenge(h, request("/mcp", strings.Join(many, ",")), []string{"write"})
	if got := parameter(h, "scope"); len(got) > 2100 || !strings.HasPrefix(got, "read write scope-0 ") {
		t.Errorf("the challenge names %d bytes: %.40s", len(got), got)
	}
}

func TestResourceWithNoPathMakesEachEndpointAResource(t *testing.T) {
	const host = "https://mcp.example.com"
	iss := newIssuer(login)
	a := iss.authorizer(mcpauth.Options{Resource: host})
	guarded := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { a.Authenticate(w, r) })
	mux := http.NewServeMux()
	mux.Handle("/", guarded)
	mux.Handle("/api/", http.StripPrefix("/api", guarded))
	send := func(path, token string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		mux.ServeHTTP(w, request(path, token))
		return w
	}

	tokens := map[string]string{}
	for _, path := range []string{"", "/mcp", "/sse", "/api/mcp", "/caf%C3%A9"} {
		tokens[path] = iss.token(object{"aud": host + path})
	}
	for sent, endpoint := range map[string]string{"/": "", "/mcp": "/mcp", "/mcp/": "/mcp", "/sse?sessionId=1": "/sse", "/api/mcp": "/api/mcp", "/caf%C3%A9": "/caf%C3%A9"} {
		contains(t, metadataAt(a, parameter(send(sent, "none").Header(), "resource_metadata")), `"resource":"`+host+endpoint+`"`)
		for audience, token := range tokens {
			if got := send(sent, token).Code; (got == http.StatusOK) != (audience == "" || audience == endpoint) {
				t.Errorf("a token for %q got status %d at %s", audience, got, sent)
			}
		}
	}

	// A slash is a path, and an Audience stands alone.
	contains(t, metadataAt(iss.authorizer(mcpauth.Options{Resource: host + "/"}), metadataURL), `"resource":"`+host+`/"`)
	expect(t, iss.authorizer(mcpauth.Options{Resource: host, Audience: "api://app"}), tokens["/mcp"], http.StatusUnauthorized)
}
