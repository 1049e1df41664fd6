package mcphttp

import (
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func urgentMethod(method string) bool {
	return method == wire.Cancelled || method == wire.CancelTask || method == wire.UpdateTask
}

// isUrgent reports whether a message starts no new work.
func isUrgent(m *wire.Message) bool {
	if !m.Batch {
		return !m.IsRequest() || urgentMethod(m.Method)
	}
	for part := range m.Data.Elements() {
		if part.Get("method") != nil && part.Get("id") != nil {
			return false
		}
	}
	return true
}

// startsUrgent is isUrgent for the first bytes of a message.
func startsUrgent(start []byte) bool {
	var s mcpjson.Scanner
	s.Reset(start, 8)
	if !s.Enter() {
		return false
	}
	for key, ok := s.Key(); ok; key, ok = s.Key() {
		switch string(key) {
		case "result", "error":
			return true
		case "method":
			return urgentMethod(wire.Text(s.Value()))
		}
		s.Value()
	}
	return false
}
