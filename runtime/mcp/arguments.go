package mcp

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/internal/hostkeys"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// Most repairs are the decoder's. This file has those that it cannot make alone,
// and those for handlers that read Request.Arguments without it.

// calledByGeneratedCode reports whether the function that calls it was called from
// a file that mcpgen wrote. Such a handler decodes before it does anything else, so
// it is safe to run again if decoding fails. Nothing says that of one written by
// hand, and code from earlier releases has no other mark.
func calledByGeneratedCode() bool {
	_, file, _, _ := runtime.Caller(2)
	// The file of one build has a longer name, such as mcp_gen.enterprise.go.
	return strings.HasPrefix(file[strings.LastIndexByte(file, '/')+1:], "mcp_gen.")
}

// handleTool runs a tool's handler on repaired arguments.
func (e *entry) handleTool(ctx context.Context, req *Request) (*ToolResult, error) {
	req = req.withObject()
	if hosts := req.mode != mcpjson.Strict && e.dropsHostKeys; hosts || e.ignoresAny() {
		req = e.withoutExtraKeys(req, hosts)
	}
	result, err := e.tool(ctx, req)
	if err != nil && e.generated {
		if again := req.withoutBlanks(err); again != nil && !e.mirrorsBlank(req.Arguments) {
			return e.tool(ctx, again)
		}
	}
	return result, err
}

// handlePrompt runs a prompt's handler on repaired arguments.
func (e *entry) handlePrompt(ctx context.Context, req *Request) (*PromptResult, error) {
	req = req.withObject()
	result, err := e.prompt(ctx, req)
	if again := req.withoutBlanks(err); again != nil && e.generated {
		return e.prompt(ctx, again)
	}
	return result, err
}

// withArguments returns a copy. The request itself must stay as it was sent,
// since the state of an ask is bound to that.
func (r *Request) withArguments(arguments mcpjson.Raw) *Request {
	changed := *r
	changed.Arguments = arguments
	return &changed
}

// withObject takes [] and "" as no arguments.
func (r *Request) withObject() *Request {
	if a := r.Arguments; len(a) > 0 && a[0] != '{' && r.mode != mcpjson.Strict && (wire.EmptyArray(a) || string(a) == `""`) {
		return r.withArguments(mcpjson.Raw("{}"))
	}
	return r
}

// withoutBlanks returns the request for a second attempt, or nil unless err is
// its own decoder's refusal of "" or "null" for an optional argument.
func (r *Request) withoutBlanks(err error) *Request {
	faults, ok := errors.AsType[*mcpjson.Faults](err)
	if !ok || !faults.HasBlanks() || !errors.Is(r.buffers().Decoder.Err(), faults) {
		return nil
	}
	again := *r
	again.refused = faults
	return &again
}

// mirrorsBlank reports whether a header vouches for a blank. To put the default
// in its place would run the tool on a value that no proxy has seen.
func (e *entry) mirrorsBlank(arguments mcpjson.Raw) bool {
	return slices.ContainsFunc(e.headers, func(p wire.HeaderParam) bool {
		value := string(p.Argument(arguments))
		return value == `""` || value == `"null"`
	})
}

// refusesUnknownKeys reports whether no valid call has an undeclared key, so
// that dropping one changes no call that worked.
func refusesUnknownKeys(schema mcpjson.Raw) bool {
	return string(schema.Get("additionalProperties")) == "false" && schema.Get("patternProperties") == nil
}

// withoutExtraKeys drops the undeclared keys that Options.IgnoreArguments names,
// and with hosts, those that hosts add.
func (e *entry) withoutExtraKeys(req *Request, hosts bool) *Request {
	var verdicts map[string]bool // a key can repeat, and judging it takes a scan
	extra := func(name string) bool {
		ignored, key := e.ignores(name), hostkeys.Find(name)
		if !ignored && (!hosts || key == nil) {
			return false
		}
		verdict, known := verdicts[name]
		if !known {
			verdict = (ignored || key.Beside == "" || req.Arguments.Get(key.Beside) != nil) &&
				e.Tool.InputSchema.Get("properties").Get(name) == nil
			if verdicts == nil {
				verdicts = map[string]bool{}
			}
			verdicts[name] = verdict
		}
		return verdict
	}
	for name := range req.Arguments.Members() {
		if extra(name) {
			return req.withArguments(withoutMembers(req.Arguments, extra))
		}
	}
	return req
}

func withoutMembers(object mcpjson.Raw, drop func(name string) bool) mcpjson.Raw {
	kept := append(make(mcpjson.Raw, 0, len(object)), '{')
	for name, value := range object.Members() {
		if drop(name) {
			continue
		}
		if len(kept) > 1 {
			kept = append(kept, ',')
		}
		kept = append(append(mcpjson.AppendString(kept, name), ':'), value...)
	}
	return append(kept, '}')
}

// decodeAnswer reads the content of a form with decode, which must start on a
// fresh value each time.
func (r *run) decodeAnswer(content mcpjson.Raw, decode func(*mcpjson.Decoder)) error {
	d := mcpjson.Decoder{MaxDepth: r.server.opts.MaxDepth, MaxBytes: r.server.opts.MaxDecodedBytes, Meter: (*decodingMeter)(r)}
	d.Reset(content, mcpjson.Repair)
	decode(&d)
	if faults, ok := errors.AsType[*mcpjson.Faults](d.Err()); ok && faults.HasBlanks() {
		d.Reset(content, mcpjson.Repair)
		d.OmitBlanks(faults)
		decode(&d)
	}
	return d.Err()
}
