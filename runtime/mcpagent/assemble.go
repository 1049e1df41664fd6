package mcpagent

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonsize"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxCalls is the most calls that OpenAI accepts in one message.
const maxCalls = 128

var errTooManyCalls = fmt.Errorf("the model made over the limit of %d calls in one reply", maxCalls)

// maxSplitName is how far a name that comes in pieces may grow.
const maxSplitName = 1 << 10

// A fragment is a piece of a streamed call. OpenAI gives each the index of its
// call, and the first an id and a name. Other servers leave out indexes or ids,
// give every call index 0, or repeat the id and the name in every piece.
type fragment struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string      `json:"name"`
		Arguments mcpjson.Raw `json:"arguments"` // a string, or from some servers an object
	} `json:"function"`
	Extra mcpjson.Raw `json:"extra_content"`
}

// A toolCall is a call as the model wrote it.
type toolCall struct {
	index     *int
	id, name  string
	arguments []byte
	extra     []byte
	// repeat marks what may be only the last call's name once more. It is a call
	// of its own if it gets arguments.
	repeat bool

	size      jsonsize.Size // of arguments
	malformed bool          // arguments closed their last brace, and were not JSON
}

func (c *toolCall) addArguments(piece []byte) {
	c.arguments = append(c.arguments, piece...)
	c.size.Add(piece)
}

// complete reports whether the arguments are a whole object. It may be asked
// after every fragment, so it parses them only when their braces are closed.
func (c *toolCall) complete() bool {
	if c.malformed || !c.size.EndsObject() {
		return false
	}
	c.malformed = !json.Valid(c.arguments)
	return !c.malformed
}

// An assembler puts fragments together.
type assembler struct {
	known func(name string) bool
	calls []*toolCall
}

func (a *assembler) add(f fragment) error {
	call, name := a.continued(f), f.Function.Name
	newID := call != nil && f.ID != "" && call.id != "" && f.ID != call.id
	switch {
	case call == nil:
		call = a.start(f)
	case name == "":
	case call.name == "":
		call.name = name
	case newID:
		call = a.start(f)
	case name == call.name:
		if call.complete() {
			call = a.start(f)
			call.repeat = true
		}
	case f.Index != nil && len(call.arguments) == 0 && len(call.name) <= maxSplitName && !a.known(call.name):
		call.name += name
	default:
		call = a.start(f)
	}

	if call.id == "" {
		call.id = f.ID
	}
	if f.Extra.Kind() == mcpjson.Object {
		call.extra = f.Extra
	}
	if text, ok := f.Function.Arguments.Text(); ok {
		call.addArguments([]byte(text))
	} else if f.Function.Arguments.Kind() != mcpjson.Null {
		call.addArguments(f.Function.Arguments)
	}
	// Each call can be followed by a repeat of its name.
	if n := len(a.calls); n > 2*maxCalls || n > maxCalls && len(a.finish()) > maxCalls {
		return errTooManyCalls
	}
	return nil
}

// continued returns the call that a fragment would belong to, or nil.
func (a *assembler) continued(f fragment) (latest *toolCall) {
	for _, call := range slices.Backward(a.calls) {
		if f.Index != nil && call.index != nil && *f.Index != *call.index {
			continue
		}
		if f.ID == "" || f.ID == call.id {
			return call
		}
		if latest == nil {
			latest = call
		}
	}
	return latest
}

func (a *assembler) start(f fragment) *toolCall {
	call := &toolCall{index: f.Index, id: f.ID, name: f.Function.Name}
	a.calls = append(a.calls, call)
	return call
}

func (a *assembler) finish() []*toolCall {
	return slices.DeleteFunc(slices.Clone(a.calls), func(c *toolCall) bool {
		return len(c.arguments) == 0 && (c.repeat || c.name == "" && c.id == "")
	})
}
