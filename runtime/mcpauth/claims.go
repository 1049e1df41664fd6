package mcpauth

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var standardScopeClaims = []string{"scope", "scp"}

// callerOf judges the claims of a token whose signature is good.
func (v *jwtVerifier) callerOf(jwt *oidc.IDToken, endpoint string) (*mcp.Caller, error) {
	var payload json.RawMessage
	var times struct {
		NotBefore float64 `json:"nbf"`
	}
	err := errors.Join(jwt.Claims(&payload), jwt.Claims(&times))
	claims := mcpjson.Raw(payload)
	switch {
	case err != nil:
		return nil, refusal("the access token has malformed claims")
	case jwt.Issuer != v.issuer:
		return nil, refusal("the access token is from another issuer")
	case !v.allowIDTokens && isIDToken(claims):
		return nil, refusal("this is an ID token; send the access token")
	case !v.isForUs(jwt.Audience, claims, endpoint):
		return nil, refusal("the access token is for another audience")
	case jwt.Expiry.IsZero():
		return nil, refusal("the access token has no expiry")
	case times.NotBefore > float64(time.Now().Add(clockSkew).Unix()):
		return nil, refusal("the access token is not valid yet")
	case jwt.Subject == "":
		return nil, refusal("the access token has no subject")
	}
	return &mcp.Caller{
		Subject: jwt.Subject, Issuer: jwt.Issuer, Expires: jwt.Expiry, Claims: claims,
		Scopes: scopesOf(claims, v.scopeClaims),
	}, nil
}

func (v *jwtVerifier) isForUs(audiences []string, claims mcpjson.Raw, endpoint string) bool {
	if len(audiences) == 0 {
		return slices.Contains(v.clientIDs, wire.Text(claims.Get("client_id")))
	}
	return slices.ContainsFunc(audiences, func(audience string) bool {
		audience = canonical(audience)
		return audience == v.audience || v.endpoints && endpoint != "" && strings.TrimSuffix(audience, "/") == canonical(endpoint)
	})
}

// isIDToken believes Cognito's and Keycloak's labels. Without one, an ID token is
// known by a claim that only OpenID Connect defines, and by granting no scope.
func isIDToken(claims mcpjson.Raw) bool {
	for _, name := range []string{"token_use", "typ"} {
		switch strings.ToLower(wire.Text(claims.Get(name))) {
		case "id":
			return true
		case "access", "bearer":
			return false
		}
	}
	has := func(name string) bool { return claims.Get(name) != nil }
	return (has("nonce") || has("at_hash") || has("c_hash")) && !slices.ContainsFunc(standardScopeClaims, has)
}

func scopesOf(claims mcpjson.Raw, names []string) (scopes []string) {
	for _, name := range names {
		scopes = union(scopes, scopesIn(claims.Get(name)))
	}
	return scopes
}

// scopesIn reads a claim that is a list, or a string of scopes between spaces.
func scopesIn(claim mcpjson.Raw) []string {
	if len(claim) > 0 && claim[0] == '[' {
		return wire.Texts(claim)
	}
	return strings.FieldsFunc(wire.Text(claim), func(r rune) bool { return r == ' ' })
}

// canonical undoes the two ways in which clients respell a resource's URL: the
// case of its scheme and host, and a lone slash for its path.
func canonical(audience string) string {
	u := parseWebURL(audience)
	if u == nil {
		return audience
	}
	if u.Host = strings.ToLower(u.Host); u.Path == "/" {
		u.Path = ""
	}
	return u.String()
}
