package mcpproxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// These handlers pass a result on as the bytes that came, and return an empty one. They
// decode it only if the caller's revision, or the server's own code, needs that.

// named returns the parameters of a call or a prompt.
func named(name string, arguments mcpjson.Raw) mcpjson.Raw {
	b := wire.Builder{B: make([]byte, 0, len(name)+len(arguments)+32)}
	b.Object("")
	b.String("name", name)
	b.Trusted("arguments", arguments)
	b.End()
	return b.B
}

func (p *Proxy) callTool(name string) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
		c := p.newCall(ctx)
		result, err := c.forward(ctx, wire.CallTool, named(name, req.Arguments))
		if err != nil {
			return nil, err
		}
		structured := result.Get("structuredContent")
		fits := structured == nil || structured.Kind() == mcpjson.Object || c.caller.Revision.Modern()
		if fits && c.verbatim(result, "content") {
			return &mcp.ToolResult{IsError: string(result.Get("isError")) == "true"}, nil
		}
		decoded, err := decode[mcp.ToolResult](p, result)
		if err != nil {
			return nil, err
		}
		decoded.Meta, decoded.Structured = result.Meta, objectOrNil(structured)
		if decoded.Structured == nil && !wire.Absent(structured) {
			decoded.Value = structured
		}
		return decoded, nil
	}
}

func (p *Proxy) getPrompt(name string) mcp.PromptHandler {
	return func(ctx context.Context, req *mcp.Request) (*mcp.PromptResult, error) {
		c := p.newCall(ctx)
		result, err := c.forward(ctx, wire.GetPrompt, named(name, req.Arguments))
		if err != nil || c.verbatim(result, "messages") {
			return nil, err
		}
		decoded, err := decode[mcp.PromptResult](p, result)
		if err == nil {
			decoded.Meta = result.Meta
		}
		return decoded, err
	}
}

func (p *Proxy) readResource(ctx context.Context, req *mcp.Request) (*mcp.ResourceResult, error) {
	c := p.newCall(ctx)
	result, err := c.forward(ctx, wire.ReadResource, with(nil, "uri", mcpjson.AppendString(nil, req.Name)))
	if refusal, ok := errors.AsType[*mcp.Error](err); ok && refusal.Code == mcp.CodeInvalidParams && refusal.Data.Get("uri") != nil {
		// The server gives this code the spelling of the caller's revision.
		return nil, &mcp.Error{Code: mcp.CodeResourceNotFound, Message: refusal.Message, Data: refusal.Data}
	} else if err != nil {
		return nil, err
	}
	if result.Cacheable = true; c.verbatim(result, "contents") {
		return nil, nil
	}
	decoded, err := decode[mcp.ResourceResult](p, result)
	if err == nil {
		decoded.Meta = result.Meta
	}
	return decoded, err
}

// readUnlisted reads a URI that no list has. Each upstream is tried in turn.
func (p *Proxy) readUnlisted(ctx context.Context, req *mcp.Request) (*mcp.ResourceResult, error) {
	memo, _ := ctx.Value(relay.RunKey{}).(relay.Run).Resume()
	if p.Server().Capabilities["resources"] == nil || memo != nil && wire.Text(memo.Get("proxy")) != p.id {
		return nil, fs.ErrNotExist
	} else if memo == nil && p.silent() {
		return nil, p.unavailable()
	}
	return p.readResource(ctx, req)
}

// completers returns a completer for each argument of a prompt or a template.
func (p *Proxy) completers(refType, key, name string, arguments []string) map[string]mcp.Completer {
	all := map[string]mcp.Completer{}
	for _, argument := range arguments {
		all[argument] = func(ctx context.Context, prefix string) ([]string, error) {
			var b wire.Builder
			b.Object("")
			b.Object("ref")
			b.String("type", refType)
			b.String(key, name)
			b.End()
			b.Object("argument")
			b.String("name", argument)
			b.String("value", prefix)
			b.End()
			b.Object("context")
			b.Object("arguments")
			for _, other := range arguments {
				if value := mcp.Argument(ctx, other); value != "" {
					b.Name(other)
					b.String("", value)
				}
			}
			b.Append("}}}")
			return nil, p.complete(ctx, b.B)
		}
	}
	return all
}

func (p *Proxy) complete(ctx context.Context, params mcpjson.Raw) error {
	c := p.newCall(ctx)
	c.caller.Asks = false
	result, err := c.forward(ctx, wire.Complete, params)
	if refusal, ok := errors.AsType[*mcp.Error](err); ok && refusal.Code == mcp.CodeMethodNotFound {
		return nil // it has no suggestions
	} else if err == nil && result.Get("completion").Get("values").Kind() == mcpjson.Array {
		c.run.Verbatim(result)
	}
	return err
}

// verbatim has a result sent as it came, and reports whether that is possible. array
// names the member that holds its content.
func (c *call) verbatim(result *relay.Result, array string) bool {
	// No type of content has been added since links.
	readable := c.caller.Revision.Has(wire.ResourceLinks) || c.caller.Revision >= c.revision
	return readable && result.Get(array).Kind() == mcpjson.Array && c.run.Verbatim(result)
}

func decode[T any](p *Proxy, result *relay.Result) (*T, error) {
	decoded := new(T)
	if err := json.Unmarshal(result.Raw, decoded); err != nil {
		return nil, p.malformed(err)
	}
	return decoded, nil
}

func (p *Proxy) malformed(err error) error {
	return fmt.Errorf("the answer of %s is malformed: %w", p.subject(), err)
}
