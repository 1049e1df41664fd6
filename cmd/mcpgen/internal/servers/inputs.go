package servers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hostfile"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
)

// inputs are a file's ${input:ID} variables, which VS Code asks its user for.
// Each is asked for once, when a server that needs it is connected to.
type inputs struct {
	declared []input

	mu      sync.Mutex
	answers map[string]string
}

type input struct {
	ID, Description, Default string
	Password                 bool
	Options                  []json.RawMessage // strings, or objects with a value
}

func newInputs(f *hostfile.File) *inputs {
	in := &inputs{answers: map[string]string{}}
	list := f.Get("inputs")
	if list == nil {
		list = f.Get("mcp", "inputs")
	}
	_ = json.Unmarshal(list, &in.declared) // an input that is not declared is still asked for
	return in
}

var inputReference = regexp.MustCompile(`\$\{input:([^{}]+)\}`)

// Fill returns the Spec with the user's answers in place of its inputs.
func (s Spec) Fill(ctx context.Context, t *terminal.Terminal) (_ Spec, err error) {
	if s.inputs == nil {
		return s, nil
	}
	one := func(text string) string {
		return inputReference.ReplaceAllStringFunc(text, func(written string) (answer string) {
			if err == nil {
				answer, err = s.inputs.answer(ctx, t, inputReference.FindStringSubmatch(written)[1])
			}
			return answer
		})
	}
	each := func(texts []string) (filled []string) {
		for _, text := range texts {
			filled = append(filled, one(text))
		}
		return filled
	}
	s.URL, s.Header = one(s.URL), s.Header.Clone()
	for key, values := range s.Header {
		s.Header[key] = each(values)
	}
	c := &s.Command
	c.Path, c.Dir, c.Args, c.Env = one(c.Path), one(c.Dir), each(c.Args), each(c.Env)
	return s, err
}

func (in *inputs) answer(ctx context.Context, t *terminal.Terminal, id string) (string, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if answer, ok := in.answers[id]; ok {
		return answer, nil
	}
	question := input{ID: id, Password: true}
	if i := slices.IndexFunc(in.declared, func(d input) bool { return d.ID == id }); i >= 0 {
		question = in.declared[i]
	}
	answer := question.Default
	if t.Interactive() {
		read := t.ReadLine
		if question.Password {
			read = t.ReadSecret
		}
		typed, err := read(ctx, question.prompt())
		if err != nil {
			return "", fmt.Errorf("reading ${input:%s}: %w", id, err)
		}
		answer = cmp.Or(strings.TrimSpace(typed), answer)
	} else if answer == "" {
		return "", fmt.Errorf("${input:%s} is asked for only at a terminal; use one, or write ${env:NAME} in its place", id)
	}
	in.answers[id] = answer
	return answer, nil
}

func (q input) prompt() string {
	var hints []string
	for _, raw := range q.Options {
		var option struct{ Value string }
		if json.Unmarshal(raw, &option.Value) == nil || json.Unmarshal(raw, &option) == nil {
			hints = append(hints, option.Value)
		}
	}
	if q.Default != "" && !q.Password {
		hints = append(hints, "default "+q.Default)
	}
	text := cmp.Or(q.Description, q.ID)
	if hints != nil {
		text += " (" + strings.Join(hints, ", ") + ")"
	}
	return terminal.Line(text) + ": "
}
