package mcpauth

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const metadataPath = "/.well-known/oauth-protected-resource"

// metadata is the protected-resource metadata of RFC 9728.
type metadata struct {
	resource, issuer, url string
	scopes                []string
	// perEndpoint is set if resource has no path. A client must refuse metadata
	// that does not name the URL that it called (section 3.3).
	perEndpoint bool
}

func newMetadata(resource, issuer string, scopes []string) (*metadata, error) {
	u := parseWebURL(resource)
	if u == nil {
		return nil, fmt.Errorf("mcpauth.Options.Resource must be this server's URL, such as https://mcp.example.com/mcp, with no fragment; got %q", resource)
	}
	if u := parseWebURL(issuer); !secure(u) || u.RawQuery != "" {
		return nil, fmt.Errorf("mcpauth.Options.Issuer must be an https URL (or http on loopback) with no query or fragment; got %q", issuer)
	}
	return &metadata{
		resource: resource, issuer: issuer, url: wellKnown(u, "oauth-protected-resource"), scopes: scopes,
		perEndpoint: u.Path == "" && !strings.Contains(resource, "?"),
	}, nil
}

// path returns the path that the client sent, where that tells resources apart.
func (m *metadata) path(r *http.Request) string {
	if !m.perEndpoint || r == nil {
		return ""
	}
	u, err := url.ParseRequestURI(r.RequestURI) // http.StripPrefix leaves it whole
	if err != nil {
		u = r.URL
	}
	return strings.TrimSuffix(u.EscapedPath(), "/")
}

// endpoint returns the URL that a request is for, or "" if only Resource counts.
func (m *metadata) endpoint(r *http.Request) string {
	if path := m.path(r); strings.HasPrefix(path, "/") {
		return m.resource + path
	}
	return ""
}

// address returns the URL of the metadata for a request's endpoint.
func (m *metadata) address(r *http.Request) string { return m.url + m.path(r) }

func (m *metadata) document(r *http.Request) []byte {
	resource := m.resource
	if path, ok := strings.CutPrefix(m.path(r), metadataPath+"/"); ok {
		resource += "/" + path
	}
	var b wire.Builder
	b.Object("")
	b.String("resource", resource)
	b.Strings("authorization_servers", []string{m.issuer})
	b.Strings("bearer_methods_supported", []string{"header"})
	if len(m.scopes) > 0 {
		b.Strings("scopes_supported", m.scopes)
	}
	b.End()
	return b.B
}

// Metadata returns the handler of the protected-resource metadata, from which
// clients learn where to sign in, or nil if there is no issuer. It belongs at
// /.well-known/oauth-protected-resource and every path below that, where
// mcphttp.Serve and mcphttp.Main put it. It needs no token.
func (a *Authorizer) Metadata() http.Handler {
	if a.metadata == nil {
		return nil
	}
	return a.metadata
}

func (m *metadata) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Access-Control-Allow-Origin", "*") // the document is public
	switch r.Method {
	case http.MethodGet, http.MethodHead:
		h.Set("Content-Type", "application/json")
		h.Set("Cache-Control", "max-age=300")
		_, _ = w.Write(m.document(r)) // the client may have gone
	case http.MethodOptions:
		h.Set("Access-Control-Allow-Headers", "*")
		w.WriteHeader(http.StatusNoContent)
	default:
		h.Set("Allow", "GET, HEAD, OPTIONS")
		http.Error(w, "the metadata can only be read", http.StatusMethodNotAllowed)
	}
}

// parseWebURL returns nil for anything but an http or https URL with a host,
// and no user or fragment.
func parseWebURL(s string) *url.URL {
	u, err := url.Parse(s)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(s, "# ") {
		return nil
	}
	return u
}

// secure reports whether what comes from a URL is safe from others on the network.
func secure(u *url.URL) bool {
	if u == nil {
		return false
	}
	addr, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Hostname() == "localhost" || addr.IsLoopback()
}

// wellKnown inserts a well-known name between a URL's host and its path.
func wellKnown(u *url.URL, name string) string {
	address := u.Scheme + "://" + u.Host + "/.well-known/" + name + strings.TrimSuffix(u.EscapedPath(), "/")
	if u.RawQuery != "" {
		address += "?" + u.RawQuery
	}
	return address
}
