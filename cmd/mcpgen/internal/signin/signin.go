// Package signin is package mcpoauth for a person at a command line: it keeps
// their tokens, opens their browser, and tells them how to sign in.
package signin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

// SecretVariable holds the secret of --client-id, as others can see a command line.
const SecretVariable = "MCPGEN_CLIENT_SECRET"

// A Server is an MCP server that may want a token, and the person who has one.
type Server struct {
	URL  string
	Name string // for questions
	// Login is the command line that signs in to it, or "" if the user gave a token.
	Login    string
	Terminal *terminal.Terminal
	// Options are passed on, with Authorize, Store and ClientName filled in.
	Options mcpoauth.Options
	// NoBrowser only prints the address to sign in at.
	NoBrowser bool

	declined atomic.Bool
}

// Transport returns one that uses the stored tokens. At a terminal, it offers to
// sign in when the server refuses a request.
func (s *Server) Transport() (*mcpoauth.Transport, error) {
	opts := s.options()
	switch store, err := openStore(s.warn); {
	case err == nil:
		opts.Store = store
	case !errors.Is(err, errNoFolder): // without one, a sign-in lasts for this command
		return nil, err
	}
	if s.Terminal.Attended() {
		opts.Authorize = s.offer
	}
	return mcpoauth.New(s.URL, opts)
}

// SignIn gets a new token, and says where it is kept.
func (s *Server) SignIn(ctx context.Context) (session mcpoauth.Session, place string, err error) {
	store, err := openStore(s.warn)
	if err != nil {
		return session, "", err
	}
	store.interrupted = ctx.Done()
	opts := s.options()
	opts.Store = store
	if opts.Grant == nil {
		opts.Authorize = s.authorize
	}
	t, err := mcpoauth.New(s.URL, opts)
	if err != nil {
		return session, "", err
	}
	session, err = t.SignIn(ctx)
	return session, store.place(), s.Explain(err)
}

// SignOut has the errors of [mcpoauth.Transport.SignOut].
func (s *Server) SignOut(ctx context.Context) error {
	var unread error
	store, err := openStore(func(err error) { unread = err })
	if err != nil {
		return err
	}
	opts := s.options()
	opts.Store = store
	t, err := mcpoauth.New(s.URL, opts)
	if err != nil {
		return err
	}
	if err = t.SignOut(ctx); store.unread == "" {
		return err
	}
	if err := store.Delete(ctx, store.unread); err != nil {
		return err
	}
	if unread == nil {
		unread = err
	}
	return fmt.Errorf("%w: %w", mcpoauth.ErrNotRevoked, unread)
}

func (s *Server) options() *mcpoauth.Options {
	opts := s.Options
	opts.ClientName = "mcpgen"
	return &opts
}

func (s *Server) warn(err error) { s.Terminal.Notef("warning: %v", err) }

var errDeclined = errors.New("you did not sign in")

// turn keeps servers that are connected side by side from asking at once.
var turn = make(chan struct{}, 1)

// offer asks before a server may open a page. One refusal holds for the command.
func (s *Server) offer(ctx context.Context, address string) (string, error) {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	u, err := url.Parse(address)
	if err != nil || s.declined.Load() {
		return "", errDeclined
	}
	// Escaping shows up letters that only look like those of another host.
	question := fmt.Sprintf("%s needs you to sign in at %+q", terminal.Line(s.Name), u.Host)
	if scopes := u.Query().Get("scope"); scopes != "" {
		question += ", for " + terminal.Line(scopes)
	}
	yes, err := s.Terminal.Confirm(ctx, question+". Sign in now?")
	if err != nil && !errors.Is(err, io.EOF) {
		return "", err
	}
	if !yes {
		s.declined.Store(true)
		return "", errDeclined
	}
	return s.authorize(ctx, address)
}

// authorize always takes a pasted redirect, since a browser that starts may still
// show nothing, or be on another machine.
func (s *Server) authorize(ctx context.Context, address string) (string, error) {
	lead := "Open this address in a browser to sign in:"
	if !s.NoBrowser {
		if err := openBrowser(address); err == nil {
			lead = "Sign in with the browser that opens, or open this address:"
		} else if !errors.Is(err, errNoBrowser) {
			s.warn(fmt.Errorf("cannot open the sign-in page: %w", err))
		}
	}
	s.Terminal.Notef("%s\n\n  %s\n\nIf the browser ends at a page that does not load, paste that page's address here.", lead, terminal.Line(address))
	for {
		line, err := s.Terminal.ReadLine(ctx, "")
		switch {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case err != nil:
			return "", nil // with no input, the browser can still come back
		case strings.Contains(line, "code=") || strings.Contains(line, "error="):
			return strings.Trim(line, " \t\"'"), nil
		case strings.TrimSpace(line) != "":
			s.Terminal.Notef("That is not the address that the sign-in ended at, which has code= in it. Paste all of it.")
		}
	}
}
