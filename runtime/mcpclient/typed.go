package mcpclient

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// SupportsGeneratedV1 is named by the code that "mcpgen client" writes, so that
// code which needs a newer runtime fails to compile instead of misbehaving.
const SupportsGeneratedV1 = true

// A Typed is a request whose arguments and result pass through functions, with no
// reflection. The code that "mcpgen client" writes makes these.
type Typed struct {
	// Name is a tool's or a prompt's name, or a resource's URI.
	Name string
	// Encode writes the arguments as an object. Nil means that there are none.
	Encode func(*mcpjson.Encoder)
	// Decode, if not nil, reads the result's JSON, in [mcpjson.Tolerant] mode.
	Decode func(*mcpjson.Decoder)
	// Wrapped says that a tool's result is {"result": v}, and that Decode reads
	// v. It is not called if that is null.
	Wrapped bool
}

// A ToolError is the error of a generated client for a tool that ran and failed.
type ToolError struct {
	// Tool is the tool's name.
	Tool string
	// Result is what it returned, with IsError set.
	Result *mcp.ToolResult
}

// Error gives the tool's name and the text of its result.
func (e *ToolError) Error() string {
	return strings.TrimSuffix("tool "+e.Tool+" failed: "+e.Result.Text(), ": ")
}

// CallTyped calls a tool. If that fails in the tool, the error is a [*ToolError].
// With a Decode, it returns a nil result, and Decode reads the structured content
// or, from a server that sends none, the text.
func (c *Client) CallTyped(ctx context.Context, t Typed, opts *CallOptions) (*mcp.ToolResult, error) {
	buffers := codecs.Get().(*codec)
	defer buffers.release()
	arguments, err := buffers.encode(t)
	if err != nil {
		return nil, err
	}
	var parts resultParts
	r := request{method: wire.CallTool, params: object{"name": t.Name, "arguments": arguments}, parts: &parts}
	if opts != nil {
		r.opts = *opts
	}
	if len(c.opts.Interceptors) > 0 {
		r.parts = nil // one may change the result where it lies
	}
	answer, err := c.do(ctx, r)
	if err != nil {
		return nil, err
	}
	data := parts.of(answer).structured
	if c.lines != nil {
		defer recycle(parts.message) // all that is returned is a copy
	}
	if t.Decode == nil || absent(data) || !absent(parts.isError) && string(parts.isError) != "false" {
		result, err := c.decodeToolResult(answer)
		switch {
		case err != nil:
			return nil, err
		case result.IsError:
			return nil, &ToolError{t.Name, result}
		case t.Decode == nil:
			return result, nil
		}
		if data = structuredText(result.Text(), t.Wrapped); data == nil {
			return nil, fmt.Errorf("the result of %s has no structured content, but the text %q", t.Name, excerpt([]byte(result.Text())))
		}
	}
	return nil, buffers.decode(t, data, c.opts.MaxDecodedBytes)
}

// structuredText returns the structured content that a result's text stands for,
// or nil. Revisions before 2025-06-18 have only the text.
func structuredText(text string, wrapped bool) mcpjson.Raw {
	data := mcpjson.Raw(text)
	switch valid := json.Valid(data); {
	case valid && (!wrapped || data.Get("result") != nil):
		return data
	case !wrapped:
		return nil
	case !valid:
		data = mcpjson.AppendString(nil, text)
	}
	return fmt.Appendf(nil, `{"result":%s}`, []byte(data))
}

// ReadTyped reads a resource. With an Encode, t.Name is an RFC 6570 template, and
// the arguments are its variables. Decode reads the first of the contents.
func (c *Client) ReadTyped(ctx context.Context, t Typed, opts *CallOptions) (*mcp.ResourceResult, error) {
	buffers := codecs.Get().(*codec)
	defer buffers.release()
	if t.Encode != nil {
		variables, err := buffers.encode(t)
		if err != nil {
			return nil, err
		}
		uri, err := uritmpl.Expand(t.Name, variables)
		if err != nil {
			return nil, fmt.Errorf("the template %s: %w", t.Name, err)
		}
		t.Name = uri
	}
	result, err := c.ReadResource(ctx, t.Name, opts)
	if err != nil || t.Decode == nil {
		return result, err
	}
	if len(result.Contents) == 0 || result.Contents[0].Text == "" {
		return nil, fmt.Errorf("the resource %s has no text", t.Name)
	}
	if text := result.Contents[0].Text; text != "null" {
		if err := buffers.decode(t, []byte(text), c.opts.MaxDecodedBytes); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// GetTyped returns the messages of a prompt. An argument that is not a string is
// sent as its JSON text, and a null is left out. t.Decode is not used.
func (c *Client) GetTyped(ctx context.Context, t Typed, opts *CallOptions) (*mcp.PromptResult, error) {
	buffers := codecs.Get().(*codec)
	defer buffers.release()
	arguments, err := buffers.encode(t)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for name, value := range arguments.Members() {
		if text, isText := value.Text(); isText {
			texts[name] = text
		} else if !absent(value) {
			texts[name] = string(value)
		}
	}
	return c.GetPrompt(ctx, t.Name, texts, opts)
}

// A codec holds the buffers of one typed request.
type codec struct {
	e mcpjson.Encoder
	d mcpjson.Decoder
}

var codecs = sync.Pool{New: func() any { return new(codec) }}

func (c *codec) release() {
	const kept = 1 << 20
	if cap(c.e.Bytes()) <= kept {
		c.d.Reset(nil, mcpjson.Tolerant) // so as not to keep the result
		codecs.Put(c)
	}
}

// encode returns the arguments, which are valid until release.
func (c *codec) encode(t Typed) (mcpjson.Raw, error) {
	if t.Encode == nil {
		return mcpjson.Raw("{}"), nil
	}
	c.e.Reset()
	t.Encode(&c.e)
	switch data, err := c.e.Bytes(), c.e.Err(); {
	case err != nil:
		// The encoder's words are for a server's results.
		return nil, errors.New(strings.Replace(err.Error(), "the result", "the arguments for "+t.Name, 1))
	case absent(data):
		return mcpjson.Raw("{}"), nil
	case !bytes.HasPrefix(data, []byte("{")):
		return nil, fmt.Errorf("the arguments for %s: want a JSON object, got %s", t.Name, excerpt(data))
	default:
		return data, nil
	}
}

var wrapperFields = []mcpjson.Field{{Name: "result", Required: true}}

func (c *codec) decode(t Typed, data []byte, limit int) error {
	d := &c.d
	d.MaxBytes, d.MaxDepth = limit, 10_000 // as for the message around it
	d.Reset(data, mcpjson.Tolerant)
	if !t.Wrapped {
		t.Decode(d)
	} else {
		for fields := d.Object(wrapperFields); fields.Next(); {
			t.Decode(d)
		}
	}
	if err := d.Err(); err != nil {
		return fmt.Errorf("the result of %s does not fit the schema that this client was generated from:\n%w", t.Name, err)
	}
	return nil
}
