package mcpauth

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// maxHeldBytes bounds what a token's own scopes add to a challenge. Proxies
// such as nginx refuse a response with over 4 KiB of headers.
const maxHeldBytes = 2 << 10

// openIDScopes are spelled the same at every issuer.
var openIDScopes = []string{"openid", "profile", "email", "address", "phone", "offline_access"}

// A scopePrefix is [Options.ScopePrefix].
type scopePrefix string

// add returns the server's scopes as a client has to ask for them.
func (p scopePrefix) add(scopes []string) []string {
	full := slices.Clone(scopes)
	for i, scope := range full {
		if !p.isIn(scope) && !slices.Contains(openIDScopes, scope) {
			full[i] = string(p) + scope
		}
	}
	return full
}

// remove returns a token's scopes as the server knows them, in a new slice.
func (p scopePrefix) remove(scopes []string) []string {
	short := slices.Clone(scopes)
	for i, scope := range short {
		short[i] = strings.TrimPrefix(scope, string(p))
	}
	return short
}

func (p scopePrefix) isIn(scope string) bool { return strings.HasPrefix(scope, string(p)) }

// stepUp returns what a client should ask for to gain the needed scopes. That
// includes what its token has: some clients ask for just what the challenge
// names, and would trade one scope for another at every sign-in.
func (a *Authorizer) stepUp(r *http.Request, needed []string) []string {
	scopes, size := a.prefix.add(needed), 0
	for _, scope := range a.held(r) {
		// MCP leaves it to the client to ask for a refresh token.
		if !isScope(scope) || scope == "offline_access" || slices.Contains(scopes, scope) {
			continue
		}
		if size += len(scope) + 1; size > maxHeldBytes {
			break
		}
		scopes = append(scopes, scope)
	}
	return scopes
}

// held returns the scopes that the request's token was asked for with. Roles and
// implied scopes are not among them, as a sign-in that names those is refused.
func (a *Authorizer) held(r *http.Request) []string {
	if r == nil || a.metadata == nil {
		return nil
	}
	token, _ := bearerToken(r)
	if token == "" {
		return nil
	}
	caller, err := a.verify(r, token)
	if err != nil || caller == nil {
		return nil
	}
	scopes := caller.Scopes
	if a.jwts {
		scopes = scopesOf(caller.Claims, standardScopeClaims)
	}
	if slices.ContainsFunc(scopes, a.prefix.isIn) {
		return scopes // the issuer writes them in full, so the rest are other servers'
	}
	return a.prefix.add(scopes)
}

func isScope(s string) bool {
	return s != "" && visibleASCII(s) && !strings.ContainsAny(s, `"\`)
}

func checkScopes(scopes []string) error {
	for _, scope := range scopes {
		if !isScope(scope) {
			return fmt.Errorf("%q is not a scope: give each one separately, in printable ASCII with no spaces, quotes or backslashes", scope)
		}
	}
	return nil
}

// union returns a new slice: all of a, then what b adds.
func union(a, b []string) []string {
	all := slices.Clone(a)
	for _, s := range b {
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all
}
