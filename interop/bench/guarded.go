package main

import (
	"crypto/rand"
	"crypto/rsa"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/mcpgen/mcpgen/interop/bench/internal/drive"
	"github.com/mcpgen/mcpgen/interop/bench/internal/workload"
)

const guardedResource = "https://bench.example.com/mcp"

// guardedCost is httpCost for mcpgen with JWTs, a rate limit, logs and metrics.
func (l *lab) guardedCost(w workload.Workload, revision string) (cost, error) {
	issuer, token, err := startIssuer()
	if err != nil {
		return cost{}, err
	}
	defer issuer.Close()
	cmd, err := l.command(ours, "mcpgen/guarded", "--auth-issuer", issuer.URL, "--auth-resource", guardedResource,
		"--rate", "1000000/s", "--log-format", "json", "--metrics")
	if err != nil {
		return cost{}, err
	}
	p, err := drive.StartHTTP(cmd, io.Discard)
	if err != nil {
		return cost{}, err
	}
	if _, err := p.Connect(revision); err == nil {
		p.Stop()
		return cost{}, errors.New("a client with no token was served")
	}
	p.Token = token
	ses, err := connect(p, revision, httpConnections)
	if err != nil {
		return cost{}, err
	}
	defer ses.Stop()
	c, err := l.chargeConnections(ses, w)
	return c, errors.Join(err, requireMetrics(p.Addr, w.Tool))
}

// startIssuer returns an identity provider on loopback, and a token of its.
func startIssuer() (*httptest.Server, string, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, "", err
	}
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "key", Algorithm: oidc.RS256}}}
	issuer := httptest.NewServer(provider)
	provider.SetIssuer(issuer.URL)
	claims := fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":"bench","scope":"read","exp":%d}`, issuer.URL, guardedResource, time.Now().Add(time.Hour).Unix())
	return issuer, oidctest.SignIDToken(key, "key", oidc.RS256, claims), nil
}

// requireMetrics makes sure that the server paid for counting a tool's calls.
func requireMetrics(addr, tool string) error {
	resp, err := http.Get("http://" + addr + "/metrics")
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	text, err := io.ReadAll(resp.Body)
	if err == nil && !strings.Contains(string(text), `"`+tool+`"`) {
		err = fmt.Errorf("the metrics do not name the tool %s", tool)
	}
	return err
}
