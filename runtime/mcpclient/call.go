package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// CallTool calls a tool. args is nil or anything that encoding/json marshals to
// an object: a struct, a map or a json.RawMessage. If the tool ran and failed,
// the error is nil and the result has IsError set.
func (c *Client) CallTool(ctx context.Context, name string, args any, opts *CallOptions) (*mcp.ToolResult, error) {
	arguments, err := encodeObject(args)
	if err != nil {
		return nil, fmt.Errorf("the arguments for %s: %w", name, err)
	}
	r := request{method: wire.CallTool, params: object{"name": name, "arguments": arguments}, opts: *cmp.Or(opts, &CallOptions{})}
	result, err := c.do(ctx, r)
	if err != nil {
		return nil, err
	}
	return c.decodeToolResult(result)
}

func (c *Client) decodeToolResult(result mcpjson.Raw) (*mcp.ToolResult, error) {
	var r struct {
		mcp.ToolResult
		Content contentList `json:"content"`
	}
	r.Content = contentList{}
	if err := c.decodeResult(wire.CallTool, result, &r); err != nil {
		return nil, err
	}
	r.ToolResult.Content = r.Content
	return &r.ToolResult, nil
}

// ReadResource reads the resource at uri, which may be an instance of a template.
// One that does not exist is an [*mcp.Error] with [mcp.CodeInvalidParams] or,
// from older servers, [mcp.CodeResourceNotFound].
func (c *Client) ReadResource(ctx context.Context, uri string, opts *CallOptions) (*mcp.ResourceResult, error) {
	var r struct {
		mcp.ResourceResult
		Contents contentsList `json:"contents"`
	}
	if err := c.call(ctx, wire.ReadResource, object{"uri": uri}, opts, &r); err != nil {
		return nil, err
	}
	if r.Contents.fault != nil {
		c.warn("skipped a part of the resource %s: %w", wire.Quote(uri), r.Contents.fault)
	}
	r.ResourceResult.Contents = r.Contents.parts
	return &r.ResourceResult, nil
}

// GetPrompt returns the messages of a prompt for args, which may be nil. A message
// of several content blocks becomes one message for each.
func (c *Client) GetPrompt(ctx context.Context, name string, args map[string]string, opts *CallOptions) (*mcp.PromptResult, error) {
	if args == nil {
		args = map[string]string{}
	}
	var r struct {
		mcp.PromptResult
		Messages messageList `json:"messages"`
	}
	r.Messages = messageList{}
	if err := c.call(ctx, wire.GetPrompt, object{"name": name, "arguments": args}, opts, &r); err != nil {
		return nil, err
	}
	r.PromptResult.Messages = r.Messages
	return &r.PromptResult, nil
}

// A CompleteRequest asks for values of one argument of a prompt or a template.
type CompleteRequest struct {
	// Prompt is a prompt's name, and Template a resource template. Set one.
	Prompt, Template string
	// Argument is the argument's name, and Prefix what has been typed of it.
	Argument, Prefix string
	// Filled holds the arguments that already have values.
	Filled map[string]string
}

// A Completion is the values that a server suggests, the best first. HasMore
// means that it left some out.
type Completion struct {
	Values  []string `json:"values"`
	Total   int      `json:"total,omitempty"` // zero if the server does not say
	HasMore bool     `json:"hasMore,omitempty"`
}

// Complete asks for suggestions. It fails without sending anything unless req has
// exactly one of Prompt and Template. Having no suggestions is not an error.
func (c *Client) Complete(ctx context.Context, req CompleteRequest) (*Completion, error) {
	if (req.Prompt == "") == (req.Template == "") {
		return nil, errors.New("a CompleteRequest needs either a Prompt or a Template")
	}
	params := object{
		"ref":      object{"type": "ref/prompt", "name": req.Prompt},
		"argument": object{"name": req.Argument, "value": req.Prefix},
	}
	if req.Template != "" {
		params["ref"] = object{"type": "ref/resource", "uri": req.Template}
	}
	if len(req.Filled) > 0 {
		params["context"] = object{"arguments": req.Filled}
	}
	var r struct{ Completion Completion }
	if err := c.call(ctx, wire.Complete, params, nil, &r); err != nil {
		return nil, err
	}
	return &r.Completion, nil
}

// Do makes any request, such as one of an extension, and returns its result as
// the server wrote it. params is nil or marshals to an object; its _meta goes
// in opts. Asks are answered and tasks followed, as for the other methods. Any
// other resultType than "complete" is an error, unless the client declares
// [Options.Extensions], which may define one.
func (c *Client) Do(ctx context.Context, method string, params any, opts *CallOptions) (mcpjson.Raw, error) {
	members, err := toObject(params)
	if err != nil {
		return nil, fmt.Errorf("the parameters for %s: %w", method, err)
	}
	r := request{method: method, params: members, opts: *cmp.Or(opts, &CallOptions{}), anyResultType: len(c.opts.Extensions) > 0}
	r.forCaller(ctx)
	return c.do(ctx, r)
}

// call makes a request and decodes its result.
func (c *Client) call(ctx context.Context, method string, params object, opts *CallOptions, into any) error {
	result, err := c.do(ctx, request{method: method, params: params, opts: *cmp.Or(opts, &CallOptions{})})
	if err != nil {
		return err
	}
	return c.decodeResult(method, result, into)
}

func (c *Client) decodeResult(method string, result mcpjson.Raw, into any) error {
	if absent(result) { // which would pass for an empty success
		return fmt.Errorf("the server's answer to %s is malformed: the result is null", method)
	}
	return c.decode(method, result, into)
}
