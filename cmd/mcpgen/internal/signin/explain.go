package signin

import (
	"errors"
	"net/http"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

// An Error is a want of access. Its text ends with what to do about it.
type Error struct {
	cause  error
	remedy string
}

func (e *Error) Error() string { return e.cause.Error() + "\n\t" + e.remedy }
func (e *Error) Unwrap() error { return e.cause }

const (
	giveToken      = `give a token with --header "Authorization: Bearer TOKEN"`
	registerClient = "register one at the provider, with a redirect URL such as http://localhost:8765/callback,\n" +
		"\tand add --client-id ID --redirect-url URL to: "
)

// Explain returns an [*Error] if err is one that the user can overcome, and
// otherwise err.
func (s *Server) Explain(err error) error {
	if _, done := errors.AsType[*Error](err); done || err == nil {
		return err
	}
	var status int
	var challenge string
	if refusal, ok := errors.AsType[*mcpclient.HTTPError](err); ok {
		status, challenge = refusal.StatusCode, strings.Join(refusal.Header.Values("WWW-Authenticate"), ",")
	}
	switch {
	case errors.Is(err, mcpoauth.ErrPrivateAddress):
		return &Error{err, "if you trust this server with the addresses of your own network, give --allow-private"}
	case errors.Is(err, mcpoauth.ErrNeedsClient):
		return &Error{err, registerClient + s.Login + "\n\tor, in each command, " + giveToken}
	case status == http.StatusUnauthorized && s.Login == "":
		return &Error{err, giveToken}
	case status == http.StatusUnauthorized && !strings.Contains(challenge, "resource_metadata"):
		return &Error{err, giveToken + "\n\tor, if the server has OAuth, sign in with: " + s.Login}
	case status == http.StatusUnauthorized || errors.Is(err, errDeclined):
		return &Error{err, "sign in with: " + s.Login}
	case status == http.StatusForbidden && s.Login != "" && strings.Contains(challenge, "insufficient_scope"):
		if !strings.Contains(challenge, "scope=") {
			return &Error{err, "find out which scope it needs, and add --scope SCOPE to: " + s.Login}
		}
		return &Error{err, "ask for that scope with: " + s.Login}
	}
	return err
}
