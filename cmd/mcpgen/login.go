package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/signin"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpoauth"
)

const remoteUsage = "[flags] (--url URL | --config FILE)"

func loginCommand() *command {
	return &command{
		name:    "login",
		summary: "Sign in to an MCP server with OAuth",
		usage:   remoteUsage,
		details: `It opens the provider's page in $BROWSER or the system's browser. With no
browser, open the printed address anywhere, and paste back the one it ends at.
Later commands use the token, and refresh it.

Tokens are kept in mcpgen's configuration folder or $MCPGEN_TOKEN_DIR, encrypted
with a key in the system keyring. With no keyring, or with MCPGEN_TOKEN_STORE=file,
only the file's permissions protect them.`,
		example: "mcpgen login --url https://example.com/mcp\n" +
			"MCPGEN_CLIENT_SECRET=... mcpgen login --url https://example.com/mcp \\\n" +
			"  --client-id ci --client-credentials --issuer https://login.example.com",
		setup: func(flags *pflag.FlagSet) runFunc { return newLoginFlags(flags).run },
	}
}

type loginFlags struct {
	servers           servers.Flags
	oauth             mcpoauth.Options
	noBrowser, noUser bool
}

func newLoginFlags(flags *pflag.FlagSet) *loginFlags {
	f := &loginFlags{servers: servers.Flags{Version: buildVersion()}}
	f.servers.RegisterOnly(flags, "url", "config", "server", "allow-private")
	flags.StringSliceVar(&f.oauth.Scopes, "scope", nil, "also ask for the scopes in `LIST`, such as read,write")
	flags.BoolVar(&f.noBrowser, "no-browser", false, "only print the address to sign in at")
	flags.StringVar(&f.oauth.ClientID, "client-id", "", "use the registered client `ID`, with any secret in $"+signin.SecretVariable)
	flags.BoolVar(&f.noUser, "client-credentials", false, "sign in as that client, with no user or browser")
	flags.StringVar(&f.oauth.RedirectURL, "redirect-url", "", "have the browser come back to `URL` (default: a free port of 127.0.0.1)")
	flags.StringVar(&f.oauth.Issuer, "issuer", "", "fail unless the server's provider is `URL`")
	return f
}

func (f *loginFlags) run(ctx context.Context, args []string, std streams) error {
	t := terminal.New(std.in, std.err)
	spec, err := remote(ctx, &f.servers, args, t)
	if err != nil {
		return err
	}
	if f.oauth.ClientID != "" {
		f.oauth.ClientSecret = strings.TrimSpace(os.Getenv(signin.SecretVariable))
	}
	server := f.servers.SignIn(spec, t)
	switch {
	case server.Login == "":
		return usagef("%s has an Authorization header in its file or a user in its URL, which would be sent in place of the token", terminal.Line(spec.Name))
	case f.noUser && f.oauth.ClientSecret == "":
		return usagef("--client-credentials needs --client-id, and the client's secret in %s", signin.SecretVariable)
	case f.noUser && (f.noBrowser || f.oauth.RedirectURL != ""):
		return usagef("--client-credentials uses no browser, so it takes neither --no-browser nor --redirect-url")
	case f.noUser:
		f.oauth.Grant = mcpoauth.ClientCredentials()
	}
	if _, err := mcpoauth.New(spec.URL, &f.oauth); err != nil {
		return explain(usagef("%v", err))
	}

	f.oauth.AllowPrivate = server.Options.AllowPrivate
	server.Options, server.NoBrowser = f.oauth, f.noBrowser
	session, place, err := server.SignIn(ctx)
	if err == nil {
		resource, _, _ := strings.Cut(session.Resource, "?") // a server may repeat a key from its URL
		fmt.Fprintf(std.out, "Signed in to %s at %s.\n", terminal.Line(resource), terminal.Line(session.Issuer))
		if len(session.Scopes) > 0 {
			fmt.Fprintf(std.out, "Scopes: %s\n", terminal.Line(strings.Join(session.Scopes, " ")))
		}
		fmt.Fprintf(std.out, "Tokens: %s\n", terminal.Line(place))
		for _, scope := range strings.Fields(strings.Join(f.oauth.Scopes, " ")) {
			// Providers drop a misspelt scope in silence. Few list offline_access, even if granted.
			if !slices.Contains(session.Scopes, scope) && scope != "offline_access" {
				t.Notef("warning: %q is not among the scopes that were granted", scope)
			}
		}
		err = f.try(ctx, spec, std)
	}
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return explain(err)
}

// try connects once, as a provider that is set up wrongly issues tokens that the
// server refuses. It has no input, so it offers no second sign-in.
func (f *loginFlags) try(ctx context.Context, spec servers.Spec, std streams) error {
	t := terminal.New(strings.NewReader(""), std.err)
	client, err := f.servers.Connect(ctx, spec, t)
	if err == nil {
		err = client.Close()
	}
	_, wantsAccess := errors.AsType[*signin.Error](err)
	if refusal, ok := errors.AsType[*mcpclient.HTTPError](err); ok && wantsAccess {
		return fmt.Errorf("the server refuses the new token: %w", refusal)
	}
	if err != nil && ctx.Err() == nil {
		t.Notef("warning: the token could not be tried: %v", err)
	}
	return ctx.Err()
}

// remote returns the server of login or logout.
func remote(ctx context.Context, flags *servers.Flags, args []string, t *terminal.Terminal) (servers.Spec, error) {
	spec, err := flags.Remote(ctx, args, t)
	if errors.Is(err, servers.ErrUsage) {
		err = usagef("%v", err)
	}
	return spec, explain(err)
}
