package mcpoauth

import (
	"io"
	"net/http"

	"github.com/mcpgen/mcpgen/internal/pausable"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An attempt is what has been tried for one request.
type attempt struct {
	req       *http.Request
	refreshed bool
	signIns   int
}

// overcome returns the record with which to repeat a request that was refused
// when sent with another, or nil if the refusal stands.
func (t *Transport) overcome(a *attempt, sent *record, c challenge) (*record, error) {
	if c.code == useNonce && sent.Bound {
		return sent, nil
	}
	ctx := a.req.Context()
	stored, err := t.load(ctx)
	if err != nil || stored.replaces(sent) {
		return stored, err
	}
	grant := t.grantOf(stored)
	canSignIn := a.signIns < maxSignIns && (grant != nil || t.opts.Authorize != nil && !inBackground(a.req))
	canRefresh := false
	if c.code == insufficientScope {
		t.mu.Lock()
		tried := union(t.asked, stored.Scopes)
		t.mu.Unlock()
		if covers(tried, c.scopes) || tooMany(union(stored.Scopes, stored.Wanted, c.scopes)) {
			return nil, nil
		}
		if !canSignIn {
			t.setWanted(ctx, func(wanted []string) []string { return union(wanted, c.scopes) })
		}
	} else {
		// A server that refuses a token which is new would refuse the next too.
		canRefresh = a.signIns == 0 && !a.refreshed && t.renewable(stored)
		canSignIn = canSignIn && a.signIns == 0 && (grant == nil || !a.refreshed)
	}
	if !canRefresh && !canSignIn {
		return nil, nil
	}

	defer pausable.Pause(ctx)()
	p, err := t.discover(ctx, c, stored)
	if err != nil {
		return nil, err
	}
	if canRefresh && p.Issuer == stored.Issuer && p.resource == stored.Resource {
		a.refreshed = true
		if stored, err = t.refresh(ctx, stored); err != nil || stored.Access != "" {
			return stored, err
		}
	}
	if !canSignIn {
		return nil, nil
	}
	return t.share(ctx, func() (*record, error) {
		// Another sign-in may have ended since the store was read.
		stored, err := t.load(ctx)
		if err != nil || stored.replaces(sent) {
			return stored, err
		}
		a.signIns++
		return t.signIn(ctx, p, c, stored)
	})
}

// inBackground reports whether a request is one that no user waits for, and so no
// reason to open a browser: the end of a session, its stream of notifications, or
// the cancellation that follows when a user gives up.
func inBackground(req *http.Request) bool {
	if req.Method != http.MethodPost {
		// The GET that opens HTTP+SSE has no version yet.
		return req.Method != http.MethodGet || req.Header.Get(wire.HeaderVersion) != ""
	}
	if req.GetBody == nil {
		return false
	}
	body, err := req.GetBody()
	if err != nil {
		return false
	}
	defer body.Close()
	data, _ := io.ReadAll(io.LimitReader(body, maxRefusal))
	method, _ := mcpjson.Raw(data).Get("method").Text()
	return method == wire.Cancelled
}
