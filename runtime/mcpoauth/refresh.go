package mcpoauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/mcpgen/mcpgen/internal/pausable"
)

// renewable reports whether r can get a new token with no user.
func (t *Transport) renewable(r *record) bool {
	if r.Client.Method == authJWT && t.opts.ClientKey == nil {
		return false
	}
	grant := t.grantOf(r)
	return r.Refresh != "" || grant != nil && grant.name == r.Grant
}

// refresh replaces the token of stale, unless another request or process has. If
// the issuer has ended the sign-in, the record that it returns has no token.
func (t *Transport) refresh(ctx context.Context, stale *record) (*record, error) {
	defer pausable.Pause(ctx)()
	waiting, cancel := context.WithTimeoutCause(ctx, 4*requestTimeout, errors.New("another process has not let go of it"))
	defer cancel()
	unlock, err := t.lock(waiting)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r, err := t.load(ctx)
	if err != nil || r.replaces(stale) && !r.due() || !t.renewable(r) {
		return r, err
	}

	var next *record
	if r.Refresh == "" {
		next, err = t.useGrant(ctx, t.grantOf(r), r)
	} else {
		// Once the issuer has the old token, the new one is in its answer alone.
		next, err = t.obtain(context.WithoutCancel(ctx), r, url.Values{"grant_type": {refreshGrant}, "refresh_token": {r.Refresh}})
		if e, ok := errors.AsType[*refusal](err); ok && e.endsSignIn(r.Client) {
			ended := *r
			ended.Access, ended.Refresh, ended.RenewAt = "", "", time.Time{}
			if e.code == "invalid_client" {
				ended.Client = client{}
			}
			next, err = &ended, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("refreshing the token: %w", err)
	}
	return next, t.save(ctx, next)
}

// endsSignIn reports whether a refused refresh token is worth no further try.
// Issuers say that with many codes, so it is the passing faults that are listed.
func (e *refusal) endsSignIn(c client) bool {
	switch e.code {
	case "", "server_error", "temporarily_unavailable", "slow_down", "invalid_dpop_proof", useNonce:
		return false
	case "invalid_client":
		return !c.Given // whose secret may only be mistyped
	}
	return e.status < 500 && e.status != http.StatusTooManyRequests
}
