package interop

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// A step is one request, with the user's answers to any forms that it raises.
type step struct {
	Method  string            `json:"method"`
	Params  json.RawMessage   `json:"params"`
	Answers []json.RawMessage `json:"answers,omitempty"`

	want string // JSON that the outcome must contain
}

func request(method, params, result string) step {
	return step{Method: method, Params: json.RawMessage(params), want: `{"asked":[],"result":` + result + `}`}
}

func call(tool, arguments, result string) step {
	return request("tools/call", `{"name":"`+tool+`","arguments":`+arguments+`}`, result)
}

// asking makes the step expect forms with these messages, and answer them.
func (s step) asking(messages string, answers ...string) step {
	s.want = `{"asked":` + messages + s.want[len(`{"asked":[]`):]
	for _, answer := range answers {
		s.Answers = append(s.Answers, json.RawMessage(answer))
	}
	return s
}

func text(s string) string {
	quoted, _ := json.Marshal(s)
	return `{"content":[{"type":"text","text":` + string(quoted) + `}]}`
}

// drive takes the steps with every peer, over each of the transports that the
// peer has. Each gets a fresh process of the example.
func drive(t *testing.T, example string, transports []string, steps ...step) {
	binary := judge.Build(t, "examples/"+example)
	for _, p := range peers {
		for _, transport := range p.transports {
			if !slices.Contains(transports, transport) {
				continue
			}
			t.Run(p.name+"/"+transport, func(t *testing.T) {
				target := binary
				switch transport {
				case "http":
					target = judge.Serve(t, binary).URL
				case "sse":
					target = judge.Serve(t, binary).SSEURL
				}
				p.check(t, transport, target, steps)
			})
		}
	}
}

// check takes the steps, compares their outcomes, and returns them.
func (p peer) check(t *testing.T, transport, target string, steps []step) []any {
	outcomes := decode[[]any](t, p.run(t, transport, target, steps))
	if len(outcomes) != len(steps) {
		t.Fatalf("%d outcomes of %d steps", len(outcomes), len(steps))
	}
	for i, s := range steps {
		if !contains(outcomes[i], decode[any](t, []byte(s.want))) {
			t.Errorf("%s %s\n got %s\nwant %s", s.Method, s.Params, encode(t, outcomes[i]), s.want)
		}
	}
	return outcomes
}

// contains reports whether got equals want, but for members that want leaves
// out. A tool error is never left out: want must name it.
func contains(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, value := range want {
			ok = ok && contains(object[key], value)
		}
		return ok && (object["isError"] == true) == (want["isError"] == true)
	case []any:
		array, ok := got.([]any)
		return ok && slices.EqualFunc(array, want, contains)
	}
	return got == want
}
