package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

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
	var r struct {
		mcp.ToolResult
		Content []block `json:"content"`
	}
	if err := c.call(ctx, wire.CallTool, object{"name": name, "arguments": arguments}, opts, &r); err != nil {
		return nil, err
	}
	r.ToolResult.Content = make([]mcp.Content, len(r.Content))
	for i, b := range r.Content {
		r.ToolResult.Content[i] = mcp.Content(b)
	}
	return &r.ToolResult, nil
}

// ReadResource reads a resource.
func (c *Client) ReadResource(ctx context.Context, uri string, opts *CallOptions) (*mcp.ResourceResult, error) {
	r := new(mcp.ResourceResult)
	if err := c.call(ctx, wire.ReadResource, object{"uri": uri}, opts, r); err != nil {
		return nil, err
	}
	return r, nil
}

// GetPrompt fills in a prompt.
func (c *Client) GetPrompt(ctx context.Context, name string, args map[string]string, opts *CallOptions) (*mcp.PromptResult, error) {
	if args == nil {
		args = map[string]string{}
	}
	var r struct {
		mcp.PromptResult
		Messages []turn `json:"messages"`
	}
	if err := c.call(ctx, wire.GetPrompt, object{"name": name, "arguments": args}, opts, &r); err != nil {
		return nil, err
	}
	r.PromptResult.Messages = messages(r.Messages)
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

// A Completion is the values that a server suggests.
type Completion struct {
	Values  []string `json:"values"`
	Total   int      `json:"total,omitempty"` // zero if the server does not say
	HasMore bool     `json:"hasMore,omitempty"`
}

// Complete asks for suggestions.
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
// in opts. Asks are answered and tasks followed, as for the other methods.
func (c *Client) Do(ctx context.Context, method string, params any, opts *CallOptions) (mcpjson.Raw, error) {
	members, err := toObject(params)
	if err != nil {
		return nil, fmt.Errorf("the parameters for %s: %w", method, err)
	}
	result, err := c.do(ctx, method, members, opts)
	return mcpjson.Raw(result), err
}

func (c *Client) call(ctx context.Context, method string, params object, opts *CallOptions, into any) error {
	result, err := c.do(ctx, method, params, opts)
	if err != nil {
		return err
	}
	if absent(result) { // which would pass for an empty success
		return fmt.Errorf("the server's answer to %s is malformed: the result is null", method)
	}
	return decode(method, result, into)
}

// do repeats a request, with what the server asks for, until it has a result.
func (c *Client) do(ctx context.Context, method string, params object, opts *CallOptions) (json.RawMessage, error) {
	r := request{method: method, params: params, opts: *cmp.Or(opts, &CallOptions{})}
	if !c.revision().Modern() {
		return c.roundTrip(ctx, r)
	}
	for round := 0; ; round++ {
		result, err := c.mirroredRoundTrip(ctx, r)
		if err != nil {
			return nil, err
		}
		var head struct {
			Type  string          `json:"resultType"`
			Asks  map[string]ask  `json:"inputRequests"`
			State json.RawMessage `json:"requestState"`
		}
		if err := decode(method, result, &head); err != nil {
			return nil, err
		}
		switch {
		case head.Type == "" || head.Type == "complete":
			return result, nil
		case head.Type == "task" && method == wire.CallTool:
			return c.followTask(ctx, result, r.opts.Progress)
		case head.Type != "input_required":
			return nil, fmt.Errorf("the server's answer to %s has the unexpected resultType %q", method, head.Type)
		case round == c.opts.MaxRounds:
			return nil, c.tooManyRounds()
		}

		r.params = maps.Clone(params)
		if !absent(head.State) {
			r.params["requestState"] = head.State
		}
		if len(head.Asks) > 0 {
			r.params["inputResponses"], err = c.answerAll(ctx, head.Asks)
		} else {
			// With nothing to answer, the server is putting the request off.
			err = c.pause(ctx, min(time.Duration(round)*50*time.Millisecond, time.Second))
		}
		if err != nil {
			return nil, err
		}
	}
}

func (c *Client) tooManyRounds() error {
	return fmt.Errorf("the server still wants input after the limit of %d rounds (MaxRounds)", c.opts.MaxRounds)
}

// stringParam returns a parameter that is a string, or "".
func stringParam(params object, name string) string {
	s, _ := params[name].(string)
	if raw, ok := params[name].(json.RawMessage); ok {
		_ = json.Unmarshal(raw, &s)
	}
	return s
}
