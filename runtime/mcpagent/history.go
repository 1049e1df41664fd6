package mcpagent

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

type message = openai.ChatCompletionMessage

// A history is a conversation. It grows and shrinks by whole turns, so a call
// is never parted from its result.
type history struct {
	system string
	turns  []*turn
}

// A turn is a question and all that followed from it.
type turn struct {
	opening, rest []message
	// done has a line for each call, for when the calls cannot be kept.
	done []string
}

func (t *turn) say(text string) {
	t.rest = append(t.rest, message{Role: openai.ChatMessageRoleAssistant, Content: text})
}

func (h *history) begin(opening []message) *turn {
	t := &turn{opening: opening}
	h.turns = append(h.turns, t)
	return t
}

// abandon ends the last turn after an error. What tools did must be remembered,
// or the model would do it again; but not in a form that the endpoint refused.
func (h *history) abandon(refused bool) {
	last := len(h.turns) - 1
	switch t := h.turns[last]; {
	case len(t.rest) == 0:
		h.turns = h.turns[:last]
	case refused:
		t.rest = nil
		t.say(fmt.Sprintf("[Stopped by an error, after these calls:\n%s]", clip(strings.Join(t.done, "\n"), 4<<10)))
	default:
		// Some endpoints do not let a user's message follow a tool's.
		t.say("[Stopped before answering.]")
	}
}

// size returns the bytes of text in a turn, and of the extras of its calls.
func (t *turn) size(extras map[string][]byte) (n int) {
	for _, m := range slices.Concat(t.opening, t.rest) {
		n += len(m.Content) + len(m.ReasoningContent) + len(m.ToolCallID)
		for _, call := range m.ToolCalls {
			n += len(call.ID) + len(call.Function.Name) + len(call.Function.Arguments) + len(extras[call.ID])
		}
	}
	return n
}

// fit drops the oldest turns until the others fit the limit, and returns how many
// it dropped. If the last turn is too large alone, it drops none and reports false.
func (h *history) fit(limit int, extras map[string][]byte) (dropped int, ok bool) {
	for i, t := range slices.Backward(h.turns) {
		if limit -= t.size(extras); limit >= 0 {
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

// calls returns the ids and the function names of all the calls.
func (h *history) calls() (ids, names map[string]bool) {
	ids, names = map[string]bool{}, map[string]bool{}
	for _, t := range h.turns {
		for _, m := range t.rest {
			for _, call := range m.ToolCalls {
				ids[call.ID], names[call.Function.Name] = true, true
			}
		}
	}
	return ids, names
}

// shorten drops the older half of the earlier turns, if there are any.
func (h *history) shorten() bool {
	drop := len(h.turns) / 2
	h.turns = slices.Clone(h.turns[drop:]) // a copy lets the dropped ones be freed
	return drop > 0
}

func (h *history) messages() (all []message) {
	if h.system != "" {
		all = append(all, message{Role: openai.ChatMessageRoleSystem, Content: h.system})
	}
	for _, t := range h.turns {
		all = append(append(all, t.opening...), t.rest...)
	}
	return all
}

// callID returns id if it is one that no call has yet, and otherwise a new one.
func (h *history) callID(id string) string {
	answers := func(m message) bool { return m.ToolCallID == id }
	if id == "" || slices.ContainsFunc(h.turns, func(t *turn) bool { return slices.ContainsFunc(t.rest, answers) }) {
		return rand.Text()[:9] // the one length that Mistral accepts
	}
	return id
}
