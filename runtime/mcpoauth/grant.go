package mcpoauth

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// The grant types of OAuth.
const (
	codeGrant        = "authorization_code"
	refreshGrant     = "refresh_token"
	credentialsGrant = "client_credentials"
	assertionGrant   = "urn:ietf:params:oauth:grant-type:jwt-bearer"
	exchangeGrant    = "urn:ietf:params:oauth:grant-type:token-exchange"
)

// A Grant is a way to get tokens with no user at hand, for [Options.Grant]. It is
// used again when a token expires. If the issuer refuses it, the request fails.
type Grant struct {
	name      string
	check     func(*Options) error
	assertion func(ctx context.Context, t *Transport, r *record) (string, error)
}

// ClientCredentials has the client act as itself. It needs [Options.ClientSecret]
// or [Options.ClientKey]. With a secret, any transport that shares the store can
// renew the token.
func ClientCredentials() *Grant {
	return &Grant{name: credentialsGrant, check: func(o *Options) error {
		if o.ClientSecret == "" && o.ClientKey == nil {
			return errors.New("client credentials need a client id, and its secret or key")
		}
		return nil
	}}
}

// WorkloadIdentity trades a JWT from the platform that the program runs on, such
// as a Kubernetes service account's, for a token (RFC 7523). jwt is called for each
// token, with the issuer that the JWT is for.
func WorkloadIdentity(jwt func(ctx context.Context, audience string) (string, error)) *Grant {
	return &Grant{
		name: assertionGrant,
		check: func(*Options) error {
			if jwt == nil {
				return errors.New("workload identity needs a function that gives the JWT")
			}
			return nil
		},
		assertion: func(ctx context.Context, _ *Transport, r *record) (string, error) {
			text, err := jwt(ctx, r.Issuer)
			if err != nil {
				return "", fmt.Errorf("getting the workload's JWT: %w", err)
			}
			return strings.TrimSpace(text), nil // it is often read from a file
		},
	}
}

// An IdentityProvider is where a company's user has already signed in to the program.
type IdentityProvider struct {
	// TokenURL is its token endpoint.
	TokenURL string
	// ClientID and ClientSecret are the program's there. The secret is optional.
	ClientID, ClientSecret string
	// IDToken returns the user's current ID token.
	IDToken func(ctx context.Context) (string, error)
}

// EnterpriseManaged has a company's identity provider vouch for the user to the
// server's issuer, so that the user is not asked again (an identity assertion
// grant, or ID-JAG). [Options.ClientID] is the program's id at that issuer.
func EnterpriseManaged(idp IdentityProvider) *Grant {
	return &Grant{name: assertionGrant, check: idp.check, assertion: idp.exchange}
}

func (idp IdentityProvider) check(o *Options) error {
	if _, err := secureURL(idp.TokenURL); err != nil {
		return fmt.Errorf("the identity provider's TokenURL: %w", err)
	}
	if idp.IDToken == nil || o.ClientID == "" && o.ClientMetadataURL == "" {
		return errors.New("enterprise-managed authorization needs an IDToken function, and a client id at the server's issuer")
	}
	return nil
}

// exchange trades the user's ID token for an assertion that is good for r alone.
func (idp IdentityProvider) exchange(ctx context.Context, t *Transport, r *record) (string, error) {
	const assertionType = "urn:ietf:params:oauth:token-type:id-jag"
	idToken, err := idp.IDToken(ctx)
	if err != nil {
		return "", fmt.Errorf("getting the user's ID token: %w", err)
	}
	form := withScopes(r.Scopes, url.Values{
		"grant_type":           {exchangeGrant},
		"requested_token_type": {assertionType},
		"subject_token_type":   {"urn:ietf:params:oauth:token-type:id_token"},
		"subject_token":        {strings.TrimSpace(idToken)},
		"audience":             {r.Issuer},
		"resource":             {r.Resource},
	})
	// The program chose this address, so it may be private.
	token, err := requestToken(ctx, t.guard(true, ""), idp.TokenURL, client{ID: idp.ClientID, Secret: idp.ClientSecret}, form)
	if err != nil {
		return "", fmt.Errorf("at the identity provider: %w", err)
	}
	// Any other kind of token is not for the server's issuer to see.
	if kind, _ := token.Extra("issued_token_type").(string); kind != assertionType {
		return "", errors.New("the identity provider issued a token that is not an identity assertion (ID-JAG)")
	}
	return token.AccessToken, nil
}

// grantOf returns the grant in the options, or else one that r has all it takes to
// repeat, or nil.
func (t *Transport) grantOf(r *record) *Grant {
	if t.opts.Grant == nil && r.Grant == credentialsGrant && r.Client.Secret != "" {
		return ClientCredentials()
	}
	return t.opts.Grant
}

// useGrant returns a copy of r with a token for its scopes.
func (t *Transport) useGrant(ctx context.Context, g *Grant, r *record) (*record, error) {
	form := withScopes(r.Scopes, url.Values{"grant_type": {g.name}})
	if g.assertion != nil {
		assertion, err := g.assertion(ctx, t, r)
		if err != nil {
			return nil, err
		}
		form.Set("assertion", assertion)
	}
	return t.obtain(ctx, r, form)
}

func withScopes(scopes []string, form url.Values) url.Values {
	if len(scopes) > 0 {
		form.Set("scope", strings.Join(scopes, " "))
	}
	return form
}
