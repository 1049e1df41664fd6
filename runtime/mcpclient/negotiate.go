package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/internal/pausable"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// connectResult is the result of server/discover or of initialize.
type connectResult struct {
	Supported    []string               `json:"supportedVersions"`
	Protocol     string                 `json:"protocolVersion"`
	Capabilities map[string]mcpjson.Raw `json:"capabilities"`
	Instructions string                 `json:"instructions"`
	Server       mcpjson.Raw            `json:"serverInfo"`
	Meta         struct {
		Server mcpjson.Raw `json:"io.modelcontextprotocol/serverInfo"`
	} `json:"_meta"`
}

// errNotModern is a probe's outcome when the answer calls for a handshake.
var errNotModern = errors.New("the server needs the initialize handshake")

// connecting limits ctx to Options.ConnectTimeout, not counting time spent signing in.
func (o *Options) connecting(ctx context.Context) (context.Context, context.CancelFunc) {
	cause := fmt.Errorf("%w after %v of connecting", context.DeadlineExceeded, o.ConnectTimeout)
	return pausable.WithTimeout(ctx, o.ConnectTimeout, cause)
}

// negotiate settles on a revision, as the options allow.
func (c *Client) negotiate(ctx context.Context) error {
	if pin := c.opts.pin(); pin != 0 {
		if !pin.Modern() {
			return c.initialize(ctx, pin)
		}
		_, err := c.discover(ctx, pin, 0)
		if err != nil {
			return fmt.Errorf("connecting with revision %s: %w", pin, err)
		}
		return nil
	}

	offered, err := c.discover(ctx, wire.Latest, c.opts.ProbeTimeout)
	silent := errors.Is(err, errSilent)
	if err == nil || ctx.Err() != nil || c.lifetime.Err() != nil || !silent && !needsHandshake(err) {
		return err
	}
	err = c.initialize(ctx, cmp.Or(newest(offered, false), wire.LatestHandshake))
	if silent && errorCode(err) != 0 {
		// A server that has no handshake may just have been slow to start.
		if _, again := c.discover(ctx, wire.Latest, 0); again == nil {
			return nil
		}
	}
	return err
}

// needsHandshake reports whether a failed probe means an older server.
func needsHandshake(err error) bool {
	if errors.Is(err, errNotModern) || errors.Is(err, errUnanswered) {
		return true
	}
	if isBusy(httpStatus(err)) {
		return false // which says nothing about the server's age
	}
	switch errorCode(err) {
	case mcp.CodeUnsupportedVersion, mcp.CodeHeaderMismatch, mcp.CodeMissingCapability:
		return false
	case 0:
		// A gateway may answer 401 to a method that it does not know. With a
		// challenge, it is the credentials that are wanted.
		e, ok := errors.AsType[*HTTPError](err)
		return ok && (e.StatusCode != http.StatusUnauthorized || e.Header.Get("WWW-Authenticate") == "")
	}
	return true
}

// newest returns the newest of the offered revisions that the client speaks in
// one era, or zero.
func newest(offered []string, isModern bool) wire.Revision {
	for r := wire.Latest; r > 0; r-- {
		if r.Modern() == isModern && slices.Contains(offered, r.String()) {
			return r
		}
	}
	return 0
}

// discover connects with a revision that has no handshake. If the server does
// not speak it, discover returns the revisions that it offers instead. A timeout
// that is not zero limits the wait for each answer.
func (c *Client) discover(ctx context.Context, revision wire.Revision, timeout time.Duration) (offered []string, err error) {
	for retried := false; ; retried = true {
		raw, err := c.do(ctx, request{method: wire.Discover, revision: revision, oneRound: true, timeout: timeout})
		if refusal := receivedError(err); refusal != nil && refusal.Code == mcp.CodeUnsupportedVersion {
			var data struct{ Supported []string }
			_ = c.decode(wire.Discover, refusal.Data, &data)
			offered = data.Supported
		} else if err != nil {
			return nil, err
		} else {
			var g connectResult
			if err := c.checkValues(raw); err != nil {
				return nil, err
			}
			if json.Unmarshal(raw, &g) != nil || len(g.Supported) == 0 {
				return nil, errNotModern
			}
			if slices.Contains(g.Supported, revision.String()) {
				c.setServerInfo(&g, revision)
				return nil, nil
			}
			offered = g.Supported
		}

		next, list := newest(offered, true), excerpt([]byte(strings.Join(offered, ", ")))
		switch {
		case next != 0 && !retried && (c.opts.Protocol == "" || next == revision):
			revision = next
		case newest(offered, false) != 0:
			return offered, fmt.Errorf("%w: it speaks %s", errNotModern, list)
		default:
			return nil, &mcp.Error{
				Code:     mcp.CodeUnsupportedVersion,
				Message:  fmt.Sprintf("the server refuses revision %s, and offers [%s]", revision, list),
				Received: true, // the server's refusal, in our words
			}
		}
	}
}

// initialize opens a handshake session.
func (c *Client) initialize(ctx context.Context, revision wire.Revision) error {
	raw, err := c.do(ctx, request{method: wire.Initialize, revision: revision, params: object{
		"protocolVersion": revision.String(),
		"capabilities":    c.capabilities(revision),
		"clientInfo":      c.identity(),
	}})
	if err != nil {
		return err
	}
	var g connectResult
	if err := c.decode(wire.Initialize, raw, &g); err != nil {
		return err
	}
	agreed := wire.ParseRevision(g.Protocol)
	if agreed == 0 || agreed.Modern() || c.opts.Protocol != "" && agreed != revision {
		return fmt.Errorf("asked for revision %s, the server answered with %q", revision, excerpt([]byte(g.Protocol)))
	}
	c.setServerInfo(&g, agreed)
	if err := c.post(ctx, envelope{Method: wire.Initialized}); err != nil {
		return err
	}
	if c.opts.Log != nil && c.offers("logging", "") {
		_, err := c.do(ctx, request{method: wire.SetLevel, params: object{"level": c.opts.LogLevel}})
		if errorCode(err) == 0 {
			return err
		}
		c.warn("the server refused log level %q: %w", c.opts.LogLevel, err)
	}
	return nil
}

func (c *Client) setServerInfo(g *connectResult, revision wire.Revision) {
	info := new(ServerInfo)
	// The server's name is only for display, so a flaw in it stops nothing.
	_ = json.Unmarshal(g.Server, info)
	_ = json.Unmarshal(g.Meta.Server, info)
	info.Protocol, info.Capabilities, info.Instructions = revision.String(), g.Capabilities, g.Instructions
	c.server.Store(info)
}

func (c *Client) identity() object {
	return object{"name": c.opts.Name, "version": c.opts.Version}
}

// capabilities returns all that the client declares in a revision.
func (c *Client) capabilities(revision wire.Revision) object {
	caps, extensions := c.askCapabilities(revision), maps.Clone(c.opts.Extensions)
	if revision.Modern() && !c.opts.NoTasks {
		extensions[wire.TasksExtension] = mcpjson.Raw("{}")
	}
	if len(extensions) > 0 {
		caps["extensions"] = extensions
	}
	return caps
}

// askCapabilities declares what the options can answer and the revision has.
func (c *Client) askCapabilities(revision wire.Revision) object {
	caps, modes := object{}, object{}
	if c.opts.Roots != nil {
		caps["roots"] = object{}
	}
	if c.opts.Sample != nil {
		caps["sampling"] = object{}
	}
	if c.opts.Ask != nil {
		modes["form"] = object{}
	}
	if c.opts.AskURL != nil {
		modes["url"] = object{}
	}
	switch {
	case revision.Has(wire.URLElicitation) && len(modes) > 0:
		caps["elicitation"] = modes
	case revision.Has(wire.Elicitation) && c.opts.Ask != nil:
		caps["elicitation"] = object{}
	}
	return caps
}
