package mcp

import (
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// identify chooses the revision that the request is served in.
func (r *run) identify() error {
	m := &r.call.Msg
	if m.Stateless() {
		return r.identifyStateless(m)
	}
	if r.rev = r.from.SessionRevision(); r.rev != 0 {
		return nil
	}
	switch _, known := r.server.methods.Load().methods[m.Method]; {
	case r.from.Bare:
		r.rev = wire.Latest
	case !known:
		return methodNotFound(m.Method)
	case r.from.Session != nil && (m.Method == wire.Initialize || m.Method == wire.Ping):
		r.rev = wire.LatestHandshake
	default:
		return invalidParams("send initialize first, or " + wire.NeedMeta)
	}
	return nil
}

func (r *run) identifyStateless(m *wire.Message) error {
	if !m.Complete() {
		return invalidParams("a request without a session must " + wire.NeedMeta)
	}
	if r.rev = wire.ParseRevision(wire.Unquote(m.Version)); !r.rev.Modern() {
		return unsupportedVersion(wire.Text(m.Version), r.rev != 0)
	}
	if !wire.Absent(m.LogLevel) && LogLevel(wire.Text(m.LogLevel)).rank() < 0 {
		return errLogLevel
	}
	return nil
}

func unsupportedVersion(requested string, needsHandshake bool) *Error {
	message, oldest := "unsupported protocol version", wire.Rev20241105
	if needsHandshake {
		// Offering that version again would send the client round in circles.
		message, oldest = "this protocol version needs initialize, not _meta", wire.LatestHandshake+1
	}
	var b wire.Builder
	b.Object("")
	b.Strings("supported", wire.Revisions(oldest))
	b.String("requested", wire.Cut(requested, 100))
	b.End()
	return &Error{Code: CodeUnsupportedVersion, Message: message, Data: b.B}
}

// client returns the client's declarations. They point into the message.
func (r *run) client() (capabilities, info mcpjson.Raw) {
	if r.rev.Modern() {
		return r.call.Msg.Capabilities, r.call.Msg.ClientInfo
	}
	state := r.from.Session.State()
	return state.Capabilities, state.ClientInfo
}

func (r *run) can(c wire.Capability) bool {
	capabilities, _ := r.client()
	return c.Declared(capabilities, r.rev)
}

func missingCapability(c wire.Capability) *Error { return needsClient(c.String(), c.JSON()) }

// needsClient refuses a client that has not declared some capabilities.
func needsClient(what, capabilities string) *Error {
	return &Error{
		Code:    CodeMissingCapability,
		Message: "this needs a client that supports " + what,
		Data:    mcpjson.Raw(`{"requiredCapabilities":` + capabilities + `}`),
	}
}
