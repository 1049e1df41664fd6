package mcpoauth

import (
	"cmp"
	"context"
	"crypto"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
)

// Options configure a [Transport]. The zero value of each field is its default,
// and a nil *Options means all the defaults.
type Options struct {
	// Authorize sends the user to a web address, by opening a browser or showing
	// it. The address is https, or http on this machine. Authorize then returns ""
	// to have the transport wait for the browser at RedirectURL, or else the whole
	// address that the browser was sent to in the end, as the user pasted it.
	//
	// Its context ends when the browser comes back, and it must return then. The
	// user has 10 minutes, which do not count towards mcpclient's ConnectTimeout.
	// Its error is wrapped by the request's. Only one call runs at a time.
	//
	// With neither Authorize nor Grant, the transport only uses and renews what
	// is in Store.
	Authorize func(ctx context.Context, address string) (redirect string, err error)
	// RedirectURL is where the issuer sends the browser. If it is an http address
	// on this machine, the transport listens there while the user signs in; port 0
	// means any. Otherwise Authorize must return the redirect.
	// Default: "http://127.0.0.1:0/callback".
	RedirectURL string
	// Grant gets tokens with no user. If Authorize is set too, that is used for an
	// issuer which lists the grants that it supports, and not this one.
	Grant *Grant
	// Scopes are asked for along with those that the server's refusal names, and
	// those granted before. If neither names any, the scopes in the server's
	// metadata are asked for.
	Scopes []string
	// Store keeps one sign-in for each server. Default: memory, for as long as
	// the transport lasts.
	Store Store

	// ClientID and ClientSecret are those of a client that is already registered.
	// They are stored with the tokens, so a later transport can do without them.
	ClientID, ClientSecret string
	// ClientKey signs a JWT that stands in for ClientSecret (private_key_jwt). It is
	// an ECDSA, RSA or Ed25519 key, and is never stored.
	ClientKey crypto.Signer
	// ClientKeyID names ClientKey in that JWT, for an issuer that knows several.
	ClientKeyID string
	// ClientMetadataURL is the https address of the client's metadata document. It
	// is the client's id if there is no ClientID and the issuer supports that.
	// Failing both, the transport registers a client.
	ClientMetadataURL string
	// ClientName is what a client is registered as, and so what the user is shown.
	// Default: "mcpclient".
	ClientName string
	// Issuer is the only authorization server to use. Set it with a ClientSecret or
	// a Grant, or those go to the issuer that the server names at the first sign-in.
	Issuer string

	// DPoP binds tokens to a new key (RFC 9449) if the issuer can. That is done
	// anyway for a server that requires it.
	DPoP bool
	// AllowPrivate lets a remote server name loopback and private addresses, as one
	// whose issuer is on a company's network must. It is stored with the sign-in.
	AllowPrivate bool
	// Base makes the requests. Default: [http.DefaultTransport].
	Base *http.Transport
}

// resolve checks the options, and returns a copy with the defaults filled in.
func (o *Options) resolve() (Options, error) {
	var r Options
	if o != nil {
		r = *o
	}
	r.Scopes = union(strings.Fields(strings.Join(r.Scopes, " ")))
	r.ClientName = cmp.Or(r.ClientName, "mcpclient")
	if r.Store == nil {
		r.Store = new(memoryStore)
	}
	if r.Base == nil {
		var ok bool
		if r.Base, ok = http.DefaultTransport.(*http.Transport); !ok {
			return r, errors.New("http.DefaultTransport has been replaced, so Options.Base must be set")
		}
	}
	if u, err := url.Parse(r.RedirectURL); r.RedirectURL != "" && (err != nil || !u.IsAbs() || u.Fragment != "" || u.Scheme == "http" && !isLoopback(u)) {
		return r, fmt.Errorf("the redirect URL %q must be absolute, with no fragment, and may be http only on this machine", r.RedirectURL)
	}
	if u, err := url.Parse(r.ClientMetadataURL); r.ClientMetadataURL != "" && (err != nil || u.Scheme != "https" || len(u.Path) < 2) {
		return r, fmt.Errorf("the client's metadata URL %q must be https, and have a path", r.ClientMetadataURL)
	}
	switch {
	case r.ClientSecret != "" && r.ClientID == "":
		return r, errors.New("a client secret needs a client id")
	case r.ClientKey != nil && r.ClientSecret != "":
		return r, errors.New("a client has a secret or a key, not both")
	case r.ClientKey != nil && r.ClientID == "" && r.ClientMetadataURL == "":
		return r, errors.New("a client key needs a client id or a metadata URL")
	case r.ClientKey != nil:
		if _, err := algorithm(r.ClientKey); err != nil {
			return r, err
		}
	}
	if r.Grant != nil && r.Grant.check == nil {
		return r, errors.New("a Grant must come from ClientCredentials, WorkloadIdentity or EnterpriseManaged")
	}
	if r.Grant != nil {
		return r, r.Grant.check(&r)
	}
	return r, nil
}
