package mcp

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A reply is a result that only the runtime makes.
type reply struct {
	kind    string // the resultType; empty means complete
	members func(encoder)
	meta    func(encoder) // replaces the usual members of _meta
}

func (p reply) write(r *run, e encoder) {
	if e.rev.Has(wire.Stateless) {
		e.String("resultType", cmp.Or(p.kind, "complete"))
	}
	if p.members != nil {
		p.members(e)
	}
	if p.meta == nil {
		r.writeMeta(e, nil)
		return
	}
	e.Object("_meta")
	p.meta(e)
	e.End()
}

func (e encoder) complete() {
	if e.rev.Has(wire.Stateless) {
		e.Literal(`"resultType":"complete"`)
	}
}

func (r *run) writeMeta(e encoder, meta mcpjson.Raw) {
	stateless := e.rev.Has(wire.Stateless)
	if len(meta) == 0 {
		if stateless {
			e.Append(`,"_meta":{`) // a resultType has come before
			e.Append(r.server.identity.Load().meta)
			e.Append("}")
		}
		return
	}
	e.Object("_meta")
	if stateless {
		e.Literal(r.server.identity.Load().meta)
	}
	for name, value := range e.object("Meta", meta).Members() {
		if name != wire.MetaServerInfo {
			e.Name(name)
			e.Trusted("", value)
		}
	}
	e.End()
}

func (t *ToolResult) write(r *run, e encoder) {
	if t == nil {
		t = &ToolResult{}
	}
	var data mcpjson.Raw
	wrap := len(t.Structured) == 0
	if !wrap {
		if data = r.checked(e, "Structured", t.Structured); data.Kind() != mcpjson.Object {
			e.Fail("Structured", "is not a JSON object; use Value for other values")
		}
	} else if len(t.Value) > 0 {
		data = r.checked(e, "Value", t.Value)
	}

	e.complete()
	if len(t.Content) == 0 && data != nil {
		e.Literal(`"content":[{"type":"text","text":`)
		e.Quoted("", data)
		e.Append("}]")
	} else {
		e.Array("content")
		for i := range t.Content {
			e.content("", &t.Content[i])
		}
		e.EndArray()
	}
	switch {
	case data == nil || !e.rev.Has(wire.StructuredOutput):
	case wrap:
		e.Append(`,"structuredContent":{"result":`)
		e.Trusted("", data)
		e.Append("}")
	default:
		e.Trusted("structuredContent", data)
	}
	if t.IsError {
		e.Bool("isError", true)
	}
	r.writeMeta(e, t.Meta)
}

// checked returns compact, valid JSON. What the request's own encoder wrote is
// that already, which saves generated code a second pass.
func (r *run) checked(e encoder, field string, value mcpjson.Raw) mcpjson.Raw {
	if r.encoded(value) {
		return value
	}
	return e.compact(field, value)
}

func (r *run) encoded(value mcpjson.Raw) bool {
	return bytes.Equal(r.call.Encoder.Bytes(), value) && r.call.Encoder.Err() == nil
}

// wroteItself reports whether a result's JSON needs no check.
func (r *run) wroteItself(t *ToolResult) bool {
	if len(t.Structured) > 0 {
		return t.Structured.Kind() == mcpjson.Object && r.encoded(t.Structured)
	}
	return len(t.Value) == 0 || r.encoded(t.Value)
}

// feature returns what the request turned out to be about. Middleware may have
// answered before that was found, and then all its fields are empty.
func (r *run) feature() *Feature {
	if r.entry == nil {
		return new(Feature)
	}
	return &r.entry.Feature
}

// withDefaults returns a copy in which the resource fills in what was left empty.
func (res *ResourceResult) withDefaults(r *run) *ResourceResult {
	full := *cmp.Or(res, &ResourceResult{})
	full.Contents = slices.Clone(full.Contents)
	source := cmp.Or(r.feature().Resource, &Resource{})
	for i := range full.Contents {
		c := &full.Contents[i]
		c.URI, c.MIMEType = cmp.Or(c.URI, r.req.Name), cmp.Or(c.MIMEType, source.MIMEType)
	}
	return &full
}

func (res *ResourceResult) write(r *run, e encoder) {
	res = res.withDefaults(r)
	e.complete()
	e.Array("contents")
	for _, c := range res.Contents {
		e.contents("", c)
	}
	e.EndArray()
	var answered bool
	r.withState(func(s *runState) { answered = s.dialogue.Answered() })
	if source := r.feature().Resource; source != nil && !answered {
		e.cacheHints(source.TTL, source.Public && !r.personal)
	} else {
		e.cacheHints(0, false) // it depends on more than its URI
	}
	r.writeMeta(e, res.Meta)
}

// withDefaults returns a copy in which the prompt fills in what was left empty.
func (p *PromptResult) withDefaults(r *run) *PromptResult {
	full := *cmp.Or(p, &PromptResult{})
	full.Description = cmp.Or(full.Description, cmp.Or(r.feature().Prompt, &Prompt{}).Description)
	return &full
}

func (p *PromptResult) write(r *run, e encoder) {
	p = p.withDefaults(r)
	e.complete()
	e.Optional("description", p.Description)
	e.messages(p.Messages)
	r.writeMeta(e, p.Meta)
}
