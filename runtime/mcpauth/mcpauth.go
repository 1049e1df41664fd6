// Package mcpauth decides who may use a server over HTTP.
//
// An [Authorizer] goes in mcphttp.Options.Auth. [New] makes an OAuth resource
// server, which accepts the JWT access tokens of one issuer or asks your
// own [Options.Verify]; [Static] accepts one fixed token. Handlers learn the
// caller from [mcp.CallerFrom], and the server enforces each feature's scopes.
//
// It fails closed: a request whose token cannot be checked is refused. Tokens
// appear in no response, error or log.
package mcpauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Options configure [New]. Resource and Issuer are required, unless both are
// left out and Verify is set: the server then publishes no metadata, and
// clients have to be given a token.
type Options struct {
	// Resource is this server's URL as clients know it, such as
	// "https://mcp.example.com/mcp". With no path, not even "/", each endpoint on
	// that host is a resource: its metadata names it, and it accepts the tokens
	// that are for it or for Resource.
	Resource string
	// Issuer is the authorization server's identifier, exactly as in the "iss"
	// claim of its tokens. It is an https URL, or an http one on loopback.
	Issuer string

	// Scopes are what clients are told to ask for when they sign in. A list
	// hides the features whose scopes the caller lacks, so name here those
	// that users should find.
	Scopes []string
	// RequiredScopes are needed for every request. Clients are told to ask for
	// them too.
	RequiredScopes []string
	// Implies maps a scope to the narrower ones that it includes, to any depth.
	Implies map[string][]string
	// ScopePrefix is what the issuer puts before this server's scopes, such as
	// "api://orders/". Clients are told to ask for scopes with it, except for those
	// of OpenID Connect, and it is removed from a token's. Leave it out of the
	// features' scopes and of the options above.
	ScopePrefix string

	// Audience must be among a JWT's "aud" values. Default: Resource.
	Audience string
	// ClientIDs admits a JWT that has no "aud", if its "client_id" is one of these.
	// Name only clients whose tokens are meant for no other server. Default: none.
	ClientIDs []string
	// ScopeClaims are the claims of a JWT that hold its caller's scopes, each a
	// list or a space-separated string. Default: "scope" and "scp".
	ScopeClaims []string
	// AllowIDTokens accepts OpenID Connect ID tokens as access tokens. By default
	// they are refused: they prove a sign-in to a client, and grant no access.
	AllowIDTokens bool
	// KeysURL is where the issuer publishes its JSON Web Key Set. Default: the
	// jwks_uri in the issuer's OAuth or OpenID Connect metadata. It may be an
	// http URL, for a private network: whoever can alter that traffic can forge tokens.
	KeysURL string
	// HTTPClient fetches the metadata and keys. Default: [http.DefaultClient].
	HTTPClient *http.Client

	// Verify returns the caller that a bearer token stands for, where tokens are
	// not JWTs or need other rules. It replaces the built-in check, so the options
	// from Audience to HTTPClient cannot be set with it. It must make sure that the
	// token was issued for this server, and is called concurrently. If there is an
	// Issuer, it is called a second time for a request that lacks a scope.
	//
	// An error that wraps [ErrInvalidToken] refuses the token, with status 401.
	// Any other means that the token could not be checked: the status is 503, and
	// the error is logged without the token. Clients see the text of neither.
	//
	// The caller needs a Subject, because it owns sessions and tasks by that
	// name. One whose Expires has passed is refused.
	Verify func(ctx context.Context, token string) (*mcp.Caller, error)

	// ErrorLog is told why tokens cannot be checked, at most once a second.
	// Default: standard error.
	ErrorLog io.Writer
}

// ErrInvalidToken is how [Options.Verify] refuses a token.
var ErrInvalidToken = errors.New("the access token is not valid")

// An Authorizer checks the bearer token of each request. It implements
// mcphttp.Authorizer, and is safe for concurrent use.
type Authorizer struct {
	verify   func(r *http.Request, token string) (*mcp.Caller, error)
	jwts     bool // verify is the built-in check
	prefix   scopePrefix
	signIn   []string // the scopes to ask for
	required []string
	implies  map[string][]string
	metadata *metadata // nil without an issuer
	log      faultLog
}

// New returns an OAuth resource server. It fails only for wrong options: the
// issuer is first contacted when a token comes, so it need not be up yet.
func New(o Options) (*Authorizer, error) {
	a := &Authorizer{
		jwts:     o.Verify == nil,
		prefix:   scopePrefix(o.ScopePrefix),
		signIn:   union(o.RequiredScopes, o.Scopes),
		required: slices.Clone(o.RequiredScopes),
		implies:  map[string][]string{},
	}
	a.log.w = cmp.Or[io.Writer](o.ErrorLog, os.Stderr)
	err := checkScopes(a.signIn)
	for broad, narrow := range o.Implies {
		a.implies[broad] = slices.Clone(narrow)
		err = cmp.Or(err, checkScopes(union([]string{broad}, narrow)))
	}
	if o.ScopePrefix != "" && !isScope(o.ScopePrefix) {
		err = fmt.Errorf("mcpauth.Options.ScopePrefix must be printable ASCII with no spaces, quotes or backslashes; got %q", o.ScopePrefix)
	}
	if err == nil && (o.Verify == nil || o.Resource != "" || o.Issuer != "") {
		a.metadata, err = newMetadata(o.Resource, o.Issuer, a.prefix.add(a.signIn))
	}
	switch {
	case err != nil:
		return nil, err
	case o.Verify == nil:
		jwts, err := newJWTVerifier(o)
		if err != nil {
			return nil, err
		}
		a.verify = func(r *http.Request, token string) (*mcp.Caller, error) {
			return jwts.verify(r.Context(), token, a.metadata.endpoint(r))
		}
	case o.Audience != "" || len(o.ClientIDs) > 0 || len(o.ScopeClaims) > 0 || o.AllowIDTokens || o.KeysURL != "" || o.HTTPClient != nil:
		return nil, errors.New("mcpauth.Options.Verify replaces the check that Audience, ClientIDs, ScopeClaims, AllowIDTokens, KeysURL and HTTPClient configure; leave them out")
	default:
		a.verify = func(r *http.Request, token string) (*mcp.Caller, error) { return o.Verify(r.Context(), token) }
	}
	return a, nil
}

// Static returns an authorizer that accepts one token, compared in constant
// time. Whoever has it is the caller "static", with the given scopes.
//
// White space and a byte-order mark around the token are ignored, so it can
// come straight from a file. An empty token is an error.
func Static(token string, scopes ...string) (*Authorizer, error) {
	token = strings.TrimSpace(strings.TrimPrefix(token, "\ufeff"))
	if token == "" {
		return nil, errors.New("the static token is empty; make one with: openssl rand -hex 32")
	}
	if !visibleASCII(token) || len(token) > maxTokenBytes {
		return nil, errors.New("the static token must be printable ASCII with no spaces, and at most 32 KiB")
	}
	if err := checkScopes(scopes); err != nil {
		return nil, err
	}
	// Comparing digests hides the token's length as well.
	want, scopes := sha256.Sum256([]byte(token)), slices.Clone(scopes)
	return New(Options{Verify: func(_ context.Context, token string) (*mcp.Caller, error) {
		if got := sha256.Sum256([]byte(token)); subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			return nil, ErrInvalidToken
		}
		return &mcp.Caller{Subject: "static", Scopes: scopes}, nil
	}})
}

func visibleASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}
