package mcpauth

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const maxTokenBytes = 32 << 10

// A refusal is an ErrInvalidToken whose text is fit for the client.
type refusal string

func (r refusal) Error() string { return string(r) }
func (refusal) Unwrap() error   { return ErrInvalidToken }

const errExpired = refusal("the access token has expired")

// Authenticate returns the caller named by the request's Authorization header.
// Otherwise it writes a refusal and returns nil: 401 for a missing or invalid
// token, 400 for a malformed header, 403 without the required scopes, and 503
// if the token could not be checked. It can guard other handlers too.
func (a *Authorizer) Authenticate(w http.ResponseWriter, r *http.Request) *mcp.Caller {
	token, ok := bearerToken(r)
	if !ok {
		// RFC 6750 gives no error code to a client that has not tried yet.
		a.refuse(w, r, http.StatusUnauthorized, "", "this server needs the header Authorization: Bearer TOKEN")
		return nil
	}
	if token == "" || !visibleASCII(token) || len(r.Header["Authorization"]) > 1 {
		a.refuse(w, r, http.StatusBadRequest, "invalid_request", "send one Authorization header, with one token after Bearer")
		return nil
	}

	caller, err := a.identify(r, token)
	switch {
	case errors.Is(err, ErrInvalidToken):
		reason := refusal(ErrInvalidToken.Error())
		errors.As(err, &reason)
		a.refuse(w, r, http.StatusUnauthorized, "invalid_token", string(reason))
	case err != nil:
		if r.Context().Err() == nil {
			a.log.write(err, token)
		}
		// No challenge: it would make the client discard a token that may be good.
		w.Header().Set("Retry-After", "1")
		writeError(w, http.StatusServiceUnavailable, "temporarily_unavailable", "the access token cannot be checked now; try again later")
	case slices.ContainsFunc(a.required, func(s string) bool { return !slices.Contains(caller.Scopes, s) }):
		a.refuse(w, r, http.StatusForbidden, "insufficient_scope", "every request needs the scopes "+strings.Join(a.required, ", "))
	default:
		return caller
	}
	return nil
}

func bearerToken(r *http.Request) (token string, ok bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return "", false
	}
	return strings.TrimLeft(token, " "), true
}

// identify returns a caller that the request does not share with any other.
func (a *Authorizer) identify(r *http.Request, token string) (*mcp.Caller, error) {
	if len(token) > maxTokenBytes {
		return nil, refusal("the access token is over the limit of 32 KiB")
	}
	verified, err := a.verify(r, token)
	switch {
	case err != nil:
		return nil, err
	case verified == nil || verified.Subject == "":
		return nil, errors.New("mcpauth.Options.Verify returned neither an error nor a caller with a Subject")
	case !verified.Expires.IsZero() && !time.Now().Before(verified.Expires):
		return nil, errExpired
	}
	caller := *verified
	caller.Scopes, caller.Claims = a.prefix.remove(caller.Scopes), slices.Clone(caller.Claims)
	for i := 0; i < len(caller.Scopes); i++ { // the slice grows as it is read
		if narrower := a.implies[caller.Scopes[i]]; narrower != nil {
			caller.Scopes = union(caller.Scopes, narrower)
		}
	}
	return &caller, nil
}

// Challenge sets the WWW-Authenticate header of a 403 response, which tells the
// client to come back with a token that has these scopes, the required ones, and
// those that the request's token already has.
func (a *Authorizer) Challenge(h http.Header, r *http.Request, scopes []string) {
	a.challenge(h, r, "insufficient_scope", "the access token lacks a scope that this request needs", a.stepUp(r, union(a.required, scopes)))
}

func (a *Authorizer) refuse(w http.ResponseWriter, r *http.Request, status int, code, description string) {
	scopes := a.prefix.add(a.signIn)
	if status == http.StatusForbidden {
		scopes = a.stepUp(r, a.signIn)
	}
	a.challenge(w.Header(), r, code, description, scopes)
	writeError(w, status, code, description)
}

var quotedPairs = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (a *Authorizer) challenge(h http.Header, r *http.Request, code, description string, scopes []string) {
	var params []string
	add := func(name, value string) {
		if value != "" {
			params = append(params, name+`="`+quotedPairs.Replace(value)+`"`)
		}
	}
	add("error", code)
	add("scope", strings.Join(scopes, " "))
	if a.metadata != nil {
		add("resource_metadata", a.metadata.address(r))
	} else {
		add("realm", "mcp") // a challenge needs at least one parameter
	}
	if code != "" {
		add("error_description", description)
	}
	h.Set("WWW-Authenticate", "Bearer "+strings.Join(params, ", "))
}

func writeError(w http.ResponseWriter, status int, code, description string) {
	var b wire.Builder
	b.Object("")
	b.Optional("error", code)
	b.String("error_description", description)
	b.End()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = w.Write(b.B) // the client may have gone
}

// A faultLog drops most lines of an outage, when every request has the same one.
type faultLog struct {
	mu   sync.Mutex
	w    io.Writer
	last time.Time
}

func (l *faultLog) write(err error, token string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.last) < time.Second {
		return
	}
	l.last = time.Now()
	// A verifier's error may quote the URL of a request that carried the token.
	const hidden = "[token]"
	redact := strings.NewReplacer(token, hidden, url.QueryEscape(token), hidden, url.PathEscape(token), hidden, quotedPairs.Replace(token), hidden)
	fmt.Fprintf(l.w, "mcpauth: cannot check access tokens: %.2000q\n", redact.Replace(err.Error()))
}
