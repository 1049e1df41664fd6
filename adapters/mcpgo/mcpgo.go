// Package mcpgo puts the tools, resources and prompts of an mcpgen server inside
// a server of github.com/mark3labs/mcp-go, so that a program can move over one
// tool at a time.
//
// Context values, headers, the caller, progress, logs, cancellation, asks,
// completions and changes cross over, in every revision. Tasks and extensions do
// not. docs/migrating.md in mcpgen's repository has the details.
package mcpgo

import (
	"context"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpgen/mcpgen/adapters/internal/bridge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Options configure [Attach]. The zero value of each field is its default.
type Options struct {
	// Caller returns who made a request, or nil for nobody, which is the default:
	// mcp-go leaves authentication to the program. ctx has the values that the
	// program's HTTP middleware added. header is empty on other transports.
	Caller func(ctx context.Context, header http.Header) *mcp.Caller
	// Trusted waives scopes, as an mcpgen server does on standard input and
	// output. By default a feature's scopes must all be the caller's, because
	// mcp-go does not say which transport a request came by.
	Trusted bool
}

// Attach starts s and offers its features through host, beside host's own, for
// as long as the program runs. Later changes to s reach host's clients. options
// may be nil.
//
// Call it after adding host's own features, and before serving. It adds to host's
// hooks, and makes host declare what an mcpgen server does: tools, resources and
// prompts with their changes, subscriptions, completions and logging.
//
// If s's options are wrong, or both servers have a name or a URI, it fails and
// attaches nothing. If mcp-go refuses a feature, it attaches the others and
// fails. A feature that s gains later is left out for the same reasons, with a
// line in its Logger or ErrorLog.
func Attach(host *server.MCPServer, s *mcp.Server, options *Options) (err error) {
	a := &adapter{host: host}
	if options != nil {
		a.Options = *options
	}
	if a.bridge, err = bridge.New(s, a); err != nil {
		return err
	}
	hooks := host.GetHooks()
	if hooks == nil {
		hooks = new(server.Hooks)
	}
	a.amendResults(hooks)
	a.followSubscriptions(hooks)
	for _, option := range []server.ServerOption{
		server.WithHooks(hooks),
		server.WithToolCapabilities(true),
		server.WithResourceCapabilities(true, true),
		server.WithPromptCapabilities(true),
		server.WithCompletions(),
		server.WithLogging(),
	} {
		option(host)
	}
	return a.bridge.Open()
}

type adapter struct {
	Options
	host   *server.MCPServer
	bridge *bridge.Bridge

	subscriptions bridge.Subscriptions[string]
	sessions      sync.Map // has the id of each registered session
}

// inspecting is the key of a context in which the adapter reads the host's lists.
type inspecting struct{}

// serves reports whether a hook runs for a client of the host. Servers may share
// their hooks.
func (a *adapter) serves(ctx context.Context) bool {
	return server.ServerFromContext(ctx) == a.host && ctx.Value(inspecting{}) == nil
}
