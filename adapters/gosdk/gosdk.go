// Package gosdk puts the tools, resources and prompts of an mcpgen server inside
// a server of the official Go SDK, github.com/modelcontextprotocol/go-sdk, so
// that a program can move over one tool at a time.
//
// Context values, headers, the caller, progress, logs, cancellation, asks,
// completions and changes cross over, in every revision. Tasks and extensions do
// not. docs/migrating.md in mcpgen's repository has the details.
package gosdk

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Options configure [Attach]. The zero value of each field is its default.
type Options struct {
	// Caller returns who made a request, or nil for nobody. The default reads the
	// TokenInfo of the SDK's auth.RequireBearerToken: UserID is the subject, Extra
	// the claims, and Extra["iss"] the issuer.
	Caller func(ctx context.Context, req sdk.Request) *mcp.Caller
	// Trusted waives scopes, as an mcpgen server does on standard input and
	// output. By default a feature's scopes must all be the caller's, because the
	// SDK does not say which transport a request came by.
	Trusted bool
}

// Attach starts s and offers its features through host, beside host's own, for
// as long as the program runs. Later changes to s reach host's clients. options
// may be nil.
//
// Call it after adding host's own features, and before adding its middleware.
// Middleware that is added earlier sees lists before s has filtered them, and
// s's filters do not get its context values for a list.
//
// If s's options are wrong, or both servers have a name or a URI, it fails and
// attaches nothing. If the SDK refuses a feature, it attaches the others and
// fails. A feature that s gains later is left out for the same reasons, with a
// line in its Logger or ErrorLog.
func Attach(host *sdk.Server, s *mcp.Server, options *Options) (err error) {
	a := &adapter{host: host}
	if options != nil {
		a.Options = *options
	}
	if a.Caller == nil {
		a.Caller = bearer
	}
	if err := a.findHandlers(); err != nil {
		return err
	}
	if a.bridge, err = bridge.New(s, a); err != nil {
		return err
	}
	host.AddReceivingMiddleware(a.intercept)
	return a.bridge.Open()
}

type adapter struct {
	Options
	host          *sdk.Server
	bridge        *bridge.Bridge
	subscriptions bridge.Subscriptions[*sdk.ServerSession]

	// The host's handlers, without the middleware that was added after Attach.
	receive, send sdk.MethodHandler
	// inspector is a closed session, in whose name the host's own lists are read.
	inspector *sdk.ServerSession
}

func bearer(_ context.Context, req sdk.Request) *mcp.Caller {
	extra := req.GetExtra()
	if extra == nil || extra.TokenInfo == nil {
		return nil
	}
	token := extra.TokenInfo
	caller := &mcp.Caller{Subject: token.UserID, Scopes: token.Scopes, Expires: token.Expiration}
	caller.Issuer, _ = token.Extra["iss"].(string)
	if len(token.Extra) > 0 {
		caller.Claims, _ = json.Marshal(token.Extra) // what is not JSON is no claims
	}
	return caller
}
