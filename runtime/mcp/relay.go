package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A relayedRun is a run as the handlers of package mcpproxy see it.
type relayedRun run

var _ relay.Run = (*relayedRun)(nil)

var askCapabilities = [...]wire.Capability{wire.CanForm, wire.CanURL, wire.CanSample, wire.CanListRoots}

// Caller implements relay.Run.
func (relayed *relayedRun) Caller() (caller relay.Caller) {
	r := (*run)(relayed)
	caller.Revision, caller.Capabilities = r.rev, mcpjson.Raw("{}")
	caller.Masked = r.server.opts.MaskErrors
	for e := r.entry; e != nil; e = e.inner {
		caller.Masked = caller.Masked || e.server.Options.MaskErrors
	}
	r.withCall(func(c *core.Call) {
		if declared, _ := r.client(); len(declared) > len("{}") {
			caller.Capabilities = r.usableCapabilities(declared)
			caller.Asks = !r.from.SessionPerRequest && slices.ContainsFunc(askCapabilities[:], r.can)
		}
		caller.LogLevel, caller.Progress = wire.Text(c.Msg.LogLevel), !wire.Absent(c.Msg.ProgressToken)
		if !r.rev.Modern() {
			caller.LogLevel = cmp.Or(r.from.Session.State().LogLevel, string(LogInfo))
		}
		caller.Meta = endToEndMeta(c.Msg.Meta)
	})
	return caller
}

func (r *run) usableCapabilities(declared mcpjson.Raw) mcpjson.Raw {
	var b wire.Builder
	if r.rev.Modern() {
		b.Raw("", declared)
		return b.B
	}
	b.Object("")
	for name, value := range declared.Members() {
		switch {
		case name == "tasks":
		case r.from.SessionPerRequest && (name == "elicitation" || name == "sampling" || name == "roots"):
		case name == "elicitation" && !r.rev.Has(wire.URLElicitation):
			if r.can(wire.CanForm) {
				b.Literal(`"elicitation":{"form":{}}`)
			}
		default:
			b.Name(name)
			b.Trusted("", value)
		}
	}
	b.End()
	return b.B
}

// endToEndMeta returns a copy of the members that are for the server that does the work.
func endToEndMeta(meta mcpjson.Raw) (kept map[string]any) {
	var s mcpjson.Scanner
	if s.Reset(meta, 0); !s.Enter() {
		return nil
	}
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		switch string(key) {
		case wire.MetaVersion, wire.MetaCapabilities, wire.MetaClientInfo, wire.MetaLogLevel, wire.MetaProgressToken:
		default:
			if kept == nil {
				kept = map[string]any{}
			}
			name := string(key)
			kept[name] = slices.Clone(s.Value())
		}
	}
	return kept
}

// Party implements relay.Run.
func (relayed *relayedRun) Party() string {
	from := &relayed.from
	if from.Session != nil && from.Session.ID != "" {
		return from.Caller.Owner() + " " + from.Session.ID
	}
	// The subject alone will not do, as everyone shares that of a static token.
	return from.Caller.Owner() + " " + from.Address[:max(0, strings.LastIndexByte(from.Address, ':'))]
}

// Resume implements relay.Run.
func (relayed *relayedRun) Resume() (memo, answers mcpjson.Raw) {
	r := (*run)(relayed)
	r.withCall(func(*core.Call) {
		if r.state != nil {
			memo, answers = r.state.dialogue.Memo(), r.state.dialogue.Offered()
		}
	})
	return memo, answers
}

// Remember implements relay.Run.
func (relayed *relayedRun) Remember(memo mcpjson.Raw) {
	(*run)(relayed).withState(func(s *runState) { s.dialogue.Remember(memo) })
}

// Ask implements relay.Run.
func (relayed *relayedRun) Ask(questions map[string]mcpjson.Raw) (err error) {
	r, err := (*run)(relayed), errNobodyToAsk
	r.withState(func(s *runState) {
		if m := r.req.Method; m != wire.CallTool && m != wire.ReadResource && m != wire.GetPrompt {
			return
		}
		for key, q := range questions {
			if q, err = r.translate(q); err != nil {
				s.dialogue.EndRound()
				return
			}
			s.dialogue.Ask(key, q)
		}
		err = ErrInputRequired
	})
	return err
}

// translate returns another server's question in the client's revision.
func (r *run) translate(q mcpjson.Raw) (mcpjson.Raw, error) {
	q, _ = mcpjson.AppendCompact(nil, q) // its message was checked
	method, params := wire.Text(q.Get("method")), q.Get("params")
	var need wire.Capability
	switch {
	case method == wire.Elicit && wire.Text(params.Get("mode")) == "url":
		need = wire.CanURL
	case method == wire.Elicit:
		need = wire.CanForm
	case method == wire.CreateMessage:
		need = wire.CanSample
	case method == wire.ListRoots:
		need = wire.CanListRoots
	default:
		return nil, &Error{Code: CodeInternalError, Message: "a client cannot be asked " + wire.Quote(method)}
	}
	if r.from.SessionPerRequest {
		return nil, needsSession(CodeMissingCapability, "asking the client for "+need.String())
	} else if !r.can(need) {
		return nil, missingCapability(need)
	}
	return question(method, r.rev, func(e encoder) (err error) {
		plain := need == wire.CanForm && !e.rev.Has(wire.RichForms)
		for name, value := range params.Members() {
			switch {
			case name == "_meta" && value.Get(wire.MetaProgressToken) != nil, name == "task":
				continue // they are about the other connection
			case name == "mode" && plain, name == "elicitationId" && !e.rev.Has(wire.ElicitationID):
				continue
			case name == "requestedSchema" && plain:
				if value, err = wire.PlainForm(value); err != nil {
					return &Error{Code: CodeMissingCapability, Message: err.Error()}
				}
			}
			e.Name(name)
			e.Trusted("", value)
		}
		if need == wire.CanURL && e.rev.Has(wire.ElicitationID) && params.Get("elicitationId") == nil {
			e.String("elicitationId", rand.Text())
		}
		return nil
	})
}

// OnAbandon implements relay.Run.
func (relayed *relayedRun) OnAbandon(f func()) (stop func() bool) {
	r := (*run)(relayed)
	lastsUntilAnswered := !r.rev.Modern()
	r.withState(func(s *runState) { lastsUntilAnswered = lastsUntilAnswered || s.task != nil })
	if lastsUntilAnswered {
		return context.AfterFunc(r.Context, f)
	}
	return time.AfterFunc(r.server.opts.StateTTL, f).Stop
}

// Verbatim implements relay.Run.
func (relayed *relayedRun) Verbatim(result *relay.Result) bool {
	r := (*run)(relayed)
	// Nothing can read a completion.
	if r.req.Method != wire.Complete && (r.inProcess || r.server.handler.Load() != nil || r.entry == nil || r.entry.watched()) {
		return false
	}
	r.withState(func(s *runState) { s.verbatim = (*verbatimResult)(result) })
	return true
}

// watched reports whether a user's code sees the feature's results, or a timeout may
// replace them.
func (e *entry) watched() bool {
	builtIn := 0
	if o := &e.server.Options; o.Logger != nil || o.MaskErrors {
		builtIn = 1
	}
	return len(e.server.policy.Load().hooks) > builtIn || e.server.handler.Load() != nil ||
		e.Tool != nil && (len(e.Tool.Hooks) > 0 || e.Tool.Timeout > 0) || e.inner != nil && e.inner.watched()
}
