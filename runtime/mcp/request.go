package mcp

import (
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Request is one request from a client. It, its Arguments, and its decoder
// and encoder are reused once it is answered: copy what must last longer.
type Request struct {
	// Method is the JSON-RPC method, such as "tools/call".
	Method string
	// Name is the tool's or prompt's name, the resource's URI or the task's id.
	// A tool called by an alias has its own name here.
	Name string
	// Arguments are those of a tool or prompt, or the variables of a template,
	// as the client sent them. None are {}. A tool's handler does not get the
	// keys of [Options.IgnoreArguments], and need not expect those that hosts are
	// known to add if its schema has "additionalProperties": false.
	Arguments mcpjson.Raw

	run     *run
	codec   *core.Call // lends its decoder and encoder
	mode    mcpjson.Mode
	refused *mcpjson.Faults // by the first attempt, if this is the second

	// For a mounted feature: the server that the request has come down to, how many
	// mounts down that is, and what precedes Name in the outermost server.
	within *Server
	depth  int
	prefix string
}

func (r *Request) buffers() *core.Call {
	if r.codec == nil {
		r.codec = new(core.Call)
	}
	return r.codec
}

// Decoder returns a decoder at the start of the arguments. A handler that
// returns the decoder's error gives the client every fault at once.
//
// Generated handlers take "" or "null" as absent where an optional argument cannot
// have that value. For one of your own to do so, see [mcpjson.Decoder.OmitBlanks].
func (r *Request) Decoder() *mcpjson.Decoder {
	d := &r.buffers().Decoder
	if r.run != nil {
		d.MaxDepth, d.MaxBytes = r.run.server.opts.MaxDepth, r.run.server.opts.MaxDecodedBytes
		d.Meter = (*decodingMeter)(r.run)
	}
	d.Reset(r.Arguments, r.mode)
	if r.refused != nil {
		d.OmitBlanks(r.refused)
	}
	return d
}

// Encoder returns an empty encoder, whose bytes may be used in the result.
//
//go:noinline
func (r *Request) Encoder() *mcpjson.Encoder {
	e := &r.buffers().Encoder
	e.Reset()
	return e
}

// Params returns a copy of all the request's parameters, or nil.
func (r *Request) Params() mcpjson.Raw {
	return r.run.copyOf(func(c *core.Call) mcpjson.Raw { return c.Msg.Data.Get("params") })
}

// ID returns a copy of the request's JSON-RPC id, a string or a number.
func (r *Request) ID() mcpjson.Raw {
	return r.run.copyOf(func(c *core.Call) mcpjson.Raw { return c.Msg.ID })
}

// detach returns a copy that shares no buffers with the connection.
func (r *Request) detach() *Request {
	detached := *r
	detached.Arguments, detached.codec = slices.Clone(r.Arguments), nil
	return &detached
}

// outerName returns Name as the outermost server has it.
func (r *Request) outerName() string {
	if r.prefix == "" {
		return r.Name
	}
	return r.prefix + r.Name
}
