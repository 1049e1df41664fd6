package mcp

import "github.com/mcpgen/mcpgen/runtime/internal/core"

// A decodingMeter counts a run's decoded arguments, for as long as the request
// lasts, against its transport's limit on bytes in flight. Where there is none,
// as in a task or a call in this process, all runs together may take twice MaxDecodedBytes.
type decodingMeter run

// Reserve implements mcpjson.Meter.
func (m *decodingMeter) Reserve(bytes int) bool {
	r, room := (*run)(m), true
	r.withCall(func(c *core.Call) {
		if c.Meter != nil {
			room = c.Reserve(bytes)
			return
		}
		// A run that is alone may decode again and again, as in the rounds of a task.
		held, total := &r.stateLocked().decodedBytes, r.server.decodedBytes.Add(int64(bytes))
		*held += int64(bytes)
		room = total <= 2*int64(r.server.opts.MaxDecodedBytes) || total == *held
	})
	return room
}

// releaseDecoded gives back what the run's meter has counted. r.mu is held.
func (r *run) releaseDecoded() {
	if r.state != nil && r.state.decodedBytes > 0 {
		r.server.decodedBytes.Add(-r.state.decodedBytes)
		r.state.decodedBytes = 0
	}
}
