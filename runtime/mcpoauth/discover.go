package mcpoauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// resourceMetadata is a server's description of itself (RFC 9728).
type resourceMetadata struct {
	Resource  string   `json:"resource"`
	Issuers   []string `json:"authorization_servers"`
	Scopes    []string `json:"scopes_supported"`
	NeedsDPoP bool     `json:"dpop_bound_access_tokens_required"`
}

// A provider is an issuer's description of itself (RFC 8414), and what the server
// wants from it.
type provider struct {
	Issuer         string   `json:"issuer"`
	AuthorizeURL   string   `json:"authorization_endpoint"`
	TokenURL       string   `json:"token_endpoint"`
	RegisterURL    string   `json:"registration_endpoint"`
	RevokeURL      string   `json:"revocation_endpoint"`
	Scopes         []string `json:"scopes_supported"`
	Grants         []string `json:"grant_types_supported"`
	AuthMethods    []string `json:"token_endpoint_auth_methods_supported"`
	PKCEMethods    []string `json:"code_challenge_methods_supported"`
	DPoPAlgorithms []string `json:"dpop_signing_alg_values_supported"`
	SendsIssuer    bool     `json:"authorization_response_iss_parameter_supported"`
	ReadsDocuments bool     `json:"client_id_metadata_document_supported"`
	EntraCloud     string   `json:"cloud_instance_name"` // only Microsoft Entra ID has one

	resource       string
	resourceScopes []string
	needsDPoP      bool
	guessed        bool // there was no metadata, so the endpoints are the default ones
	guard          guard
}

var (
	errNoMetadata = errors.New("no OAuth metadata")
	// errNoOAuth marks a server that wants a token, and shows no sign of OAuth.
	errNoOAuth = errors.New("the server may want a key in a header instead")
)

// discover finds the issuer of the server's tokens.
func (t *Transport) discover(ctx context.Context, c challenge, stored *record) (*provider, error) {
	self := origin(t.server)
	if _, err := secureURL(self); err != nil {
		if c.metadata == "" {
			err = fmt.Errorf("%w; %w", err, errNoOAuth)
		}
		return nil, fmt.Errorf("a token would cross the network in the clear: %w", err)
	}
	path := strings.TrimSuffix(t.server.EscapedPath(), "/")
	const wellKnown = "/.well-known/oauth-protected-resource"
	addresses := []string{self + wellKnown + path, self + wellKnown}
	if c.metadata != "" {
		addresses = []string{c.metadata}
	}
	m, err := fetchFirst(ctx, t.guard(stored.AllowPrivate, ""), addresses, func(m *resourceMetadata) bool { return m.Resource != "" })
	// In revision 2025-03-26 a server is its own issuer, and need publish nothing.
	legacy := errors.Is(err, errNoMetadata) && c.metadata == "" && c.refused
	switch {
	case legacy:
		m = &resourceMetadata{Resource: self + path, Issuers: []string{cmp.Or(t.opts.Issuer, self)}}
	case errors.Is(err, errNoMetadata) && !c.refused:
		return nil, fmt.Errorf("the server does not ask for a token, and has %w", err)
	case err != nil:
		return nil, fmt.Errorf("the server's metadata: %w", err)
	case !t.isPartOf(m.Resource):
		return nil, fmt.Errorf("the server's metadata is for %s, not for %s", wire.Quote(m.Resource), display(t.server))
	case len(m.Issuers) == 0:
		return nil, errors.New("the server's metadata names no authorization server")
	}

	issuer := m.Issuers[0]
	if preferred := cmp.Or(t.opts.Issuer, stored.Issuer); slices.Contains(m.Issuers, preferred) {
		issuer = preferred
	} else if t.opts.Issuer != "" {
		return nil, fmt.Errorf("the server's issuer is %s, not %q", wire.Quote(issuer), t.opts.Issuer)
	}
	g := t.guard(stored.AllowPrivate, issuer)
	p, err := describe(ctx, g, issuer)
	if errors.Is(err, errNoMetadata) && legacy && issuer == self {
		p = &provider{Issuer: self, AuthorizeURL: self + "/authorize", TokenURL: self + "/token", RegisterURL: self + "/register", guessed: true}
	} else if err != nil {
		return nil, fmt.Errorf("the issuer's metadata: %w", err)
	}
	p.resource, p.resourceScopes, p.needsDPoP, p.guard = m.Resource, m.Scopes, m.NeedsDPoP || c.needsDPoP, g
	return p, nil
}

// isPartOf reports whether the server is a resource, or lies under it. Otherwise a
// server could have the user fetch it a token that is meant for another.
func (t *Transport) isPartOf(resource string) bool {
	u, err := secureURL(resource)
	if err != nil || origin(u) != origin(t.server) {
		return false
	}
	own := t.server.Query()
	for name, values := range u.Query() { // which may choose a tenant
		if own.Has(name) && !slices.Equal(values, own[name]) {
			return false
		}
	}
	return strings.HasPrefix(t.server.EscapedPath()+"/", strings.TrimSuffix(u.EscapedPath(), "/")+"/")
}

// describe fetches an issuer's metadata, from where OAuth or OpenID Connect puts it.
func describe(ctx context.Context, g guard, issuer string) (*provider, error) {
	u, err := secureURL(issuer)
	if err != nil {
		return nil, err
	}
	const oauth, openID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	root, path := origin(u), strings.TrimSuffix(u.EscapedPath(), "/")
	addresses := []string{root + oauth + path, root + openID + path, root + path + openID}
	p, err := fetchFirst(ctx, g, addresses, func(p *provider) bool { return p.Issuer != "" })
	switch {
	case err != nil:
		return nil, err
	case p.Issuer != issuer:
		return nil, fmt.Errorf("it is for %s, but the server named %s", wire.Quote(p.Issuer), wire.Quote(issuer))
	}
	// Found now, a fault costs the user no sign-in.
	if err := g.check(ctx, p.TokenURL); err != nil {
		return nil, fmt.Errorf("token_endpoint: %w", err)
	}
	return p, nil
}

// fetchFirst returns the first document that is found. Many sites answer any path
// with a page or an error of their own, so found says what a real one has. A site
// that is failing is not taken for one that has no document.
func fetchFirst[T any](ctx context.Context, g guard, addresses []string, found func(*T) bool) (*T, error) {
	var failure error
	for _, address := range slices.Compact(addresses) {
		u, err := secureURL(address)
		if err != nil {
			return nil, err
		}
		req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
		if err != nil {
			return nil, err
		}
		status, data, err := fetch(g, req)
		if err != nil {
			return nil, err
		}
		doc := new(T)
		switch err := json.Unmarshal(data, doc); {
		case status >= 500 || status == http.StatusTooManyRequests:
			failure = fmt.Errorf("%s answered HTTP %d", display(u), status)
		case status != http.StatusOK || !found(doc):
		case err != nil:
			return nil, fmt.Errorf("%s is malformed: %w", display(u), err)
		default:
			return doc, nil
		}
	}
	return nil, cmp.Or(failure, fmt.Errorf("%w at %s", errNoMetadata, wire.Quote(addresses[0])))
}

// fetch makes a request that is answered with JSON.
func fetch(g guard, req *http.Request) (status int, body []byte, err error) {
	req.Header.Set("Accept", "application/json")
	resp, err := limited(g).Do(req)
	if err == nil {
		defer resp.Body.Close()
		status = resp.StatusCode
		body, err = io.ReadAll(resp.Body)
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = fmt.Errorf("the answer is over the limit of %s", wire.Size(maxDocument))
	}
	if err != nil {
		return 0, nil, fmt.Errorf("%s %s: %w", req.Method, display(req.URL), withoutURL(err))
	}
	return status, body, nil
}

// withoutURL drops the address from an HTTP client's error. After a redirect it
// is of the other side's choosing, and could repeat a secret.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}
