package mcpoauth

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// The ways for a client to prove itself to the token endpoint.
const (
	authNone  = "none"
	authBasic = "client_secret_basic"
	authPost  = "client_secret_post"
	authJWT   = "private_key_jwt"
)

// ErrNeedsClient is wrapped by the error for an issuer that will not register a
// client. Someone has to register one there, and give it as [Options.ClientID].
var ErrNeedsClient = errors.New("signing in needs the id of a registered client")

// A client is this program as one issuer knows it.
type client struct {
	ID          string    `json:"id,omitempty"`
	Secret      string    `json:"secret,omitempty"`
	Expires     time.Time `json:"expires,omitzero"`
	Method      string    `json:"method,omitempty"`
	RedirectURL string    `json:"redirectURL,omitempty"`
	// Given is set if a person registered it, and Registered if we did.
	Given      bool `json:"given,omitempty"`
	Registered bool `json:"registered,omitempty"`
}

// knownClient returns the client to use without registering, in the order that the
// specification sets. If there is none, its ID is empty.
func (t *Transport) knownClient(p *provider, stored *record) (client, error) {
	o, c := &t.opts, stored.Client
	switch sameIssuer := stored.Issuer == p.Issuer; {
	case c.Given && !sameIssuer:
		return c, fmt.Errorf("client %q belongs to %s, but the server's issuer is now %s; if that is right, sign out first",
			c.ID, wire.Quote(stored.Issuer), wire.Quote(p.Issuer))
	case c.Given || o.ClientID != "":
		c = client{ID: cmp.Or(o.ClientID, c.ID), Secret: cmp.Or(o.ClientSecret, c.Secret), RedirectURL: c.RedirectURL, Given: true}
	case o.ClientMetadataURL != "" && p.ReadsDocuments:
		c = client{ID: o.ClientMetadataURL}
	case c.Registered && sameIssuer && (c.Expires.IsZero() || time.Now().Before(c.Expires)):
		return c, nil
	default:
		return client{}, nil
	}
	c.Method = p.authMethod(c.Secret)
	if o.ClientKey != nil {
		c.Method = authJWT
	}
	return c, nil
}

// authMethod chooses how to send a secret, which may be empty.
func (p *provider) authMethod(secret string) string {
	if secret == "" {
		return authNone
	}
	return p.firstSupported(authBasic, authPost, authNone)
}

// firstSupported returns the first method that the issuer lists, or else the first.
func (p *provider) firstSupported(methods ...string) string {
	i := slices.IndexFunc(methods, func(m string) bool { return slices.Contains(p.AuthMethods, m) })
	return methods[max(i, 0)]
}

// registration is the request of RFC 7591.
type registration struct {
	Name          string   `json:"client_name"`
	Type          string   `json:"application_type"`
	RedirectURLs  []string `json:"redirect_uris"`
	Grants        []string `json:"grant_types"`
	ResponseTypes []string `json:"response_types"`
	Method        string   `json:"token_endpoint_auth_method"`
}

// register has the issuer make a client.
func (t *Transport) register(ctx context.Context, p *provider, redirect *url.URL) (client, error) {
	if p.RegisterURL == "" {
		return client{}, fmt.Errorf("%s does not let clients register themselves, so %w", wire.Quote(p.Issuer), ErrNeedsClient)
	}
	want := registration{
		Name:          t.opts.ClientName,
		Type:          "native",
		RedirectURLs:  []string{redirect.String()},
		Grants:        []string{codeGrant},
		ResponseTypes: []string{"code"},
		Method:        p.firstSupported(authNone, authBasic, authPost),
	}
	if redirect.Scheme == "https" && !isLoopback(redirect) {
		want.Type = "web"
	}
	if p.supports(refreshGrant) {
		want.Grants = append(want.Grants, refreshGrant)
	}
	body, err := json.Marshal(want)
	if err != nil {
		return client{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, p.RegisterURL, bytes.NewReader(body))
	if err != nil {
		return client{}, fmt.Errorf("registration_endpoint: %w", withoutURL(err))
	}
	req.Header.Set("Content-Type", "application/json")
	status, data, err := fetch(p.guard, req)
	if err != nil {
		return client{}, fmt.Errorf("registering a client: %w", err)
	}

	var got struct {
		ID      string `json:"client_id"`
		Secret  string `json:"client_secret"`
		Expires int64  `json:"client_secret_expires_at"`
		Method  string `json:"token_endpoint_auth_method"`
	}
	_ = json.Unmarshal(data, &got) // only the id is needed
	if status/100 != 2 || got.ID == "" {
		refused := refusalIn(status, data, got.Secret)
		switch {
		case p.guessed:
			return client{}, fmt.Errorf("there is no OAuth metadata, and no client can be registered; %w", errNoOAuth)
		case status/100 == 4 && status != http.StatusTooManyRequests:
			return client{}, fmt.Errorf("registering a client: %w; %w", refused, ErrNeedsClient)
		}
		return client{}, fmt.Errorf("registering a client: %w", refused)
	}
	c := client{ID: got.ID, Secret: got.Secret, Method: cmp.Or(got.Method, p.authMethod(got.Secret)), RedirectURL: redirect.String(), Registered: true}
	if expires := time.Unix(got.Expires, 0); got.Expires > 0 && expires.Before(time.Now().Add(longestLife)) {
		c.Expires = expires
	}
	return c, nil
}

// supports reports whether the issuer lists a grant, or lists none.
func (p *provider) supports(grant string) bool {
	return len(p.Grants) == 0 || slices.Contains(p.Grants, grant)
}
