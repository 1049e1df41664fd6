package mcpoauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/pausable"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// A Session describes a sign-in. It holds no secret. Its text comes from the server
// and the issuer.
type Session struct {
	// Issuer is the authorization server that issued the token.
	Issuer string
	// Resource is what the token is for: the server's URL, or one above it.
	Resource string
	// Scopes are those that were granted.
	Scopes []string
}

// SignIn gets and stores a new token now, without waiting for a request to be
// refused. It keeps the scopes of the last sign-in, and adds any that the server
// has since asked for in vain. If it fails, the last sign-in stays.
//
// It needs [Options.Authorize] or [Options.Grant], and fails for a server that
// neither asks for a token nor has OAuth metadata.
func (t *Transport) SignIn(ctx context.Context) (Session, error) {
	defer pausable.Pause(ctx)()
	c, err := t.probe(ctx)
	if err != nil {
		return Session{}, err
	}
	var r *record
	for ran := false; !ran; { // a request's sign-in may be under way
		r, err = t.share(ctx, func() (*record, error) {
			ran = true
			stored, err := t.load(ctx)
			if err != nil {
				return nil, err
			}
			p, err := t.discover(ctx, c, stored)
			if err != nil {
				return nil, err
			}
			return t.signIn(ctx, p, c, t.keptOf(stored))
		})
		if err != nil {
			return Session{}, err
		}
	}
	return Session{Issuer: r.Issuer, Resource: r.Resource, Scopes: slices.Clone(r.Scopes)}, nil
}

// keptOf returns what SignIn takes over from the last sign-in.
func (t *Transport) keptOf(stored *record) *record {
	kept := *stored
	switch {
	case stored.Client.Registered:
		// An issuer that has forgotten a client says so only in the browser.
		kept.Client = client{}
	case stored.Grant != codeGrant && t.opts.Grant == nil && t.opts.Authorize != nil:
		// A user takes the place of a program, and is not to act as it.
		kept = record{AllowPrivate: stored.AllowPrivate}
	}
	return &kept
}

// probe returns the server's challenge to a harmless request with no token.
func (t *Transport) probe(ctx context.Context) (challenge, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, t.server.String(), strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"ping"}`))
	if err != nil {
		return challenge{}, withoutURL(err)
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json, text/event-stream")
	resp, err := limited(t.opts.Base).Do(req)
	if err != nil {
		return challenge{}, fmt.Errorf("POST %s: %w", display(t.server), withoutURL(err))
	}
	defer resp.Body.Close()
	if c, ok := challengeOf(resp); ok && resp.StatusCode == http.StatusUnauthorized {
		return c, nil
	}
	return challenge{}, nil
}

// A flight is a sign-in that other requests wait for.
type flight struct {
	done chan struct{}
	err  error
}

// share runs signIn, unless a sign-in is under way. Then it waits for that, and
// returns its error or else the current record. So a user who says no is asked once.
func (t *Transport) share(ctx context.Context, signIn func() (*record, error)) (*record, error) {
	t.mu.Lock()
	f, waiting := t.signingIn, t.signingIn != nil
	if !waiting {
		f = &flight{done: make(chan struct{})}
		t.signingIn = f
	}
	t.mu.Unlock()
	if waiting {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-f.done:
		}
		if f.err != nil {
			return nil, f.err
		}
		return t.load(ctx)
	}

	defer func() {
		t.mu.Lock()
		t.signingIn = nil
		t.mu.Unlock()
		close(f.done)
	}()
	r, err := signIn()
	if ctx.Err() == nil { // one request's cancellation is not the others'
		f.err = err
	}
	return r, err
}

// signIn gets a token from an issuer, and stores it in place of the last.
func (t *Transport) signIn(ctx context.Context, p *provider, c challenge, stored *record) (*record, error) {
	r := &record{
		Resource:     p.resource,
		Issuer:       p.Issuer,
		TokenURL:     p.TokenURL,
		RevokeURL:    p.RevokeURL,
		AllowPrivate: t.opts.AllowPrivate || stored.AllowPrivate,
		Scopes:       union(t.opts.Scopes, c.scopes),
	}
	if len(r.Scopes) == 0 {
		r.Scopes = union(p.resourceScopes)
	}
	if stored.Issuer == p.Issuer {
		r.Scopes = union(stored.Scopes, stored.Wanted, r.Scopes)
	}
	if tooMany(r.Scopes) {
		return nil, fmt.Errorf("the scopes to ask for are over the limit of %s", wire.Size(maxScopeBytes))
	}
	asked := r.Scopes
	var err error
	if r.Client, err = t.knownClient(p, stored); err != nil {
		return nil, err
	}
	if canProve := slices.Contains(p.DPoPAlgorithms, "ES256"); p.needsDPoP || t.opts.DPoP && canProve {
		if !canProve && len(p.DPoPAlgorithms) > 0 {
			return nil, fmt.Errorf("the server requires DPoP, but %s does not take ES256 proofs", wire.Quote(p.Issuer))
		}
		if r.ProofKey, err = newProofKey(); err != nil {
			return nil, err
		}
	}

	switch grant := t.grantOf(stored); {
	case grant != nil && (t.opts.Authorize == nil || p.supports(grant.name)):
		r.Grant = grant.name
		r, err = t.useGrant(ctx, grant, r)
	case t.opts.Authorize != nil:
		r.Grant = codeGrant
		r, err = t.askUser(ctx, p, r)
	default:
		err = errors.New("signing in needs Options.Authorize or Options.Grant")
	}
	if _, refused := errors.AsType[*refusal](err); refused && len(stored.Wanted) > 0 {
		// A scope that cannot be had must not spoil every later sign-in.
		t.setWanted(ctx, func([]string) []string { return nil })
	}
	if err != nil {
		return nil, err
	}

	unlock, err := t.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	err = t.save(ctx, r)
	t.mu.Lock()
	t.asked = asked
	t.mu.Unlock()
	return r, err
}
