package mcpoauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestBrowserComesBackToTheLoopbackListener(t *testing.T) {
	f := local(t)
	var redirect string
	statuses := make(chan int, 2)
	visit := func(address string) {
		resp, err := (&http.Client{Transport: f.base}).Get(address)
		if err == nil {
			defer resp.Body.Close()
			_, err = io.ReadAll(resp.Body)
		}
		if err != nil {
			t.Error(err)
			statuses <- 0
			return
		}
		statuses <- resp.StatusCode
	}
	tr := f.transport(Options{Authorize: func(ctx context.Context, address string) (string, error) {
		redirect, _ = f.approve(ctx, address)
		visit(strings.Replace(redirect, "state=", "state=x", 1))
		go visit(redirect)
		<-ctx.Done() // as a prompt for a pasted address waits
		return "", ctx.Err()
	}})
	f.answers(tr, "", http.StatusOK)
	equal(t, []int{<-statuses, <-statuses}, []int{http.StatusBadRequest, http.StatusOK})
	f.answers(tr, "", http.StatusOK)
	f.happened("register", "authorize read", codeGrant)
}

func TestRedirectIsCheckedBeforeItsCodeIsUsed(t *testing.T) {
	for want, change := range map[string]func(url.Values){
		"not the redirect of this sign-in": func(q url.Values) { q.Set("state", "other") },
		"the redirect comes from":          func(q url.Values) { q.Set("iss", q.Get("iss")+"/"); q.Set("error", "SECRET") },
		`comes from "https://b.example"`:   func(q url.Values) { q.Add("iss", "https://b.example") },
		"names no issuer":                  func(q url.Values) { q.Del("iss") },
		"has no code":                      func(q url.Values) { q.Del("code") },
		`"access_denied": "\x1b[2Jno"`:     func(q url.Values) { q.Set("error", "access_denied"); q.Set("error_description", "\x1b[2Jno") },
	} {
		t.Run(want, func(t *testing.T) {
			f := local(t)
			f.metadata["authorization_response_iss_parameter_supported"] = true
			_ = f.fails(f.transport(Options{Authorize: func(ctx context.Context, address string) (string, error) {
				redirect, _ := f.approve(ctx, address)
				start, rest, _ := strings.Cut(redirect, "?")
				query, err := url.ParseQuery(rest)
				change(query)
				return " " + start + "?" + query.Encode() + "\r\n", err
			}}), want)
			f.happened("register", "authorize read")
		})
	}
}

func TestStepUpKeepsEarlierScopesAndTheClient(t *testing.T) {
	f := local(t)
	tr := f.transport(Options{Authorize: f.approve, RedirectURL: "app:/back"})
	for _, need := range []string{"read", "write", "read", "write", "read"} {
		f.answers(tr, need, http.StatusOK)
	}
	f.happened("register", "authorize read", codeGrant, "authorize read write", codeGrant)
}

func TestScopeThatTheUserWithholdsIsAskedForOnce(t *testing.T) {
	f := local(t)
	tr := f.transport(Options{RedirectURL: "app:/back", Authorize: func(ctx context.Context, address string) (string, error) {
		return f.approve(ctx, strings.Replace(address, "+write", "", 1))
	}})
	f.answers(tr, "write", http.StatusForbidden)
	f.answers(tr, "write", http.StatusForbidden)
	f.happened("register", "authorize read", codeGrant, "authorize read", codeGrant)
}

func TestServerCannotCauseEndlessSignIns(t *testing.T) {
	for header, want := range map[string]int{
		`Bearer error="insufficient_scope", scope="s%d"`: maxSignIns,
		`Bearer error="invalid_token", scope="s%d"`:      1,
		`DPoP error="use_dpop_nonce", realm="%d"`:        1,
		`Basic realm="%d"`:                               0,
	} {
		f := local(t)
		var refusals, signIns int
		f.route("/mcp", func(w http.ResponseWriter, _ *http.Request) {
			f.with(func() { refusals++; w.Header().Set("WWW-Authenticate", fmt.Sprintf(header, refusals)) })
			w.WriteHeader(http.StatusUnauthorized)
		})
		f.answers(f.transport(Options{Authorize: func(ctx context.Context, address string) (string, error) {
			signIns++
			return f.approve(ctx, address)
		}}), "", http.StatusUnauthorized)
		equal(t, signIns, want)
	}
}

func TestWithNobodyToSignInTheRefusalComesThroughAndItsScopeIsRemembered(t *testing.T) {
	f, store := local(t), new(memoryStore)
	quiet, login := f.transport(Options{Store: store}), f.transport(Options{Store: store, Authorize: f.approve})
	f.answers(quiet, "", http.StatusUnauthorized)
	f.happened()
	_, err := quiet.SignIn(t.Context())
	isError(t, err, "needs Options.Authorize")

	_, err = login.SignIn(t.Context())
	check(t, err)
	f.answers(quiet, "read", http.StatusOK)
	f.answers(quiet, "write", http.StatusForbidden)
	session, err := login.SignIn(t.Context())
	check(t, err)
	equal(t, session, Session{Issuer: f.issuer, Resource: f.server + "/mcp", Scopes: []string{"read", "write"}})
	f.answers(quiet, "write", http.StatusOK)
}

func TestScopeThatCannotBeHadSpoilsOneSignInOnly(t *testing.T) {
	f, store := local(t), new(memoryStore)
	login := f.transport(Options{Store: store, Authorize: func(ctx context.Context, address string) (string, error) {
		redirect, err := f.approve(ctx, address)
		if strings.Contains(address, "admin") {
			redirect += "&error=invalid_scope"
		}
		return redirect, err
	}})
	f.answers(login, "", http.StatusOK)
	f.answers(f.transport(Options{Store: store}), "admin", http.StatusForbidden)
	_, err := login.SignIn(t.Context())
	isError(t, err, "invalid_scope")
	f.answers(login, "read", http.StatusOK)
	_, err = login.SignIn(t.Context())
	check(t, err)
}

func TestRequestsThatNobodyWaitsForOpenNoBrowser(t *testing.T) {
	f := local(t)
	client := f.transport(Options{Authorize: f.approve}).Client()
	for method, body := range map[string]string{http.MethodDelete: "", http.MethodGet: "", http.MethodPost: `{"method":"notifications/cancelled"}`} {
		req, err := http.NewRequestWithContext(t.Context(), method, f.server+"/mcp", strings.NewReader(body))
		check(t, err)
		req.Header.Set("Mcp-Protocol-Version", "2025-11-25")
		resp, err := client.Do(req)
		check(t, err)
		check(t, resp.Body.Close())
		equal(t, resp.StatusCode, http.StatusUnauthorized)
	}
	f.happened()
}

func TestClientIsRegisteredAgainIfItsPortIsTaken(t *testing.T) {
	f := local(t)
	tr := f.transport(Options{Authorize: f.approve})
	f.answers(tr, "", http.StatusOK)
	u, err := url.Parse(tr.record.Client.RedirectURL)
	check(t, err)
	taken, err := net.Listen("tcp", u.Host) // which also shows that the port was let go
	check(t, err)
	defer taken.Close()
	f.answers(tr, "write", http.StatusOK)
	f.happened("register", "authorize read", codeGrant, "register", "authorize read write", codeGrant)
}

func TestNewIssuerGetsNothingOfTheOld(t *testing.T) {
	move := func(f *fake) {
		f.with(func() { f.issuer = "https://new.example.com"; clear(f.access); f.events = nil })
	}
	f := remote(t)
	tr := f.transport(Options{Authorize: f.approve})
	f.answers(tr, "write", http.StatusOK)
	move(f)
	f.answers(tr, "", http.StatusOK)
	f.happened("register", "authorize read", codeGrant)

	f = remote(t)
	tr = f.transport(Options{Grant: ClientCredentials(), ClientID: "job", ClientSecret: "SECRET-client"})
	f.answers(tr, "", http.StatusOK)
	move(f)
	_ = f.fails(tr, `client "job" belongs to "https://login.example.com"`)
	_ = f.fails(f.transport(Options{Authorize: f.approve, Issuer: "https://login.example.com"}), `the server's issuer is "https://new.example.com"`)
	f.happened()
}

func TestIssuerMustStatePKCEUnlessTheClientWasGiven(t *testing.T) {
	f := local(t)
	f.metadata["code_challenge_methods_supported"] = nil
	_ = f.fails(f.transport(Options{Authorize: f.approve}), "PKCE with S256")
	f.answers(f.transport(Options{Authorize: f.approve, ClientID: "given"}), "", http.StatusOK)
	f.with(func() { f.metadata["code_challenge_methods_supported"] = []string{"plain"} })
	_ = f.fails(f.transport(Options{Authorize: f.approve, ClientID: "given"}), "PKCE with S256")
}

func TestServerWithoutOAuthSaysSo(t *testing.T) {
	f := local(t)
	for _, path := range []string{"/.well-known/oauth-protected-resource/mcp", "/.well-known/oauth-authorization-server", "/register"} {
		f.route(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") })
	}
	tr := f.transport(Options{Authorize: f.approve})
	f.answers(tr, "", http.StatusUnauthorized)
	_, err := tr.SignIn(t.Context())
	isError(t, err, "may want a key in a header")
	f.route("/mcp", func(http.ResponseWriter, *http.Request) {})
	_, err = tr.SignIn(t.Context())
	isError(t, err, "the server does not ask for a token")
}

func TestSignOutRevokesAndDeletes(t *testing.T) {
	f, store := local(t), NewFileStore(t.TempDir())
	login, logout := f.transport(Options{Store: store, Authorize: f.approve}), f.transport(Options{Store: store})
	f.answers(login, "", http.StatusOK)
	check(t, logout.SignOut(t.Context()))
	f.happened("register", "authorize read", codeGrant, "revoke refresh_token", "revoke access_token")
	f.with(func() { equal(t, len(f.access)+len(f.refresh), 0) })
	equal(t, errors.Is(logout.SignOut(t.Context()), ErrNotSignedIn), true)

	f.answers(login, "", http.StatusOK)
	f.route("/revoke", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusServiceUnavailable, object{"error": "busy", "error_description": r.FormValue("token")})
	})
	err := logout.SignOut(t.Context())
	isError(t, err, `"busy"`)
	equal(t, errors.Is(err, ErrNotRevoked), true)
	f.answers(f.transport(Options{Store: store}), "", http.StatusUnauthorized)
}

func TestMalformedOptionsAreRefused(t *testing.T) {
	for want, o := range map[string]Options{
		"needs a client id":         {ClientSecret: "SECRET"},
		"and its secret or key":     {ClientID: "a", Grant: ClientCredentials()},
		"needs a function":          {Grant: WorkloadIdentity(nil)},
		"TokenURL":                  {Grant: EnterpriseManaged(IdentityProvider{TokenURL: "http://idp.example.com"})},
		"must come from":            {Grant: new(Grant)},
		"http only on this machine": {RedirectURL: "http://app.example.com/back"},
		"must be https":             {ClientMetadataURL: "https://app.example.com"},
	} {
		_, err := New("https://mcp.example.com", &o)
		isError(t, err, want)
	}
	_, err := New("mcp.example.com", nil)
	isError(t, err, "must start with http")
}
