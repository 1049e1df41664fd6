package install

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hosts"
)

func TestSecretsAreFoundWhereverAnEntryHoldsThem(t *testing.T) {
	command := func(line string) hosts.Server { return hosts.Server{Command: strings.Fields(line)} }
	for _, c := range []struct {
		server hosts.Server
		want   string
	}{
		{hosts.Server{URL: "https://example.com/mcp?a=1&api_key=k"}, "the URL"},
		{hosts.Server{URL: "https://example.com/mcp?access_token=k"}, "the URL"},
		{hosts.Server{URL: "https://me:k@example.com/mcp"}, "the URL"},
		{hosts.Server{URL: "https://example.com:8443/mcp?token=${T}&max_tokens=5&by=a@b"}, ""},
		{hosts.Server{Env: map[string]string{"DB": "postgres://me:k@${HOST}/db"}}, "DB"},
		{hosts.Server{Env: map[string]string{"DB": "postgres://me:${env:K}@db/db"}}, ""},
		{hosts.Server{Env: map[string]string{"PGPASSWORD": "k", "AWS_SECRET_ACCESS_KEY": "k", "githubToken": "k"}}, "AWS_SECRET_ACCESS_KEY, PGPASSWORD, githubToken"},
		{hosts.Server{Env: map[string]string{"SORT_KEY": "name", "MAX_TOKENS": "5", "TOKEN_FILE": "/run/key"}}, ""},
		{hosts.Server{Env: map[string]string{"A_TOKEN": "${T:-k}", "B_TOKEN": "${T:-}", "C_TOKEN": "${T:-${U}}"}}, "A_TOKEN"},
		{hosts.Server{URL: "https://example.com/mcp?accessToken=k"}, "the URL"},
		{hosts.Server{Command: []string{"bridge", "--header", "Authorization: Bearer k"}}, "the arguments"},
		{command("bridge --header=X-Api-Key:k"), "the arguments"},
		{command("bridge --header Authorization:${T}"), ""},
		{command("notes --api-key k"), "the arguments"},
		{command("notes --token=k"), "the arguments"},
		{command("notes --db=postgres://me:k@db/db"), "the arguments"},
		{command("docker run -e GITHUB_TOKEN=k image"), "the arguments"},
		{command("docker run -e GITHUB_TOKEN image"), ""},
		{command("notes --token-file /run/key --no-token --token ${T}"), ""},
	} {
		if got := strings.Join(Config{}.Secrets(c.server), ", "); got != c.want {
			t.Errorf("%+v: found %q, want %q", c.server, got, c.want)
		}
	}
}
