package mcpoauth

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

func TestConsentIsPromptedForExceptAtEntra(t *testing.T) {
	for cloud, want := range map[string]string{"": "consent", "microsoftonline.com": ""} {
		f := local(t)
		f.metadata["scopes_supported"], f.metadata["cloud_instance_name"] = []string{offlineAccess}, cloud
		f.answers(f.transport(Options{ClientID: "desk", Authorize: func(ctx context.Context, address string) (string, error) {
			u, err := url.Parse(address)
			check(t, err)
			equal(t, u.Query().Get("prompt"), want)
			return f.approve(ctx, address)
		}}), "", http.StatusOK)
		f.happened("authorize read offline_access", codeGrant)
	}
}

func TestIssuerThatRegistersNoClientSaysThatOneIsNeeded(t *testing.T) {
	f := local(t)
	tr := f.transport(Options{Authorize: f.approve})
	for status, want := range map[int]bool{http.StatusForbidden: true, http.StatusTooManyRequests: false, http.StatusBadGateway: false} {
		f.route("/register", func(w http.ResponseWriter, _ *http.Request) { reply(w, status, object{"error": "no"}) })
		equal(t, errors.Is(f.fails(tr, `the issuer answered "no"`), ErrNeedsClient), want)
	}
	f.with(func() { f.metadata["registration_endpoint"] = nil })
	equal(t, errors.Is(f.fails(tr, "does not let clients register"), ErrNeedsClient), true)
}

func TestRefreshTokenIsKeptIfTheIssuerSendsNoNewOne(t *testing.T) {
	f := local(t)
	tr := signedIn(f, nil)
	f.route("/token", func(w http.ResponseWriter, r *http.Request) {
		f.with(func() {
			f.serial++
			access := fmt.Sprint("SECRET-access-", f.serial)
			f.access[access] = f.refresh[r.FormValue("refresh_token")]
			reply(w, http.StatusOK, object{"access_token": access, "token_type": "bearer"})
		})
	})
	for range 2 {
		f.expire()
		f.answers(tr, "read", http.StatusOK)
	}
	f.happened()
}

func TestTokenIsHiddenInAnyFailureThatQuotesIt(t *testing.T) {
	f, rest := local(t), strings.Repeat(".", 2*maxRefusal)
	tr := signedIn(f, nil)
	for _, status := range []int{http.StatusBadRequest, http.StatusBadGateway} {
		f.route("/mcp", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Request", r.Header.Get("Authorization"))
			w.WriteHeader(status)
			fmt.Fprint(w, r.Header.Get("Authorization"), rest)
		})
		resp, err := tr.Client().Get(f.server + "/mcp")
		check(t, err)
		body, err := io.ReadAll(resp.Body)
		check(t, errors.Join(err, resp.Body.Close()))
		equal(t, resp.Header.Get("Request"), "Bearer [hidden]")
		equal(t, string(body) == "Bearer [hidden]"+rest, true)
	}
}
