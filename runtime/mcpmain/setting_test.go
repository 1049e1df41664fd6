//go:build unix

package mcpmain_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func TestFlagWinsOverVariableAndThatOverDefault(t *testing.T) {
	file := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(file, []byte("\ufeff12345\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, words := range map[string][]string{
		"19 50 [] false":      {database, "MY_SHOP_PAGE_SIZE=", "MY_SHOP_VERSION=true", "MY_SHOP_HELP=true"},
		"19 7 [eu us] true":   {database, "MY_SHOP_PAGE_SIZE=7", "MY_SHOP_REGIONS=eu, us", "MY_SHOP_VERBOSE=true"},
		"19 8 [a b c] true":   {database, "MY_SHOP_PAGE_SIZE=x", "MY_SHOP_REGIONS=eu", "--page-size=8", "--regions=a,b", "--regions=c", "--verbose"},
		"19 50 [] true":       {database, "MY_SHOP_VERBOSE=1"},
		"5 50 [a,] false":     {"MY_SHOP_DATABASE_FILE=" + file, `--regions=["a,"]`},
		"50 [] false rate=my": {database, "--rate=my", "MY_SHOP_RATE=wrong"},
		`false rate="`:        {database, "MY_SHOP_RATE=wrong"},
		"unknown tool":        {database, "MY_SHOP_EXCLUDE_TOOLS=con*"},
		`"19 50 [] false`:     {database, "NO_ENV=1", "MY_SHOP_EXCLUDE_TOOLS=con*", "MY_SHOP_PAGE_SIZE=7"},
	} {
		stdout, _ := run(t, 0, "config", words...)
		holds(t, stdout, want)
	}
}

func TestSettingTakesTheVariableOfABuiltInFlag(t *testing.T) {
	_, stderr := run(t, 0, "config", database, "TAKE_NAMES=1", "MY_SHOP_VERSION=v2", "MY_SHOP_TOOLS=k3y5")
	holds(t, stderr, "API v2", "key k3y5")
}

func TestAllFaultsAreReportedTogetherBeforeAnySetUp(t *testing.T) {
	_, stderr := run(t, 2, "config", "--page-size=900", "MY_SHOP_REGIONS=eu,mars", "MY_SHOP_LOG_LEVEL=loud", "MY_SHOP_VERBOSE=maybe")
	const want = `my-shop: MY_SHOP_LOG_LEVEL is not a value for --log-level: use debug, info, warn or error
my-shop: MY_SHOP_DATABASE is required
my-shop: --page-size (MY_SHOP_PAGE_SIZE): must be at most 500, got 900
my-shop: --regions (MY_SHOP_REGIONS)[1]: must have at most 2 characters, got 4
my-shop: --verbose (MY_SHOP_VERBOSE): must be true or false, got "maybe"
`
	if stderr != want {
		t.Errorf("got\n%swant\n%s", stderr, want)
	}
}

func TestHelpAndVersionNeedNoSettingsAndRunNoSetUp(t *testing.T) {
	stdout, stderr := run(t, 0, "config", "--help", "SETUP=panic", "MY_SHOP_REDIS=redis://:hunter2@db")
	holds(t, strings.Join(strings.Fields(stdout), " "), "--page-size INTEGER the `rows` of a page (default 50)", "--redis URL share", "--no-auth serve",
		"MY_SHOP_DATABASE where the orders are (required)", "MY_SHOP_AUTH_TOKEN", "--rate STRING the program's own flag", "by MY_SHOP_LOG_LEVEL")
	if strings.Contains(stdout, "--database") || strings.Contains(stdout, "hunter2") || stderr != "" {
		t.Errorf("got %s and %s", stdout, stderr)
	}
	if stdout, stderr := run(t, 0, "config", "--version", "SETUP=panic"); stdout != "my-shop 1.2.3\n" || stderr != "" {
		t.Errorf("got %s and %s", stdout, stderr)
	}
}

func TestSecretAppearsInNoOutput(t *testing.T) {
	for _, c := range []struct {
		status int
		want   string
		words  []string
	}{
		{0, `"text":"cannot reach \"[secret]\" with [secret]"`, []string{database}},
		{0, `"code":7,"message":"cannot reach`, []string{database, "AS_PROTOCOL_ERROR=1"}},
		{0, "with [secret]", []string{database, "--mask-errors"}},
		{0, `msg="own record" error="cannot reach`, []string{database, "--log-level=info", "SETUP=log"}},
		{0, `outcome=failed`, []string{database, "--log-level=warn", "STDIO_ONLY=1"}},
		{1, "with [secret]", []string{database, "SETUP=fail"}},
		{0, `WARN own record error="cannot reach`, []string{database, "SETUP=log"}},
		{0, `body=[secret]`, []string{database, "--log-format=text", "SETUP=log"}},
		{0, `"config":"{\"URL\":\"[secret]\"}"`, []string{database, "--log-format=json", "SETUP=log"}},
		{1, "postgres://ann:[secret]@db, nor ann:[secret]@db", []string{"MY_SHOP_DATABASE=pg://ann:hunter2%2f@db", "SETUP=edit URL"}},
		{1, `invalid port ":[secret]"`, []string{"MY_SHOP_DATABASE=pg://ann:hunter2/x@db", "SETUP=edit URL"}},
		{1, "with [secret]", []string{"MY_SHOP_DATABASE=file", "DEFAULT_KEY=hunter2", "SETUP=fail"}},
		{2, "MY_SHOP_KEY: is not valid\n", []string{"MY_SHOP_DATABASE=file", "MY_SHOP_KEY=hunter2\n" + strings.Repeat("k", 30)}},
		{2, "MY_SHOP_KEY: is not UTF-8 text", []string{database, "MY_SHOP_KEY=hunter2\xff"}},
		{2, "MY_SHOP_DATABASE: must have at most 40", []string{database + strings.Repeat("b", 99)}},
		{2, "cannot open the file", []string{"MY_SHOP_DATABASE_FILE=pg://ann:hunter2@db"}},
		{2, "both set", []string{database, "MY_SHOP_DATABASE_FILE=file"}},
		{2, "--redis: the Redis URL", []string{database, "MY_SHOP_REDIS=http://:hunter2@db"}},
	} {
		stdout, stderr := run(t, c.status, "leak", c.words...)
		if got := stdout + stderr; strings.Contains(got, "hunter2") || !strings.Contains(got, c.want) {
			t.Errorf("%v: got %s, want %s", c.words, got, c.want)
		}
	}
}

func TestLogFlagsGiveTheSameRecordWithAndWithoutSlog(t *testing.T) {
	for _, main := range []string{"STDIO_ONLY=", "STDIO_ONLY=1"} {
		_, stderr := run(t, 0, "config", database, main, "--log-format=json")
		var record struct{ Level, Msg, Feature, Outcome string }
		if err := json.Unmarshal([]byte(strings.TrimSuffix(stderr, cleanedUp)), &record); err != nil || record.Level != "INFO" || record.Feature != "config" || record.Outcome != "ok" {
			t.Errorf("%s: got %s (%v)", main, stderr, err)
		}
		for _, quiet := range []string{"--log-level=WARN", "--mask-errors"} {
			if _, stderr := run(t, 0, "config", database, main, quiet); stderr != cleanedUp {
				t.Errorf("%s %s: got %s", main, quiet, stderr)
			}
		}
	}
}

func TestHTTPNeedsExactlyOneKindOfAuthorization(t *testing.T) {
	const token, issuer = "MY_SHOP_AUTH_TOKEN=t0ken", "--auth-issuer=http://127.0.0.1:1"
	for want, words := range map[string][]string{
		"or set MY_SHOP_AUTH_TOKEN, or give --no-auth": nil,
		"--no-auth cannot be given with":               {token, "--no-auth"},
		"MY_SHOP_AUTH_TOKEN cannot be given with":      {token, issuer},
		"need --auth-issuer":                           {token, "--auth-client-ids=app"},
		"needs both":                                   {issuer},
		"is not a scope":                               {token, `--auth-scopes=a"`},
	} {
		_, stderr := run(t, 2, "config", append(words, database, "--http=:0")...)
		holds(t, stderr, want)
	}

	p := start(t, database, token, "--http=:0")
	url := p.url() + "/mcp"
	if got := statusOf(t, url); got != http.StatusUnauthorized {
		t.Errorf("without a token, got %d", got)
	}
	c, err := mcpclient.Dial(t.Context(), url, &mcpclient.Options{Header: http.Header{"Authorization": {"Bearer t0ken"}}})
	if err != nil {
		t.Fatal(err)
	}
	c.Close()
	p.terminate(0)

	// No token is sent, so the issuer is never contacted.
	p = start(t, database, issuer, "--auth-resource=https://shop.example/mcp", "--auth-scopes=read,write", "--http=:0",
		"--auth-scope-prefix=shop/", "--auth-scope-claims=scp,roles", "--auth-client-ids=app", "--auth-allow-id-tokens")
	response, err := http.Get(p.url() + "/mcp")
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	holds(t, response.Header.Get("WWW-Authenticate"), `scope="shop/read shop/write"`, "https://shop.example/.well-known/")
	p.terminate(0)
}
