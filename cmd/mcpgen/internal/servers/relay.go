package servers

import (
	"context"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// idleConnections is how many connections to one server a gateway keeps between calls.
// With net/http's two, most concurrent calls would open one of their own.
const idleConnections = 256

// Verbose reports whether --verbose was given.
func (f *Flags) Verbose() bool { return f.verbose }

// Relay connects to a server for a gateway, whose callers answer its questions. spec has
// been filled, and opts are the proxy's.
func (f *Flags) Relay(ctx context.Context, spec Spec, t *terminal.Terminal, opts *mcpclient.Options) (*mcpclient.Client, error) {
	f.apply(spec, opts)
	if spec.URL == "" {
		return mcpclient.Start(ctx, spec.Command, opts)
	}
	s := f.SignIn(spec, t)
	s.Options.Base = http.DefaultTransport.(*http.Transport).Clone()
	s.Options.Base.MaxIdleConns, s.Options.Base.MaxIdleConnsPerHost = idleConnections, idleConnections
	return dial(ctx, s, opts)
}

// apply sets the options that the command line and a server's entry decide.
func (f *Flags) apply(spec Spec, opts *mcpclient.Options) {
	opts.Name, opts.Version, opts.Protocol = "mcpgen", f.Version, f.protocol
	opts.Header, opts.SSE, opts.ConnectTimeout = spec.Header, spec.SSE, f.Timeout
	if f.Timeout < 10*time.Second {
		opts.ProbeTimeout = f.Timeout / 2 // leave time for the handshake
	}
}
