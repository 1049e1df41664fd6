package mcpauth

import (
	"errors"
	"log"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpmain"
)

// Setup defines the flags of authorization, and returns a setup function for
// [mcphttp.Main] that sets opts.Auth by them.
//
// --auth-issuer, --auth-resource, --auth-audience, --auth-scopes, --auth-scope-prefix,
// --auth-scope-claims, --auth-client-ids and --auth-allow-id-tokens are the fields
// of [Options]. Instead, the secret PREFIX_AUTH_TOKEN is a token for [Static],
// whose caller has --auth-scopes; see [mcpmain.UseEnv] for the prefix.
//
// With neither, --http is wrong usage, unless --no-auth is given or opts.Auth is
// already set. On stdio the flags have no effect.
func Setup(opts *mcphttp.Options) func() error {
	var f flags
	text := func(to *string) func(*mcpjson.Decoder) { return func(d *mcpjson.Decoder) { *to = d.String() } }
	mcpmain.Define(
		mcpmain.Setting{Name: "auth-issuer", Placeholder: "url", Usage: "accept the access tokens of this OAuth issuer", Decode: text(&f.Issuer)},
		mcpmain.Setting{Name: "auth-resource", Placeholder: "url", Usage: "this server's URL as clients know it, such as https://mcp.example.com/mcp", Decode: text(&f.Resource)},
		mcpmain.Setting{Name: "auth-audience", Placeholder: "name", Usage: "the audience that tokens must name, if that is not --auth-resource", Decode: text(&f.Audience)},
		mcpmain.Setting{Name: "auth-scopes", Usage: "the comma-separated scopes that clients ask for, or that the static token has", Type: "array", Decode: list(&f.Scopes)},
		mcpmain.Setting{Name: "auth-scope-prefix", Placeholder: "text", Usage: "what the issuer puts before this server's scopes, such as api://orders/", Decode: text(&f.ScopePrefix)},
		mcpmain.Setting{Name: "auth-scope-claims", Usage: "the claims that hold a token's scopes, if those are not scope and scp", Type: "array", Decode: list(&f.ScopeClaims)},
		mcpmain.Setting{Name: "auth-client-ids", Usage: "accept tokens that name no audience from these clients", Type: "array", Decode: list(&f.ClientIDs)},
		mcpmain.Setting{Name: "auth-allow-id-tokens", Usage: "accept ID tokens as access tokens", Type: "boolean", Decode: func(d *mcpjson.Decoder) { f.AllowIDTokens = d.Bool() }},
		mcpmain.Setting{Name: "auth-token", Usage: "accept this one static token, in place of an issuer's", Secret: true, Decode: text(&f.token)},
		mcpmain.Setting{Name: "no-auth", Usage: "serve HTTP to anyone who can reach it", Type: "boolean", Decode: func(d *mcpjson.Decoder) { f.none = d.Bool() }},
	)
	return func() error {
		if !process.ServesHTTP() {
			return nil
		}
		if err := f.apply(opts); err != nil {
			return process.UsageError(err.Error())
		}
		return nil
	}
}

type flags struct {
	Options
	token string
	none  bool
}

func list(to *[]string) func(*mcpjson.Decoder) {
	return func(d *mcpjson.Decoder) {
		for items := d.Array(); items.Next(); {
			*to = append(*to, d.String())
		}
	}
}

func (f *flags) apply(opts *mcphttp.Options) error {
	var (
		auth  *Authorizer
		err   error
		oauth = f.Issuer != "" || f.Resource != "" || f.Audience != ""
		token = process.Variable("auth-token")
	)
	switch {
	case f.none && (oauth || f.token != ""):
		return errors.New("--no-auth cannot be given with --auth-issuer, --auth-resource, --auth-audience or " + token)
	case oauth && f.token != "":
		return errors.New(token + " cannot be given with --auth-issuer, --auth-resource or --auth-audience")
	case oauth && (f.Issuer == "" || f.Resource == ""):
		return errors.New("OAuth needs both --auth-issuer and --auth-resource")
	case !oauth && (f.ScopePrefix != "" || len(f.ScopeClaims) > 0 || len(f.ClientIDs) > 0 || f.AllowIDTokens):
		return errors.New("--auth-scope-prefix, --auth-scope-claims, --auth-client-ids and --auth-allow-id-tokens need --auth-issuer and --auth-resource")
	case oauth:
		f.ErrorLog = log.Writer() // it leads to log/slog once the log flags are given
		auth, err = New(f.Options)
	case f.token != "":
		auth, err = Static(f.token, f.Scopes...)
	case f.none || opts.Auth != nil:
		return nil
	default:
		return errors.New("--http needs authorization: give --auth-issuer and --auth-resource, or set " + token + ", or give --no-auth")
	}
	if err == nil {
		opts.Auth = auth
	}
	return err
}
