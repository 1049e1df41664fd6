// Package ask keeps the questions that a handler has for its client, and their
// answers, from one run of the handler to the next.
package ask

import (
	"maps"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Dialogue is one request's questions and answers, by key. It is not safe for
// concurrent use. The zero value is empty.
type Dialogue struct {
	used    map[string]mcpjson.Raw // answers that the handler has read, in any round
	offered map[string]mcpjson.Raw // the answers that came last, asked for or not
	object  mcpjson.Raw            // the same, where they came as one object
	pending map[string]mcpjson.Raw // the questions of this round
}

// Offer takes in the answers for the next round.
func (d *Dialogue) Offer(answers map[string]mcpjson.Raw) { d.offered, d.object = answers, nil }

// OfferObject is Offer for the members of an object, which is kept. A client can
// send millions of them, so they are looked for only when asked for.
func (d *Dialogue) OfferObject(answers mcpjson.Raw) { d.offered, d.object = nil, answers }

// Answer returns the answer to a question, or nil. Only answers that are read
// last into later rounds, so a client cannot make the saved state grow.
func (d *Dialogue) Answer(key string) mcpjson.Raw {
	if d.used[key] != nil {
		return d.used[key]
	}
	offered := d.offered[key]
	if offered == nil {
		offered = d.object.Get(key)
	}
	if offered != nil {
		if d.used == nil {
			d.used = map[string]mcpjson.Raw{}
		}
		d.used[key], _ = mcpjson.AppendCompact(nil, offered) // its message was checked
	}
	return d.used[key]
}

// Answered reports whether the handler has read any answer.
func (d *Dialogue) Answered() bool { return len(d.used) > 0 }

// Answers returns how many answers the handler has read.
func (d *Dialogue) Answers() int { return len(d.used) }

// Ask notes a question, which is an object of method and params.
func (d *Dialogue) Ask(key string, question mcpjson.Raw) {
	if d.pending == nil {
		d.pending = map[string]mcpjson.Raw{}
	}
	d.pending[key] = question
}

// Asking reports whether this round has questions.
func (d *Dialogue) Asking() bool { return len(d.pending) > 0 }

// EndRound returns this round's questions, and forgets them.
func (d *Dialogue) EndRound() map[string]mcpjson.Raw {
	questions := d.pending
	d.pending = nil
	return questions
}

// Save returns the answers that have been read, as JSON.
func (d *Dialogue) Save() []byte {
	var b wire.Builder
	b.Map("", d.used)
	return b.B
}

// Restore undoes Save.
func (d *Dialogue) Restore(saved []byte) { d.used = maps.Collect(mcpjson.Raw(saved).Members()) }
