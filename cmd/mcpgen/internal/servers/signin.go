package servers

import (
	"context"
	"net/url"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hosts"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/signin"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// RegisterOnly defines some of the flags of [Flags.Register].
func (f *Flags) RegisterOnly(flags *pflag.FlagSet, names ...string) {
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	f.Register(all)
	for _, name := range names {
		flags.AddFlag(all.Lookup(name))
	}
}

// Remote returns the one server with a URL that the command line names.
func (f *Flags) Remote(ctx context.Context, args []string, t *terminal.Terminal) (Spec, error) {
	if len(args) > 0 || (f.url == "") == (f.config == "") {
		return Spec{}, usagef("name one server, with --url URL or --config FILE")
	}
	_, specs, err := f.Resolve(nil, -1)
	switch {
	case err != nil:
		return Spec{}, err
	case len(specs) > 1:
		return Spec{}, usagef("choose one server of %s with --server NAME", f.config)
	case specs[0].URL == "":
		return Spec{}, usagef("%s is run as a command, and only a server with a URL has a sign-in", specs[0].Name)
	}
	return specs[0].Fill(ctx, t)
}

// SignIn returns what signs in to a server that has a URL.
func (f *Flags) SignIn(spec Spec, t *terminal.Terminal) *signin.Server {
	s := &signin.Server{URL: spec.URL, Name: spec.Name, Terminal: t}
	s.Options.AllowPrivate = f.allowPrivate
	// A query or a file's variable may be a secret.
	switch u, err := url.Parse(spec.URL); {
	case spec.Header.Get("Authorization") != "" || err == nil && u.User != nil: // which becomes that header
	case spec.Configured:
		s.Login = hosts.CommandLine(runtime.GOOS, "mcpgen", "login", "--config", f.config, "--server", spec.Name)
	case err != nil || u.RawQuery != "":
		s.Login = "mcpgen login, and the same --url"
	default:
		s.Login = hosts.CommandLine(runtime.GOOS, "mcpgen", "login", "--url", spec.URL)
	}
	return s
}

// dial connects with the user's stored tokens. Every refusal, also one that comes
// long after, says how to sign in.
func dial(ctx context.Context, s *signin.Server, opts *mcpclient.Options) (*mcpclient.Client, error) {
	transport, err := s.Transport()
	if err != nil {
		return nil, err
	}
	opts.HTTPClient = transport.Client()
	opts.Interceptors = append(opts.Interceptors, func(next mcpclient.Sender) mcpclient.Sender {
		return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) {
			result, err := next(ctx, req)
			return result, s.Explain(err)
		}
	})
	client, err := mcpclient.Dial(ctx, s.URL, opts)
	return client, s.Explain(err)
}
