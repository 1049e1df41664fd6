package mcp

import (
	"context"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Prompt describes a message template that a user can choose.
type Prompt struct {
	Name        string           `json:"name"` // follows the rule for a tool's name
	Title       string           `json:"title,omitempty"`
	Description string           `json:"description,omitempty"`
	Icons       []Icon           `json:"icons,omitempty"`
	Arguments   []PromptArgument `json:"arguments,omitempty"`
	Meta        mcpjson.Raw      `json:"_meta,omitempty"` // an object

	// Complete holds a completer for each argument that has one.
	Complete map[string]Completer `json:"-"`
	// Toolset is the group that [Options.Toolsets] selects it by.
	Toolset string `json:"-"`
	// Scopes must all be held by the caller, except under [Server.Serve], as on
	// stdio, under [Server.Handle], and for a trusted [Sender].
	Scopes []string `json:"-"`
}

// A PromptArgument describes one string that a prompt takes.
type PromptArgument struct {
	Name        string `json:"name"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required,omitempty"`
}

// A PromptHandler fills in a prompt. Its errors are protocol errors.
type PromptHandler func(ctx context.Context, req *Request) (*PromptResult, error)

// A PromptResult is a filled-in prompt.
type PromptResult struct {
	Description string      `json:"description,omitempty"` // empty means the prompt's
	Messages    []Message   `json:"messages"`
	Meta        mcpjson.Raw `json:"_meta,omitempty"` // an object
}

// findPrompt returns a prompt that the request may use.
func (r *run) findPrompt(ctx context.Context, req *Request, name string) (*entry, error) {
	e := req.confine(r.server.catalog.Find(catalog.Prompts, name))
	exists, err := r.access(ctx, e)
	if !exists {
		return nil, invalidParams("unknown prompt " + wire.Quote(name))
	}
	return e, err
}

func (r *run) getPrompt(ctx context.Context, req *Request) (Result, error) {
	e, err := r.findPrompt(ctx, req, req.outerName())
	if err != nil {
		return nil, err
	}
	r.entry = e
	ctx, req, middleware := descend(ctx, e, req)
	if middleware != nil {
		return middleware(ctx, req)
	}
	req.mode = mcpjson.Text
	if err := r.resume(req); err != nil {
		return nil, err
	}
	result, err := r.converse(ctx, job{entry: e, req: req})
	return result, invalidArguments(e.Name, err)
}

// checkRequired spares hand-written handlers the check. It words the faults
// with a decoder, which also points out misspelled names.
func (p *Prompt) checkRequired(req *Request) error {
	missing := func(a PromptArgument) bool { return a.Required && wire.Absent(req.Arguments.Get(a.Name)) }
	if !slices.ContainsFunc(p.Arguments, missing) {
		return nil
	}
	var fields []mcpjson.Field
	for _, a := range p.Arguments {
		fields = append(fields, mcpjson.Field{Name: a.Name, Required: a.Required, KeepEmpty: true})
	}
	d := req.Decoder()
	for it := d.Object(fields); it.Next(); {
		_ = d.String()
	}
	return d.Err()
}
