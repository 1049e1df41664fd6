package client

import (
	"context"
	"crypto"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

// credentials are what the suite gives a client, as a user would in its settings.
type credentials struct {
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	Issuer       string `json:"issuer"`
	PrivateKey   string `json:"private_key_pem"`
	WorkloadJWT  string `json:"valid_jwt"`
	IDToken      string `json:"idp_id_token"`
	IDPClientID  string `json:"idp_client_id"`
	IDPTokenURL  string `json:"idp_token_endpoint"`
}

// transport offers every way of signing in that the credentials allow.
func (c credentials) transport(url string) (*mcpoauth.Transport, error) {
	opts := &mcpoauth.Options{
		Authorize:         browse,
		ClientID:          c.ClientID,
		ClientSecret:      c.ClientSecret,
		Issuer:            c.Issuer,
		ClientMetadataURL: "https://conformance-test.local/client-metadata.json", // the suite only compares it
	}
	if block, _ := pem.Decode([]byte(c.PrivateKey)); block != nil {
		key, err := x509.ParsePKCS8PrivateKey(block.Bytes)
		if err != nil {
			return nil, err
		}
		opts.ClientKey = key.(crypto.Signer)
	}
	switch {
	case c.IDToken != "":
		opts.Grant = mcpoauth.EnterpriseManaged(mcpoauth.IdentityProvider{
			TokenURL: c.IDPTokenURL,
			ClientID: c.IDPClientID,
			IDToken:  func(context.Context) (string, error) { return c.IDToken, nil },
		})
	case c.WorkloadJWT != "":
		opts.Grant = mcpoauth.WorkloadIdentity(func(context.Context, string) (string, error) { return c.WorkloadJWT, nil })
	case c.ClientSecret != "" || opts.ClientKey != nil:
		opts.Grant = mcpoauth.ClientCredentials()
	}
	return mcpoauth.New(url, opts)
}

// browse stands in for a browser. The suite's issuers redirect with no questions.
func browse(_ context.Context, address string) (string, error) {
	resp, err := http.Get(address)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return "", errors.New(resp.Status)
	}
	return "", nil
}

// mustFail lists the scenarios in which a client must not get as far as a call.
var mustFail = []string{
	"auth/scope-retry-limit", "auth/resource-mismatch", "auth/metadata-issuer-mismatch",
	"auth/iss-supported-missing", "auth/iss-wrong-issuer", "auth/iss-unexpected", "auth/iss-normalized",
}

// requireSignIns checks each auth/ scenario in the report of every revision that
// the suite lists it for.
func requireSignIns(t *testing.T, reports map[string]judge.Report) {
	list, err := judge.Node(t, judge.Script(t, judge.Suite), "list").Output()
	check(t, err)
	scenarios := regexp.MustCompile(`- (auth/\S+) \[(.+)\]`).FindAllStringSubmatch(string(list), -1)
	if len(scenarios) != 33 {
		t.Errorf("the suite lists %d auth/ scenarios, and the manual says 33", len(scenarios))
	}
	for _, m := range scenarios {
		name, revisions := m[1], strings.Split(m[2], ",")
		if m[2] == "extension" {
			revisions = judge.Revisions
		}
		for _, revision := range revisions {
			t.Run(revision, func(t *testing.T) {
				reports[revision].Require(t, []string{name})
				// The suite's own checks mostly end at the token.
				if got, want := slices.ContainsFunc(reports[revision][name], isAnsweredCall), !slices.Contains(mustFail, name); got != want {
					t.Errorf("%s: a tool's call was answered: %t, want %t", name, got, want)
				}
			})
		}
	}
}

func isAnsweredCall(c judge.Check) bool {
	var response struct {
		MCPMethod  string
		StatusCode int
	}
	return json.Unmarshal(c.Details, &response) == nil && response.MCPMethod == "tools/call" && response.StatusCode == http.StatusOK
}
