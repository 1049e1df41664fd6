package mcpoauth

import (
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"net/http"
	"testing"

	"github.com/go-jose/go-jose/v4"
)

func TestStoredClientCredentialsAreRepeatedWithNoOptions(t *testing.T) {
	f, store := local(t), new(memoryStore)
	_ = f.fails(f.transport(Options{Grant: ClientCredentials(), ClientID: "job", ClientSecret: "SECRET-wrong"}), "Basic [hidden]")
	_, err := f.transport(Options{Store: store, Grant: ClientCredentials(), ClientID: "job", ClientSecret: "SECRET-client"}).SignIn(t.Context())
	check(t, err)
	f.expire()
	later := f.transport(Options{Store: store})
	f.answers(later, "read", http.StatusOK)
	f.answers(later, "write", http.StatusOK)
	f.happened(credentialsGrant, credentialsGrant, credentialsGrant, credentialsGrant)
}

func TestEveryKindOfClientKeySigns(t *testing.T) {
	ec, err := ecdsa.GenerateKey(elliptic.P384(), rand.Reader)
	check(t, err)
	rs, err := rsa.GenerateKey(rand.Reader, 1024)
	check(t, err)
	_, ed, err := ed25519.GenerateKey(rand.Reader)
	check(t, err)
	for alg, key := range map[jose.SignatureAlgorithm]crypto.Signer{jose.ES384: ec, jose.RS256: rs, jose.EdDSA: ed} {
		f, sent := local(t), make(chan string, 1)
		f.route("/token", func(w http.ResponseWriter, r *http.Request) {
			sent <- r.FormValue("client_assertion")
			f.with(func() { f.issue(w, r) })
		})
		f.answers(f.transport(Options{Grant: ClientCredentials(), ClientID: "job", ClientKey: key, ClientKeyID: "k1"}), "", http.StatusOK)
		signed, err := jose.ParseSignedCompact(<-sent, []jose.SignatureAlgorithm{alg})
		check(t, err)
		payload, err := signed.Verify(key.Public())
		check(t, err)
		var c claims
		check(t, json.Unmarshal(payload, &c))
		equal(t, []string{c.Issuer, c.Subject, c.Audience, signed.Signatures[0].Header.KeyID}, []string{"job", "job", f.issuer, "k1"})
	}
}

func TestWorkloadIsAskedForANewJWTEachTime(t *testing.T) {
	f, jwt := local(t), "SECRET-assertion\n"
	tr := f.transport(Options{Grant: WorkloadIdentity(func(_ context.Context, audience string) (string, error) {
		equal(t, audience, f.issuer)
		return jwt, nil
	})})
	f.answers(tr, "", http.StatusOK)
	f.expire()
	jwt = "SECRET-expired"
	_ = f.fails(tr, "invalid_grant")
	f.happened(assertionGrant, assertionGrant)
}

func TestOnlyAnIdentityAssertionIsPassedToTheIssuer(t *testing.T) {
	f := local(t)
	tr := f.transport(Options{ClientID: "app", Grant: EnterpriseManaged(IdentityProvider{
		TokenURL: f.issuer + "/idp",
		IDToken:  func(context.Context) (string, error) { return "SECRET-id", nil },
	})})
	issues := func(kind string) {
		f.route("/idp", func(w http.ResponseWriter, _ *http.Request) {
			reply(w, http.StatusOK, object{"access_token": "SECRET-assertion", "issued_token_type": "urn:ietf:params:oauth:token-type:" + kind})
		})
	}
	issues("access_token")
	_ = f.fails(tr, "not an identity assertion")
	issues("id-jag")
	f.answers(tr, "", http.StatusOK)
	f.happened(assertionGrant)
}

func TestProofKeyOutlivesTheProcessAndARefresh(t *testing.T) {
	f, store := local(t), new(memoryStore)
	f.metadata["dpop_signing_alg_values_supported"] = []string{"ES256"}
	keys, ids := map[string]int{}, map[string]bool{}
	note := func(r *http.Request) {
		signed, err := jose.ParseSignedCompact(r.Header.Get("DPoP"), []jose.SignatureAlgorithm{jose.ES256})
		if err != nil {
			t.Error(err)
			return
		}
		key := signed.Signatures[0].Header.JSONWebKey
		payload, _ := signed.Verify(key)
		var c claims
		if json.Unmarshal(payload, &c) != nil || !key.IsPublic() || c.URL != "http://"+r.Host+r.URL.Path {
			t.Errorf("got the proof %s", payload)
		}
		thumbprint, _ := key.Thumbprint(crypto.SHA256)
		f.with(func() { keys[string(thumbprint)]++; ids[c.ID] = true })
	}
	echo := f.app
	f.app = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { note(r); echo.ServeHTTP(w, r) })
	f.route("/token", func(w http.ResponseWriter, r *http.Request) { note(r); f.with(func() { f.issue(w, r) }) })

	f.answers(f.transport(Options{Store: store, Authorize: f.approve, DPoP: true}), "", http.StatusOK)
	f.expire()
	f.answers(f.transport(Options{Store: store}), "", http.StatusOK)
	f.with(func() { equal(t, []int{len(keys), len(ids)}, []int{1, 4}) })
}

func TestUserWhoSignsInDoesNotBecomeTheStoredProgram(t *testing.T) {
	f, store := local(t), new(memoryStore)
	f.answers(f.transport(Options{Store: store, Grant: ClientCredentials(), ClientID: "job", ClientSecret: "SECRET-client"}), "write", http.StatusOK)
	_, err := f.transport(Options{Store: store, Authorize: f.approve}).SignIn(t.Context())
	check(t, err)
	f.happened(credentialsGrant, credentialsGrant, "register", "authorize read", codeGrant)
}

func TestSignOutSendsTheStoredClientsOwnSecret(t *testing.T) {
	f, store := local(t), new(memoryStore)
	f.answers(f.transport(Options{Store: store, Grant: ClientCredentials(), ClientID: "job", ClientSecret: "SECRET-client"}), "", http.StatusOK)
	sent := make(chan string, 1)
	f.route("/revoke", func(_ http.ResponseWriter, r *http.Request) {
		id, secret, _ := r.BasicAuth()
		sent <- id + " " + secret
	})
	check(t, f.transport(Options{Store: store, ClientID: "other", ClientSecret: "SECRET-other"}).SignOut(t.Context()))
	equal(t, <-sent, "job SECRET-client")
}
