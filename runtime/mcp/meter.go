package mcp

import (
	"cmp"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/task"
)

// A decodingMeter counts a run's decoded arguments, for as long as the request
// lasts, against its transport's limit on bytes in flight. Where there is none,
// as in a task or a call in this process, all runs share sharedDecodedBytes.
type decodingMeter run

// Reserve implements mcpjson.Meter.
func (m *decodingMeter) Reserve(bytes int) bool {
	r, room := (*run)(m), true
	r.withCall(func(c *core.Call) {
		if c.Meter != nil {
			room = c.Reserve(bytes)
			return
		}
		// A run that is alone may decode again and again, as middleware makes it do.
		held, total := &r.stateLocked().decodedBytes, r.server.decodedBytes.Add(int64(bytes))
		*held += int64(bytes)
		room = total <= r.server.opts.sharedDecodedBytes() || total == *held
	})
	return room
}

// sharedDecodedBytes does not follow MaxDecodedBytes alone, or a server that takes
// only small messages could run only a few tasks.
func (o *Options) sharedDecodedBytes() int64 {
	return int64(max(2*o.MaxDecodedBytes, cmp.Or(o.MaxTaskBytes, task.DefaultMaxBytes)))
}

// releaseDecoded gives back what the run's meter has counted. r.mu is held.
func (r *run) releaseDecoded() {
	if r.state != nil && r.state.decodedBytes > 0 {
		r.server.decodedBytes.Add(-r.state.decodedBytes)
		r.state.decodedBytes = 0
	}
}
