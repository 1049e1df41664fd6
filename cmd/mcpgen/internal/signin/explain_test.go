package signin

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

func TestEachWantOfAccessGetsItsRemedyOnce(t *testing.T) {
	refusal := func(status int, challenge string) error {
		return &mcpclient.HTTPError{StatusCode: status, Header: http.Header{"Www-Authenticate": {challenge}}}
	}
	const login, oauth = "LOGIN", `Bearer resource_metadata="https://mcp.example.com/metadata"`
	for _, test := range []struct {
		login string
		err   error
		want  string
	}{
		{login, refusal(401, oauth), "sign in with: LOGIN"},
		{login, refusal(401, "Bearer"), giveToken + "\n\tor, if the server has OAuth, sign in with: LOGIN"},
		{"", refusal(401, oauth), giveToken},
		{login, refusal(403, `Bearer error="insufficient_scope", scope="write"`), "ask for that scope with: LOGIN"},
		{login, refusal(403, `Bearer error="insufficient_scope"`), "find out which scope it needs, and add --scope SCOPE to: LOGIN"},
		{login, mcpoauth.ErrNeedsClient, registerClient + "LOGIN\n\tor, in each command, " + giveToken},
		{"", refusal(403, `Bearer error="insufficient_scope"`), ""},
		{login, refusal(403, ""), ""},
		{login, fmt.Errorf("metadata: %w", mcpoauth.ErrPrivateAddress), "if you trust this server with the addresses of your own network, give --allow-private"},
	} {
		s := &Server{Login: test.login}
		err := s.Explain(s.Explain(test.err))
		if _, remedy, _ := strings.Cut(err.Error(), "\n\t"); remedy != test.want || !errors.Is(err, test.err) {
			t.Errorf("got %q, want the remedy %q", err, test.want)
		}
	}
}
