package mcpoauth

import (
	"net/http"
	"regexp"
	"strings"
)

// The error codes of a challenge that change what is done.
const (
	insufficientScope = "insufficient_scope"
	useNonce          = "use_dpop_nonce"
)

// A challenge is what a server's refusal says about signing in.
type challenge struct {
	refused   bool // false if the server was not seen to ask for a token
	code      string
	scopes    []string
	metadata  string // the address of the resource's metadata
	needsDPoP bool
}

// challengeItem matches a scheme, or a parameter with its value, quoted or bare.
var challengeItem = regexp.MustCompile(`([^\s,="]+)(\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?`)

var escaped = regexp.MustCompile(`\\(.)`)

// challengeOf reads the Bearer and DPoP challenges of a 401 or a 403, and reports
// whether a token could help. A 401 with no challenge at all counts, as servers of
// revision 2025-03-26 need send none.
func challengeOf(resp *http.Response) (c challenge, ok bool) {
	var scheme string
	var bearer, dpop bool
	params := map[string]string{}
	header := strings.Join(resp.Header.Values("WWW-Authenticate"), ", ")
	for _, m := range challengeItem.FindAllStringSubmatch(header, 100) {
		name := strings.ToLower(m[1])
		if m[2] == "" {
			scheme = name
			bearer, dpop = bearer || scheme == "bearer", dpop || scheme == "dpop"
		} else if (scheme == "bearer" || scheme == "dpop") && params[name] == "" {
			params[name] = escaped.ReplaceAllString(m[3], "$1") + m[4]
		}
	}
	c = challenge{
		refused:   true,
		code:      params["error"],
		scopes:    strings.Fields(params["scope"]),
		metadata:  params["resource_metadata"],
		needsDPoP: dpop && !bearer,
	}
	if resp.StatusCode == http.StatusForbidden {
		return c, c.code == insufficientScope
	}
	return c, bearer || dpop || scheme == ""
}
