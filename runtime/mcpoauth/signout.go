package mcpoauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// ErrNotSignedIn is the error of [Transport.SignOut] when nothing is stored.
var ErrNotSignedIn = errors.New("not signed in")

// ErrNotRevoked is wrapped by the error of [Transport.SignOut] when the tokens were
// deleted, but revoking them failed.
var ErrNotRevoked = errors.New("the tokens are deleted here, but may work until they expire")

// SignOut deletes all that is stored for the server, and revokes the tokens if
// their issuer has a way to (RFC 7009). See [ErrNotSignedIn] and [ErrNotRevoked].
func (t *Transport) SignOut(ctx context.Context) error {
	r, err := t.forget(ctx)
	if err != nil || r.RevokeURL == "" {
		return err
	}
	if r.Refresh != "" {
		err = t.revoke(ctx, r, "refresh_token", r.Refresh)
	}
	if r.Access != "" && err == nil {
		err = t.revoke(ctx, r, "access_token", r.Access)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotRevoked, err)
	}
	return nil
}

// forget deletes the record, even one that cannot be read, and returns it.
func (t *Transport) forget(ctx context.Context) (*record, error) {
	unlock, err := t.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r, err := t.read(ctx)
	t.mu.Lock()
	if t.unsaved {
		r, err = t.record, nil
	}
	t.record, t.unsaved, t.asked = new(record), false, nil
	t.mu.Unlock()
	switch {
	case errors.Is(err, errUnreadable):
		r = new(record)
	case err != nil:
		return nil, err
	case r.Issuer == "":
		return nil, ErrNotSignedIn
	}
	if err := t.opts.Store.Delete(ctx, t.key); err != nil {
		return nil, fmt.Errorf("deleting the stored sign-in: %w", err)
	}
	return r, nil
}

func (t *Transport) revoke(ctx context.Context, r *record, kind, token string) error {
	c, form, err := t.authenticate(r, url.Values{"token": {token}, "token_type_hint": {kind}})
	if err != nil {
		return err
	}
	if c.Method != authBasic {
		form.Set("client_id", c.ID)
	}
	if c.Method == authPost {
		form.Set("client_secret", c.Secret)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.RevokeURL, strings.NewReader(form.Encode()))
	if err != nil {
		return withoutURL(err)
	}
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if c.Method == authBasic {
		req.SetBasicAuth(url.QueryEscape(c.ID), url.QueryEscape(c.Secret))
	}
	status, body, err := fetch(t.guard(r.AllowPrivate, r.Issuer), req)
	if err != nil || status/100 == 2 {
		return err
	}
	// An access token that is a JWT often cannot be revoked, and soon expires.
	if e := refusalIn(status, body, secretsOf(c, form)...); kind != "access_token" || e.code != "unsupported_token_type" {
		return e
	}
	return nil
}
