package servers

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func resolve(t *testing.T, config string, args ...string) ([]Spec, error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("c.json", []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	var f Flags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.Register(flags)
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	_, specs, err := f.Resolve(flags.Args(), flags.ArgsLenAtDash())
	return specs, err
}

const config = `{"mcpServers": {
	"新闻": {"command": "news", "args": ["$1", "${UNSET_VAR:-x}"], "env": {"PORT": 80, "K": "${env:SECRET}"}, "cwd": "d"},
	"web": {"type": "sse", "url": "http://127.0.0.1/sse", "headers": {"authorization": "Bearer ${SECRET}"}},
	"off": {"disabled": true, "args": 5}
}}`

func TestConfigFilesAsHostsWriteThem(t *testing.T) {
	t.Setenv("SECRET", "s3")
	want := []Spec{
		{Name: "web", Configured: true, URL: "http://127.0.0.1/sse", SSE: true, Header: http.Header{"Authorization": {"Bearer s3"}}},
		{Name: "新闻", Configured: true, Header: http.Header{}, Command: mcpclient.Command{Path: "news", Args: []string{"$1", "x"}, Env: []string{"K=s3", "PORT=80"}, Dir: "d"}},
	}
	for _, text := range []string{config, "\ufeff" + strings.ReplaceAll(config, "\n", "\r\n"), strings.Replace(config, "mcpServers", "servers", 1)} {
		got, err := resolve(t, text, "--config", "c.json")
		if diff := cmp.Diff(want, got, ignoreInputs); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
}

func TestAHeaderGoesToOneServerOnly(t *testing.T) {
	t.Setenv("SECRET", "s3")
	specs, err := resolve(t, config, "--config=c.json", "--url=http://127.0.0.1/mcp", "-H", "X-Key: a:b, c", "--", "prog", "--json")
	if err != nil || len(specs) != 4 {
		t.Fatalf("got %v, %v", specs, err)
	}
	for i, spec := range specs {
		if got := spec.Header.Get("X-Key"); (got == "a:b, c") != (i == 0) {
			t.Errorf("%s gets %q", spec.Name, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for _, test := range []struct{ config, args, want string }{
		{"", "", "name a server"},
		{"", "--", "command is missing"},
		{"", "--url=localhost:80", "--url needs an address"},
		{"", "--server=a -- x", "--server needs --config"},
		{"", "-HA:b -- x", "--header needs --url"},
		{"", "-Hsecret --url=http://127.0.0.1", `in the form "Name: value"`},
		{"", "--config=c.json", "c.json has no servers"},
		{"{\n \"mcpServers\": {,}}", "--config=c.json", "c.json:2:17: invalid character ','"},
		{`[]`, "--config=c.json", "has no servers"},
		{config, "--config=c.json --server=nope", `no server "nope"; it has off, web, 新闻`},
		{config, "--config=c.json --server=off", `server "off": args cannot hold a JSON number`},
		{`{"mcpServers":{"a":{}}}`, "--config=c.json", `either "command" or "url"`},
		{`{"mcpServers":{"a":{"command":"${UNSET_VAR}"}}}`, "--config=c.json", "UNSET_VAR is not set"},
	} {
		if _, err := resolve(t, test.config, strings.Fields(test.args)...); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.args, err, test.want)
		}
	}
}
