package main

import (
	"flag"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/gateway"
)

// builtIns are the flags of mcphttp.Main and mcpauth.Setup, as serve's help words them.
// One whose usage names no `VALUE` takes none.
var builtIns = []struct{ name, usage string }{
	{"http", "serve HTTP at `ADDR`, such as :8080 (loopback) or 0.0.0.0:8080"},

	{"tools", "offer only the tools in `LIST`: names or patterns, such as get_*"},
	{"exclude-tools", "do not offer the tools in `LIST`"},
	{"toolsets", "of several servers, offer only those in `LIST`"},
	{"read-only", "offer only the tools that are marked read-only"},
	{"schemas", "list input schemas in `PROFILE`: full, portable or openai-strict"},
	{"ignore-arguments", "drop the keys in `LIST` from calls of tools that do not declare them"},

	{"log-level", "log from `LEVEL` up: debug, info (each call), warn or error"},
	{"log-format", "write the log in `FORMAT`: text or json; alone, it implies the level info"},
	{"mask-errors", "send callers an id in place of a server's protocol error, and log the error"},

	{"rate", "limit the HTTP requests of each caller or address to `RATE`, such as 100/s"},
	{"allowed-hosts", "accept requests for the host names in `LIST`, as behind a proxy"},
	{"allowed-origins", "accept web pages from the origins in `LIST`, with CORS"},
	{"stateless", "keep no sessions for HTTP clients of the revisions before 2026-07-28"},
	{"drain-delay", "after a signal, fail /readyz but go on serving for `DURATION`"},
	{"tls-cert", "serve HTTPS with the certificate in the PEM `FILE`"},
	{"tls-key", "the PEM `FILE` that holds the key of --tls-cert"},

	{"auth-issuer", "accept the access tokens of the OAuth issuer at `URL`"},
	{"auth-resource", "the gateway's `URL` as clients know it"},
	{"auth-audience", "the `NAME` that tokens must have as audience, if not --auth-resource"},
	{"auth-scopes", "the `LIST` of scopes that clients ask for"},
	{"auth-scope-prefix", "the `TEXT` that the issuer puts before those scopes"},
	{"auth-scope-claims", "the `LIST` of claims that hold scopes, if not scope and scp"},
	{"auth-client-ids", "accept tokens that name no audience from the clients in `LIST`"},
	{"auth-allow-id-tokens", "accept ID tokens as access tokens"},
	{"no-auth", "serve HTTP to anyone who can reach it"},
}

// builtInFlags are the built-in flags that a command line gives, in its order. The
// runtime checks their values and acts on them.
type builtInFlags []struct{ name, value string }

func (b *builtInFlags) register(flags *pflag.FlagSet) {
	for _, f := range builtIns {
		define := flags.BoolFunc
		if strings.Contains(f.usage, "`") {
			define = flags.Func
		}
		define(f.name, f.usage, func(value string) error {
			*b = append(*b, struct{ name, value string }{f.name, value})
			return nil
		})
	}
}

// value returns the last that a flag was given, or "".
func (b builtInFlags) value(name string) string {
	for _, f := range slices.Backward(b) {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

// handOver makes the flags the command line that mcphttp.Main reads. It returns a setup
// function that brings the real one back, for messages that quote it.
func (b builtInFlags) handOver() (restore func() error) {
	typed, args := os.Args, []string{os.Args[0]}
	if b.local() {
		args = append(args, "--no-auth")
	}
	for _, f := range b {
		args = append(args, "--"+f.name+"="+f.value)
	}
	os.Args, flag.CommandLine = args, flag.NewFlagSet("mcpgen", flag.ExitOnError)
	flag.CommandLine.Usage = func() { fmt.Fprintln(os.Stderr, `Run "mcpgen help serve" for usage.`) }
	return func() error {
		os.Args = typed
		return nil
	}
}

// local reports whether only this machine is served, with no word of authorization.
func (b builtInFlags) local() bool {
	for _, f := range b {
		if strings.HasPrefix(f.name, "auth-") || f.name == "allowed-hosts" {
			return false
		}
	}
	if os.Getenv(gateway.TokenVariable) != "" || os.Getenv(gateway.TokenVariable+"_FILE") != "" {
		return false
	}
	host, _, _ := net.SplitHostPort(b.value("http")) // which fails for a port alone
	return host == "" || host == "localhost" || net.ParseIP(host).IsLoopback()
}
