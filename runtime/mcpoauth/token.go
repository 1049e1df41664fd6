package mcpoauth

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const (
	// A token is renewed a tenth of its life before it expires, but at most this early.
	renewalMargin = 30 * time.Second
	// longestLife is where an expiry counts as never.
	longestLife = 100 * 365 * 24 * time.Hour
)

// obtain asks the issuer for a token, and returns a copy of r that has it.
func (t *Transport) obtain(ctx context.Context, r *record, form url.Values) (*record, error) {
	form.Set("resource", r.Resource)
	var via http.RoundTripper = t.guard(r.AllowPrivate, r.Issuer)
	if r.ProofKey != nil {
		via = proving{t, r.ProofKey, via}
	}
	ask := func() (*oauth2.Token, error) {
		c, form, err := t.authenticate(r, form)
		if err != nil {
			return nil, err
		}
		return requestToken(ctx, via, r.TokenURL, c, form, r.Access)
	}
	token, err := ask()
	if e, ok := errors.AsType[*refusal](err); ok && e.code == useNonce {
		token, err = ask()
	}
	if err != nil {
		return nil, err
	}

	next := *r
	next.Access, next.Bound = token.AccessToken, r.ProofKey != nil && strings.EqualFold(token.TokenType, "DPoP")
	if r.Grant == codeGrant { // other grants are simply repeated
		next.Refresh = token.RefreshToken
	}
	if scope, _ := token.Extra("scope").(string); scope != "" {
		next.Scopes = strings.Fields(scope)
	}
	next.RenewAt = time.Time{}
	if !token.Expiry.IsZero() {
		next.RenewAt = token.Expiry.Add(-min(time.Until(token.Expiry)/10, renewalMargin)).Round(0) // by the wall clock, which runs during sleep
	}
	return &next, nil
}

// authenticate returns the client of r, and a copy of form that has its assertion
// if it proves itself with one.
func (t *Transport) authenticate(r *record, form url.Values) (client, url.Values, error) {
	c, form := r.Client, maps.Clone(form)
	switch c.Method {
	case authBasic, authPost:
		if t.fits(r) { // a secret in the options may be newer
			c.Secret = cmp.Or(t.opts.ClientSecret, c.Secret)
		}
	case authJWT:
		assertion, err := t.clientAssertion(c.ID, r.Issuer)
		if err != nil {
			return c, nil, err
		}
		form.Set("client_assertion_type", "urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
		form.Set("client_assertion", assertion)
		fallthrough
	default:
		c.Secret = ""
	}
	return c, form, nil
}

// requestToken makes one request of a token endpoint. It uses the configuration
// for client credentials whatever the grant, as only that takes extra parameters
// for all of them, and a refresh too must name its resource.
func requestToken(ctx context.Context, via http.RoundTripper, address string, c client, form url.Values, secrets ...string) (*oauth2.Token, error) {
	config := clientcredentials.Config{ClientID: c.ID, ClientSecret: c.Secret, TokenURL: address, EndpointParams: form, AuthStyle: oauth2.AuthStyleInParams}
	if c.Method == authBasic {
		config.AuthStyle = oauth2.AuthStyleInHeader
	}
	token, err := config.Token(context.WithValue(ctx, oauth2.HTTPClient, limited(via)))
	if e, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		secrets = append(secrets, secretsOf(c, form)...)
		return nil, &refusal{e.Response.StatusCode, redact(e.ErrorCode, secrets...), redact(e.ErrorDescription, secrets...)}
	} else if err != nil {
		return nil, fmt.Errorf("POST %s: %w", wire.Quote(address), withoutURL(err))
	}
	return token, nil
}

// secretsOf lists the secrets in a request, as they are and as they are sent.
func secretsOf(c client, form url.Values) []string {
	var secrets []string
	if c.Secret != "" {
		secret := url.QueryEscape(c.Secret)
		secrets = []string{base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(c.ID) + ":" + secret)), c.Secret, secret}
	}
	for _, name := range []string{"code", "code_verifier", "refresh_token", "token", "assertion", "client_assertion", "subject_token"} {
		secrets = append(secrets, form.Get(name), url.QueryEscape(form.Get(name)))
	}
	return secrets
}
