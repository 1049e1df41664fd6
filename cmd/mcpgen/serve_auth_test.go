package main

import (
	"crypto/ed25519"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/mcpgen/mcpgen/internal/testcert"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func TestServeOverTLSAcceptsOnlyItsIssuersTokensForItself(t *testing.T) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: public, KeyID: "key", Algorithm: oidc.EdDSA}}, Algorithms: []string{oidc.EdDSA}}
	issuer := httptest.NewServer(provider)
	defer issuer.Close()
	provider.SetIssuer(issuer.URL)

	const resource = "https://gateway.example/mcp"
	certFile, keyFile, client := testcert.Write(t)
	gateway := startGateway(t, nil, "--tls-cert", certFile, "--tls-key", keyFile, "--auth-issuer", issuer.URL, "--auth-resource", resource, "--", "environ")
	defer client.CloseIdleConnections()
	if !strings.HasPrefix(gateway, "https://") {
		t.Fatalf("listening on %s", gateway)
	}
	call := func(audience string) error {
		opts := &mcpclient.Options{HTTPClient: client}
		if audience != "" {
			claims := fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":"caller","scope":"read","exp":%d}`, issuer.URL, audience, time.Now().Add(time.Hour).Unix())
			opts.Header = http.Header{"Authorization": {"Bearer " + oidctest.SignIDToken(private, "key", oidc.EdDSA, claims)}}
		}
		c, err := mcpclient.Dial(t.Context(), gateway, opts)
		if err != nil {
			return err
		}
		defer c.Close()
		_, err = c.CallTool(t.Context(), "environ", nil, nil)
		return err
	}
	if err := call(resource); err != nil {
		t.Error(err)
	}
	for _, audience := range []string{"", "https://other.example/mcp"} {
		if err := call(audience); err == nil || !strings.Contains(err.Error(), "401") {
			t.Errorf("with a token for %q: %v", audience, err)
		}
	}
}
