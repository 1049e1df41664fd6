package mcpclient

import (
	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An incoming is a message from the server. Each Raw points into its text.
type incoming struct {
	ID, Params, Result, Error mcpjson.Raw
	Method                    string

	parts resultParts
}

// resultParts are the members of a result that say what to do with it. They are
// picked out while the message is checked, so that finding one takes no second pass.
type resultParts struct {
	whole                           mcpjson.Raw
	resultType, structured, isError mcpjson.Raw
	outline                         relay.Outline

	message []byte // around whole, if it came straight from the server
}

// parse reads a message, and reports whether it is a JSON object.
func (m *incoming) parse(data []byte) bool {
	var s mcpjson.Scanner
	s.Reset(data, 0)
	if !s.Enter() {
		return false
	}
	var method mcpjson.Raw
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		switch string(key) {
		case "id":
			m.ID = s.Value()
		case "method":
			method = s.Value()
		case "params":
			m.Params = s.Value()
		case "error":
			m.Error = s.Value()
		case "result":
			m.parts.read(&s, data)
			m.Result, m.parts.message = m.parts.whole, data
		}
	}
	m.Method, _ = method.Text()
	return s.End() == nil && (absent(method) || method.Kind() == mcpjson.String)
}

// read consumes a result. data is all that s scans.
func (p *resultParts) read(s *mcpjson.Scanner, data []byte) {
	start := s.Offset()
	if *p = (resultParts{}); !s.Enter() {
		p.whole = s.Value()
		return
	}
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		at := s.Offset()
		switch string(key) {
		case "resultType":
			p.resultType = s.Value()
		case "structuredContent":
			p.structured = s.Value()
		case "isError":
			p.isError = s.Value()
		default:
			s.Value()
		}
		p.outline.Add(at-start, s.Offset()-start)
	}
	p.whole = data[start:s.Offset():s.Offset()]
}

// of returns the parts of a result. They are p, unless that result is not the
// last exchange's, as when a task gave it.
func (p *resultParts) of(result mcpjson.Raw) *resultParts {
	if len(result) == 0 || len(result) != len(p.whole) || &result[0] != &p.whole[0] {
		var s mcpjson.Scanner
		s.Reset(result, 0)
		p.read(&s, result)
	}
	return p
}
