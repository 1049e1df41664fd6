package mcpoauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// places are all where a server or its issuer can name an address.
var places = map[string]func(f *fake, address string){
	"challenge": func(f *fake, address string) {
		f.route("/mcp", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+address+`"`)
			w.WriteHeader(http.StatusUnauthorized)
		})
	},
	"redirect": func(f *fake, address string) {
		f.route("/.well-known/oauth-authorization-server", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", address)
			w.WriteHeader(http.StatusFound)
		})
	},
	"issuer":   func(f *fake, address string) { f.resource["authorization_servers"] = []string{address} },
	"browser":  func(f *fake, address string) { f.metadata["authorization_endpoint"] = address },
	"register": func(f *fake, address string) { f.metadata["registration_endpoint"] = address },
	"token":    func(f *fake, address string) { f.metadata["token_endpoint"] = address },
}

// dialledOnlyPublic checks that no connection was asked for but to the server
// itself and to the public address.
func (f *fake) dialledOnlyPublic() {
	f.t.Helper()
	f.with(func() {
		for _, address := range f.dialled {
			if address != "mcp.example.com:443" && address != publicAddress+":443" {
				f.t.Errorf("dialled %s", address)
			}
		}
	})
}

func TestRemoteServerCannotNameAnUnsafeAddress(t *testing.T) {
	const private = "loopback or private"
	for place, name := range places {
		t.Run(place, func(t *testing.T) {
			f := remote(t)
			f.hosts["inner.example.com"] = []string{publicAddress + " 10.0.0.1"}
			for address, want := range map[string]string{
				"http://127.0.0.1:1/x":         private,
				"http://localhost:1/x":         private,
				"https://inner.example.com/x":  private,
				"http://login.example.com/x":   "must be https",
				"ftp://login.example.com/x":    "must be https",
				"file:///x":                    "not a web address",
				"javascript:x":                 "not a web address",
				"https://a@login.example.com/": "no user name",
				"https://login.example.com/" + strings.Repeat("x", maxAddress): "over the limit",
			} {
				name(f, address)
				err := f.fails(f.transport(Options{Authorize: func(context.Context, string) (string, error) {
					t.Errorf("%s: a browser was opened", address)
					return "", errors.ErrUnsupported
				}}), want)
				equal(t, errors.Is(err, ErrPrivateAddress), want == private)
			}
			f.dialledOnlyPublic()
		})
	}
}

func TestPrivateAddressesAreKnownInEverySpelling(t *testing.T) {
	d := &publicDialer{lookup: newFake(t).lookup}
	for _, host := range strings.Fields(`127.0.0.2 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 0.1.2.3 224.0.0.1
		255.255.255.255 :: ::1 fd00::1 fe80::1%eth0 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::
		LOCALHOST. app.localhost 2130706433 127.1 0x7f000001 0177.0.0.1`) {
		if _, err := d.resolve(t.Context(), host); !errors.Is(err, ErrPrivateAddress) {
			t.Errorf("%s gave %v", host, err)
		}
	}
	for _, host := range []string{publicAddress, "2001:db8::1", "64:ff9b::" + publicAddress, "0x.example.com", "localhost.example.com"} {
		_, err := d.resolve(t.Context(), host)
		check(t, err)
	}
}

func TestNameCannotTurnPrivateAfterItsCheck(t *testing.T) {
	f := remote(t)
	f.metadata["token_endpoint"] = "https://turns.example.com/token"
	f.hosts["turns.example.com"] = []string{publicAddress, "10.0.0.1"}
	_ = f.fails(f.transport(Options{Authorize: f.approve}), "is at 10.0.0.1")
	f.happened("register", "authorize read")
	f.dialledOnlyPublic()
}

func TestProxyIsNotAskedForAPrivateAddress(t *testing.T) {
	f := remote(t)
	f.hosts["login.example.com"] = []string{"10.0.0.1"}
	f.base.Proxy = func(r *http.Request) (*url.URL, error) {
		if r.URL.Host == "mcp.example.com" {
			return nil, nil
		}
		return url.Parse("http://proxy.example.com:3128")
	}
	_ = f.fails(f.transport(Options{Authorize: f.approve}), "is at 10.0.0.1")
	f.dialledOnlyPublic()

	// For a public address the proxy is used, wherever it is.
	f.with(func() { clear(f.hosts) })
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, f.issuer, nil)
	check(t, err)
	via, err := f.transport(Options{}).guard(false, f.issuer).route(req)
	check(t, err)
	equal(t, via == f.base, true)
}

func TestUserCanAllowPrivateAddressesOnceForASignIn(t *testing.T) {
	f, store := remote(t), new(memoryStore)
	f.hosts["login.example.com"] = []string{"10.0.0.1"}
	f.answers(f.transport(Options{Store: store, Authorize: f.approve, AllowPrivate: true}), "", http.StatusOK)
	f.expire()
	f.answers(f.transport(Options{Store: store}), "", http.StatusOK)
	f.happened("register", "authorize read", codeGrant, refreshGrant)
}

func TestLocalServerVouchesForItsIssuerButNoFurther(t *testing.T) {
	f := remote(t)
	f.server = "https://127.0.0.1:1"
	f.hosts["login.example.com"] = []string{"10.0.0.1"}
	f.answers(f.transport(Options{Authorize: f.approve}), "", http.StatusOK)
	f.with(func() { f.metadata["token_endpoint"] = "http://127.0.0.1:2/token" })
	_ = f.fails(f.transport(Options{Authorize: f.approve}), "loopback or private")
	f.with(func() { equal(t, slices.Contains(f.dialled, "127.0.0.1:2"), false) })
}

func TestNoSignInToARemoteServerOverPlainHTTP(t *testing.T) {
	f := remote(t)
	f.server = "http://mcp.example.com"
	for _, metadata := range []string{"", f.server + "/metadata"} {
		_, err := f.transport(Options{}).discover(t.Context(), challenge{refused: true, metadata: metadata}, new(record))
		isError(t, err, "in the clear")
		equal(t, errors.Is(err, errNoOAuth), metadata == "")
	}
}

func TestMetadataMustBeForThisServerAndIssuer(t *testing.T) {
	for _, resource := range []string{"https://other.example.com/mcp", "https://mcp.example.com:444/mcp", "https://mcp.example.com/m", "https://mcp.example.com/mcp/x"} {
		f := remote(t)
		f.resource["resource"] = resource
		_ = f.fails(f.transport(Options{Authorize: f.approve}), "the server's metadata is for")
		f.happened()
	}
	f := remote(t)
	f.metadata["issuer"] = f.issuer + "/"
	_ = f.fails(f.transport(Options{Authorize: f.approve}), "but the server named")
}

func TestResourceCannotBeAnotherTenantOfTheServer(t *testing.T) {
	const server = "https://mcp.example.com/mcp"
	tr, err := New(server+"?tenant=a&key=k", nil)
	check(t, err)
	for query, want := range map[string]bool{"": true, "?tenant=a": true, "?key=k&tenant=a": true, "?tenant=b": false, "?tenant=a&tenant=b": false} {
		if got := tr.isPartOf(server + query); got != want {
			t.Errorf("%q: got %t", query, got)
		}
	}
}

func TestFailingServerIsNotTakenForAnOldOne(t *testing.T) {
	f := local(t)
	f.route("/.well-known/oauth-protected-resource/mcp", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	_ = f.fails(f.transport(Options{Authorize: f.approve}), "answered HTTP 502")
}

func TestEndlessAnswersAreCutOff(t *testing.T) {
	for path, want := range map[string]string{
		"/.well-known/oauth-protected-resource/mcp": "over the limit of 1 MiB",
		"/.well-known/oauth-authorization-server":   "over the limit of 1 MiB",
		"/register": "over the limit of 1 MiB",
		"/token":    "POST",
	} {
		f := local(t)
		f.route(path, func(w http.ResponseWriter, _ *http.Request) {
			for spaces := strings.Repeat(" ", 64<<10); ; {
				if _, err := io.WriteString(w, spaces); err != nil {
					return
				}
			}
		})
		_ = f.fails(f.transport(Options{Authorize: f.approve}), want)
	}
}

func TestNoCredentialFollowsARedirectToAnotherOrigin(t *testing.T) {
	f := remote(t)
	var visits atomic.Int32
	f.route("/elsewhere", func(w http.ResponseWriter, r *http.Request) {
		visits.Add(1)
		equal(t, r.Header.Get("Authorization")+r.Header.Get("DPoP"), "")
		_, _ = io.Copy(w, r.Body)
	})
	away := http.RedirectHandler("https://sub.mcp.example.com/elsewhere?SECRET", http.StatusTemporaryRedirect).ServeHTTP
	f.base.TLSClientConfig.ServerName = "example.com"
	tr := signedIn(f, nil)

	f.route("/mcp", away)
	resp, err := tr.Client().Get(f.server + "/mcp")
	check(t, err)
	check(t, resp.Body.Close())
	equal(t, visits.Load(), 1)

	f.route("/mcp", nil)
	f.route("/token", away)
	f.route("/revoke", away)
	f.expire()
	_ = f.fails(tr, "refused a redirect to another origin")
	isError(t, tr.SignOut(t.Context()), "refused a redirect to another origin")
	equal(t, visits.Load(), 1)
}

func TestScopesAreLimited(t *testing.T) {
	f, long := local(t), strings.Repeat("s", maxScopeBytes+1)
	f.answers(signedIn(f, nil), long, http.StatusForbidden)
	f.with(func() { f.resource["scopes_supported"] = []string{long} })
	_ = f.fails(f.transport(Options{Authorize: f.approve}), "over the limit of 16384 bytes")
	f.happened()
}
