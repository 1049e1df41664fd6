package mcpagent

import (
	"crypto/rand"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A history is a conversation. It grows and shrinks by whole turns.
type history struct {
	system string
	turns  []*turn
}

// A turn is a question and all that followed from it.
type turn struct {
	Opening []Message `json:"opening"`
	Replies []Message `json:"replies"`
}

func (t *turn) say(text string) {
	t.Replies = append(t.Replies, Message{Role: mcp.RoleAssistant, Text: text})
}

func (h *history) begin(opening []Message) *turn {
	t := &turn{Opening: opening}
	h.turns = append(h.turns, t)
	return t
}

// abandon ends the last turn after an error. What tools did must be remembered,
// or the model would do it again; but not in a form that the endpoint refused.
func (h *history) abandon(refused bool) {
	last := len(h.turns) - 1
	switch t := h.turns[last]; {
	case len(t.Replies) == 0:
		h.turns = h.turns[:last]
	case refused:
		var done []string
		for call := range callsIn(t) {
			done = append(done, fmt.Sprintf("%s %s (failed: %t)", call.Name, clip(call.Arguments, 200), call.Failed))
		}
		t.Replies = nil
		t.say(fmt.Sprintf("[Stopped by an error, after these calls:\n%s]", clip(strings.Join(done, "\n"), 4<<10)))
	default:
		// Some endpoints do not let a user's message follow a tool's.
		t.say("[Stopped before answering.]")
	}
}

func messagesIn(turns ...*turn) iter.Seq[*Message] {
	return func(yield func(*Message) bool) {
		for _, t := range turns {
			for _, messages := range [][]Message{t.Opening, t.Replies} {
				for i := range messages {
					if !yield(&messages[i]) {
						return
					}
				}
			}
		}
	}
}

func callsIn(turns ...*turn) iter.Seq[*FunctionCall] {
	return func(yield func(*FunctionCall) bool) {
		for m := range messagesIn(turns...) {
			for i := range m.Calls {
				if !yield(&m.Calls[i]) {
					return
				}
			}
		}
	}
}

// size returns the bytes that a turn holds.
func (t *turn) size() (n int) {
	for m := range messagesIn(t) {
		n += len(m.Text) + len(m.Extra) + imageBytes(m.Images)
	}
	for c := range callsIn(t) {
		n += 2*len(c.ID) + len(c.Name) + len(c.Arguments) + len(c.Extra) + len(c.Result) + imageBytes(c.Images)
	}
	return n
}

// fit drops the oldest turns until the others fit the limit, and returns how many
// it dropped. If the last turn is too large alone, it drops none and reports false.
func (h *history) fit(limit int) (dropped int, ok bool) {
	for i, t := range slices.Backward(h.turns) {
		if limit -= t.size(); limit >= 0 {
			continue
		}
		if i == len(h.turns)-1 {
			return 0, false
		}
		h.turns = slices.Clone(h.turns[i+1:])
		return i + 1, true
	}
	return 0, true
}

// called returns the names of the functions that were called.
func (h *history) called() map[string]bool {
	names := map[string]bool{}
	for call := range callsIn(h.turns...) {
		names[call.Name] = true
	}
	return names
}

// shorten drops the older half of the earlier turns, if there are any.
func (h *history) shorten() bool {
	drop := len(h.turns) / 2
	h.turns = slices.Clone(h.turns[drop:]) // a copy lets the dropped ones be freed
	return drop > 0
}

func (h *history) messages() (all []Message) {
	for m := range messagesIn(h.turns...) {
		all = append(all, *m)
	}
	return all
}

// newCallID returns an id that any provider takes. Mistral accepts only this length.
func newCallID() string { return rand.Text()[:9] }

// ensureIDs gives a new id to each call that has none, or has an earlier call's.
func (h *history) ensureIDs(calls []FunctionCall) {
	taken := map[string]bool{"": true}
	for call := range callsIn(h.turns...) {
		taken[call.ID] = true
	}
	for i := range calls {
		if taken[calls[i].ID] {
			calls[i].ID = newCallID()
		}
		taken[calls[i].ID] = true
	}
}
