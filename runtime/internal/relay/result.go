package relay

import (
	"bytes"
	"errors"
	"math"
	"unicode/utf8"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Result is an upstream's result, cut into members that are not decoded. They are
// valid UTF-8 and have no line breaks, so any transport can send them.
type Result struct {
	Raw  mcpjson.Raw // all of it
	Type string      // its resultType; "" if it is complete
	// Members leaves out those that have a field here, which differ by revision.
	Members []Member
	Meta    mcpjson.Raw // nil if it only names the server

	Cacheable bool // it has cache hints, or should have
	TTL       int64
	Public    bool

	few [3]Member
}

// A Member is a part of an object.
type Member struct {
	Name  string
	Value mcpjson.Raw
}

// An Outline says where the values of a result's members lie. The client notes it as it
// checks a message, which spares the proxy a second pass. The zero value says nothing.
type Outline struct {
	values [6]struct{ start, end int32 }
	count  int // of members, which may be more than fit
}

// Add notes the next member's value, by offsets from the start of the result.
func (o *Outline) Add(start, end int) {
	if end > math.MaxInt32 {
		o.count = len(o.values)
	} else if o.count < len(o.values) {
		o.values[o.count].start, o.values[o.count].end = int32(start), int32(end)
	}
	o.count++
}

// ParseResult returns the parts of a result, which point into it.
func ParseResult(raw mcpjson.Raw, outline Outline) (r *Result, err error) {
	if bytes.IndexByte(raw, '\n') >= 0 || bytes.IndexByte(raw, '\r') >= 0 || !utf8.Valid(raw) {
		if raw, err = mcpjson.AppendCompact(nil, raw); err != nil {
			return nil, err
		}
		outline = Outline{}
	}
	r = &Result{Raw: raw}
	r.Members = r.few[:0]
	if 0 < outline.count && outline.count <= len(outline.values) {
		var last int32
		for _, value := range outline.values[:outline.count] {
			key := raw[last:value.start]
			key = key[bytes.IndexByte(key, '"') : bytes.LastIndexByte(key, '"')+1]
			r.add(memberName(wire.Unquote(key)), raw[value.start:value.end:value.end])
			last = value.end
		}
		return r, nil
	}
	var s mcpjson.Scanner
	if s.Reset(raw, 0); !s.Enter() {
		return nil, errors.New("it is not a JSON object")
	}
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		name := memberName(key)
		r.add(name, s.Value())
	}
	return r, s.End()
}

// memberName spares the usual names an allocation.
func memberName(key []byte) string {
	for _, name := range [...]string{"resultType", "content", "structuredContent", "isError", "_meta"} {
		if string(key) == name {
			return name
		}
	}
	return string(key)
}

func (r *Result) add(name string, value mcpjson.Raw) {
	switch name {
	case "resultType":
		if string(value) != `"complete"` {
			r.Type = wire.Text(value)
		}
	case "_meta":
		var s mcpjson.Scanner
		if s.Reset(value, 0); s.Enter() {
			for key, ok := s.Key(); ok && r.Meta == nil; key, ok = s.Key() {
				if string(key) != wire.MetaServerInfo {
					r.Meta = value
				}
			}
		}
	case "ttlMs":
		r.TTL, r.Cacheable = value.Int()
	case "cacheScope":
		r.Public = string(value) == `"public"`
	default:
		r.Members = append(r.Members, Member{name, value})
	}
}

// Get returns one of Members, or nil.
func (r *Result) Get(name string) mcpjson.Raw {
	for _, m := range r.Members {
		if m.Name == name {
			return m.Value
		}
	}
	return nil
}
