package mcpoauth

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// recordVersion is the format of a record. Later releases must read it.
const recordVersion = 1

// A record is one sign-in, as a Store keeps it. The zero record is none. Requests
// share records, so a change is made to a copy.
type record struct {
	Version int    `json:"version"`
	Server  string `json:"server"` // the key, so that a misplaced record is not used

	Resource     string `json:"resource"`
	Issuer       string `json:"issuer"`
	TokenURL     string `json:"tokenURL"`
	RevokeURL    string `json:"revokeURL,omitempty"`
	AllowPrivate bool   `json:"allowPrivate,omitempty"`
	Client       client `json:"client"`
	Grant        string `json:"grant"`

	Access   string    `json:"accessToken,omitempty"`
	Refresh  string    `json:"refreshToken,omitempty"`
	RenewAt  time.Time `json:"renewAt,omitzero"`   // shortly before Access expires
	ProofKey []byte    `json:"proofKey,omitempty"` // for DPoP, in PKCS #8
	Bound    bool      `json:"bound,omitempty"`    // Access needs a proof

	Scopes []string `json:"scopes,omitempty"`
	Wanted []string `json:"wanted,omitempty"` // by the server, when nobody could sign in
}

// replaces reports whether r has an access token, and another than old has.
func (r *record) replaces(old *record) bool { return r.Access != "" && r.Access != old.Access }

func (r *record) due() bool { return !r.RenewAt.IsZero() && !time.Now().Before(r.RenewAt) }

// storeKey is the same for all spellings of a server's URL. A query may choose a
// tenant, so it counts, but it may also hold a secret.
func storeKey(server *url.URL) string {
	key := origin(server) + strings.TrimSuffix(server.EscapedPath(), "/")
	if server.RawQuery != "" {
		digest := sha256.Sum256([]byte(server.RawQuery))
		key += fmt.Sprintf("?%x", digest[:12])
	}
	return key
}

var (
	errUnreadable = errors.New("signing out removes it")
	errDamaged    = fmt.Errorf("the stored sign-in is damaged; %w", errUnreadable)
	errNotSaved   = errors.New("the sign-in could not be stored")
)

// read returns the record in the store, whatever the options.
func (t *Transport) read(ctx context.Context) (*record, error) {
	data, err := t.opts.Store.Load(ctx, t.key)
	if err != nil {
		return nil, fmt.Errorf("reading the stored sign-in: %w", err)
	}
	r := new(record)
	if data == nil {
		return r, nil
	}
	// The decoder's error could quote a token.
	switch err := json.Unmarshal(data, r); {
	case r.Version > recordVersion:
		return nil, fmt.Errorf("the stored sign-in has format %d, which needs a newer release; %w", r.Version, errUnreadable)
	case err != nil || r.Version != recordVersion || r.Server != t.key:
		return nil, errDamaged
	}
	return r, nil
}

// load returns the newest record, and has later requests use it. One that was
// made with other options counts as none.
func (t *Transport) load(ctx context.Context) (*record, error) {
	t.mu.Lock()
	before, unsaved := t.record, t.unsaved
	t.mu.Unlock()
	if unsaved {
		return before, nil
	}
	r, err := t.read(ctx)
	if err != nil {
		return nil, err
	}
	if !t.fits(r) {
		r = new(record)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.record == before { // or else it may be newer
		t.record = r
	}
	// Not t.record, which a slower load without the lock may just have set.
	return r, nil
}

// fits reports whether r is for the client, issuer and grant that the options name.
func (t *Transport) fits(r *record) bool {
	o := &t.opts
	return (o.ClientID == "" || o.ClientID == r.Client.ID) && (o.Issuer == "" || o.Issuer == r.Issuer) &&
		(o.Grant == nil || o.Authorize != nil || o.Grant.name == r.Grant)
}

// save stores a record, with the lock held. If that fails, this transport still
// uses it, since the tokens that it replaces may no longer work.
func (t *Transport) save(ctx context.Context, r *record) error {
	r.Version, r.Server = recordVersion, t.key
	data, err := json.Marshal(r)
	if err == nil {
		err = t.opts.Store.Save(context.WithoutCancel(ctx), t.key, data)
	}
	t.mu.Lock()
	t.record, t.unsaved = r, err != nil
	t.mu.Unlock()
	if err != nil {
		return fmt.Errorf("%w: %w", errNotSaved, err)
	}
	return nil
}

func (t *Transport) lock(ctx context.Context) (unlock func(), err error) {
	if unlock, err = t.opts.Store.Lock(ctx, t.key); err != nil {
		return nil, fmt.Errorf("locking the stored sign-in: %w", err)
	}
	return unlock, nil
}

// setWanted changes the scopes that the next sign-in adds, if there is a record.
// They only save the user a step, so a failure is not reported.
func (t *Transport) setWanted(ctx context.Context, change func([]string) []string) {
	unlock, err := t.lock(ctx)
	if err != nil {
		return
	}
	defer unlock()
	if r, err := t.load(ctx); err == nil && r.Issuer != "" {
		next := *r
		next.Wanted = change(r.Wanted)
		_ = t.save(ctx, &next)
	}
}
