package mcpauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const (
	// trustPeriod is how long keys, and the verdicts that rest on them, are
	// kept. go-oidc alone would trust a withdrawn key until it met a new one.
	trustPeriod = 10 * time.Minute
	// maxVerdicts bounds the tokens remembered as good.
	maxVerdicts = 4096
	// clockSkew is how far the issuer's clock may be ahead of ours.
	clockSkew = 30 * time.Second
)

// jwtConfig has go-oidc check the signature, by any public-key algorithm. The
// claims are checked in callerOf, so that each refusal can name its reason.
var jwtConfig = &oidc.Config{
	SupportedSigningAlgs: []string{
		oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA,
	},
	SkipIssuerCheck: true, SkipClientIDCheck: true, SkipExpiryCheck: true,
}

// A jwtVerifier accepts the JWTs that one issuer signs for one audience.
type jwtVerifier struct {
	issuer, audience, keysURL string
	endpoints                 bool // an endpoint's own URL is an audience too
	clientIDs, scopeClaims    []string
	allowIDTokens             bool
	client                    *http.Client

	mu    sync.Mutex
	trust *trust
}

// A trust is what has been learned from the issuer in one trustPeriod.
type trust struct {
	ends     time.Time
	keys     *oidc.RemoteKeySet
	verdicts map[[sha256.Size]byte]*mcp.Caller // by the digest of token and endpoint; guarded by jwtVerifier.mu
}

func newJWTVerifier(o Options) (*jwtVerifier, error) {
	if o.KeysURL != "" && parseWebURL(o.KeysURL) == nil {
		return nil, fmt.Errorf("mcpauth.Options.KeysURL must be an http or https URL; got %q", o.KeysURL)
	}
	if slices.Contains(o.ClientIDs, "") || slices.Contains(o.ScopeClaims, "") {
		return nil, errors.New("mcpauth.Options.ClientIDs and ScopeClaims cannot hold an empty name")
	}
	if len(o.ScopeClaims) == 0 {
		o.ScopeClaims = standardScopeClaims
	}
	return &jwtVerifier{
		issuer: o.Issuer, audience: canonical(cmp.Or(o.Audience, o.Resource)), keysURL: o.KeysURL,
		endpoints: o.Audience == "", clientIDs: slices.Clone(o.ClientIDs), scopeClaims: slices.Clone(o.ScopeClaims),
		allowIDTokens: o.AllowIDTokens, client: cmp.Or(o.HTTPClient, http.DefaultClient),
	}, nil
}

// verify leaves the expiry of a remembered token to [Authorizer.identify].
// endpoint is the URL that was asked for, if that is a resource of its own.
func (v *jwtVerifier) verify(ctx context.Context, token, endpoint string) (*mcp.Caller, error) {
	digest := sha256.Sum256(append(append([]byte(token), ' '), endpoint...))
	trusted, caller := v.recall(digest)
	if caller != nil {
		return caller, nil
	}
	check := &signatureCheck{keys: trusted.keys}
	jwt, err := oidc.NewVerifier(v.issuer, check, jwtConfig).Verify(ctx, token)
	switch {
	case check.outage != nil:
		return nil, check.outage
	case err != nil: // its text may quote the token
		return nil, refusal("the access token is not a JWT signed by this server's issuer")
	}
	if caller, err = v.callerOf(jwt, endpoint); err != nil {
		return nil, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(trusted.verdicts) >= maxVerdicts {
		clear(trusted.verdicts)
	}
	trusted.verdicts[digest] = caller
	return caller, nil
}

func (v *jwtVerifier) recall(digest [sha256.Size]byte) (*trust, *mcp.Caller) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if now := time.Now(); v.trust == nil || now.After(v.trust.ends) {
		v.trust = &trust{now.Add(trustPeriod), newKeySet(v.issuer, v.keysURL, v.client), map[[sha256.Size]byte]*mcp.Caller{}}
	}
	return v.trust, v.trust.verdicts[digest]
}
