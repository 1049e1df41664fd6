package relay

import (
	"bytes"
	"errors"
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

// ParseResult returns the parts of a result, which point into it.
func ParseResult(raw mcpjson.Raw) (r *Result, err error) {
	if bytes.IndexByte(raw, '\n') >= 0 || bytes.IndexByte(raw, '\r') >= 0 || !utf8.Valid(raw) {
		if raw, err = mcpjson.AppendCompact(nil, raw); err != nil {
			return nil, err
		}
	}
	var s mcpjson.Scanner
	if s.Reset(raw, 0); !s.Enter() {
		return nil, errors.New("it is not a JSON object")
	}
	r = &Result{Raw: raw}
	r.Members = r.few[:0]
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
