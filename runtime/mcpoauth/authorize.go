package mcpoauth

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"golang.org/x/oauth2"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const (
	defaultRedirectURL = "http://127.0.0.1:0/callback"
	// offlineAccess is the scope with which OpenID Connect asks for a refresh token.
	offlineAccess = "offline_access"
)

// askUser runs the authorization code flow, and returns a copy of r with its token.
func (t *Transport) askUser(ctx context.Context, p *provider, r *record) (*record, error) {
	// Entra and Cognito have PKCE without saying so. Whoever registered a client by
	// hand has chosen its issuer, and can know.
	unstated := len(p.PKCEMethods) == 0 && (r.Client.Given || p.guessed)
	if !unstated && !slices.Contains(p.PKCEMethods, "S256") {
		return nil, fmt.Errorf("%s does not say that it supports PKCE with S256", wire.Quote(p.Issuer))
	}
	if err := p.guard.check(ctx, p.AuthorizeURL); err != nil {
		return nil, fmt.Errorf("the issuer's authorization_endpoint: %w", err)
	}
	back, err := t.prepareClient(ctx, p, r)
	if err != nil {
		return nil, err
	}
	defer back.close()

	state, verifier := rand.Text(), oauth2.GenerateVerifier()
	params := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier), oauth2.SetAuthURLParam("resource", r.Resource)}
	// Alone, it would take the place of the issuer's default scopes.
	if len(r.Scopes) > 0 && slices.Contains(p.Scopes, offlineAccess) {
		r.Scopes = union(r.Scopes, []string{offlineAccess})
		// OpenID Connect ignores it without a prompt. Entra does not, and there a
		// prompt shuts out every user for whom an administrator has to consent.
		if p.EntraCloud == "" {
			params = append(params, oauth2.SetAuthURLParam("prompt", "consent"))
		}
	}
	config := oauth2.Config{ClientID: r.Client.ID, RedirectURL: back.url.String(), Scopes: r.Scopes, Endpoint: oauth2.Endpoint{AuthURL: p.AuthorizeURL}}
	answer, err := back.await(ctx, state, func(ctx context.Context) (string, error) {
		return t.opts.Authorize(ctx, config.AuthCodeURL(state, params...))
	})
	if err != nil {
		return nil, err
	}
	code, err := p.codeIn(answer)
	if err != nil {
		return nil, err
	}
	return t.obtain(ctx, r, url.Values{"grant_type": {codeGrant}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {config.RedirectURL}})
}

// prepareClient opens the redirect URL, and sets the client of r to one that may use it.
func (t *Transport) prepareClient(ctx context.Context, p *provider, r *record) (*callback, error) {
	if c := r.Client; c.Registered {
		// Not every issuer lets the port vary. If this one is taken, register again.
		if t.opts.RedirectURL == "" || sameButForPort(t.opts.RedirectURL, c.RedirectURL) {
			if back, err := listen(c.RedirectURL); err == nil {
				return back, nil
			}
		}
		r.Client = client{}
	}
	r.Client.RedirectURL = cmp.Or(t.opts.RedirectURL, r.Client.RedirectURL, defaultRedirectURL)
	back, err := listen(r.Client.RedirectURL)
	if err != nil || r.Client.ID != "" {
		return back, err
	}
	if r.Client, err = t.register(ctx, p, back.url); err != nil {
		back.close()
		return nil, err
	}
	return back, nil
}

// sameButForPort reports whether a redirect URL is the wanted one, whose port 0 is any.
func sameButForPort(wanted, registered string) bool {
	w, errWanted := url.Parse(wanted)
	r, errRegistered := url.Parse(registered)
	if errWanted != nil || errRegistered != nil {
		return false
	}
	if w.Port() == "0" && w.Hostname() == r.Hostname() {
		w.Host = r.Host
	}
	return w.String() == r.String()
}

// codeIn returns the code in the query of a redirect. Nothing in it is believed,
// not even an error, until it is known to come from this issuer (RFC 9207).
func (p *provider) codeIn(answer url.Values) (string, error) {
	switch issuers, named := answer["iss"]; {
	case named && !slices.Equal(issuers, []string{p.Issuer}):
		return "", fmt.Errorf("the redirect comes from %s, not from %s", wire.Quote(issuers[len(issuers)-1]), wire.Quote(p.Issuer))
	case !named && p.SendsIssuer:
		return "", fmt.Errorf("the redirect names no issuer, though %s says that its redirects do", wire.Quote(p.Issuer))
	case answer.Has("error"):
		return "", &refusal{code: cmp.Or(answer.Get("error"), "error"), description: answer.Get("error_description")}
	case answer.Get("code") == "":
		return "", errors.New("the redirect has no code")
	}
	return answer.Get("code"), nil
}
