package mcpagent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/jsonsize"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	// savedFormat is the version of what Save writes. Every later release reads it.
	savedFormat = 1
	// savedKind tells a conversation from other files that have a format.
	savedKind = "mcpagent.conversation"
)

// A savedConversation is the stored form of a history.
type savedConversation struct {
	Kind   string `json:"kind"`
	Format int    `json:"format"`
	// Model is a digest of the endpoint and the model that the extras belong to.
	Model string      `json:"model"`
	Names []savedName `json:"names"`
	Turns []*turn     `json:"turns"`
}

// A savedName says which tool a called function stood for.
type savedName struct {
	Function string `json:"function"`
	Server   string `json:"server"`
	Tool     string `json:"toolDigest"`
}

// Save returns the conversation as JSON, for [Agent.Restore] in this or any later
// release. It holds the questions, their resources, the replies and the tools'
// results, but no options and no API key. It fails only if a [Model] gave an
// Extra that is not JSON.
func (a *Agent) Save() ([]byte, error) {
	saved := savedConversation{Kind: savedKind, Format: savedFormat, Model: a.modelIdentity(), Names: []savedName{}, Turns: []*turn{}}
	called := a.history.called()
	for key, name := range a.tools.names {
		if called[name] {
			saved.Names = append(saved.Names, savedName{name, key.server, key.tool})
		}
	}
	slices.SortFunc(saved.Names, func(p, q savedName) int { return cmp.Compare(p.Function, q.Function) })

	for _, t := range a.history.turns {
		saved.Turns = append(saved.Turns, &turn{Opening: slices.Clone(t.Opening), Replies: slices.Clone(t.Replies)})
	}
	// A question, and reasoning that must go back unchanged, are kept with the key in them.
	for m := range messagesIn(saved.Turns...) {
		if m.Text = a.key.hide(m.Text); a.key.hide(string(m.Extra)) != string(m.Extra) {
			m.Extra = nil
		}
	}
	data, err := json.Marshal(saved)
	if err != nil {
		return nil, fmt.Errorf("saving the conversation: %w", err)
	}
	return append(data, '\n'), nil
}

// Restore replaces the conversation by one from [Agent.Save]. After an error, the
// agent is as it was.
//
// The options may differ from those it was saved with. Another model gets new ids
// for the calls and none of the first one's reasoning; two values of [Options.Model]
// count as one model if they have one type. Images are dropped unless [Options.Images] is set.
// [Options.MaxHistoryBytes] applies from the next question.
func (a *Agent) Restore(data []byte) error {
	saved, err := parseSaved(data)
	if err != nil {
		return err
	}
	sameModel := saved.Model == a.modelIdentity()
	adjust := func(extra *mcpjson.Raw, images *[]mcp.Content) {
		if !sameModel {
			*extra = nil
		}
		if !a.opts.Images {
			*images = nil
		}
	}
	for m := range messagesIn(saved.Turns...) {
		adjust(&m.Extra, &m.Images)
	}
	for call := range callsIn(saved.Turns...) {
		adjust(&call.Extra, &call.Images)
		if !sameModel {
			call.ID = newCallID() // providers refuse one another's, for their length or characters
		}
	}
	a.history.turns = saved.Turns
	// It may have been saved by a callback, in the middle of a turn.
	if n := len(saved.Turns); n > 0 && !saved.Turns[n-1].answered() {
		a.history.abandon(false)
	}

	clear(a.tools.names)
	clear(a.tools.taken)
	for _, name := range saved.Names {
		a.tools.name(toolKey{name.Server, name.Tool}, name.Function)
	}
	return nil
}

// modelIdentity is a digest, as a URL may hold a secret.
func (a *Agent) modelIdentity() string {
	if a.opts.Model != nil {
		return digest(fmt.Sprintf("%T", a.opts.Model))
	}
	return digest(a.opts.Endpoint.BaseURL + "\n" + a.opts.Endpoint.Model)
}

func (t *turn) answered() bool {
	return len(t.Replies) > 0 && len(t.Replies[len(t.Replies)-1].Calls) == 0
}

func parseSaved(data []byte) (*savedConversation, error) {
	// Each value of an array becomes a struct of over 100 bytes.
	const maxValues = 5_000_000
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	format, _ := mcpjson.Raw(data).Get("format").Int()
	switch {
	case textAt(data, "kind") != savedKind:
		return nil, errors.New("it is not a saved conversation")
	case format > savedFormat:
		return nil, fmt.Errorf("the conversation is in format %d, and this release reads up to %d: upgrade mcpgen", format, savedFormat)
	case jsonsize.Of(data).Commas > maxValues:
		return nil, fmt.Errorf("the saved conversation is over the limit of %d JSON values", maxValues)
	}
	saved := new(savedConversation)
	err := json.Unmarshal(data, saved)
	if err == nil {
		err = saved.check()
	}
	if err != nil {
		return nil, fmt.Errorf("the saved conversation is damaged: %w", err)
	}
	return saved, nil
}

// check refuses what an endpoint would, at every later question.
func (s *savedConversation) check() error {
	if s.Format < 1 {
		return errors.New("it has no format")
	}
	ids := map[string]bool{"": true}
	for i, t := range s.Turns {
		if t == nil || len(t.Opening) == 0 || !t.answered() && i < len(s.Turns)-1 {
			return fmt.Errorf("turn %d lacks its question or its answer", i+1)
		}
		for m := range messagesIn(t) {
			if m.Role != mcp.RoleAssistant && (m.Role != mcp.RoleUser || len(m.Calls) > 0) || m.Text == "" && len(m.Calls) == 0 {
				return fmt.Errorf("turn %d has a message that is empty or has a wrong role", i+1)
			}
		}
		for call := range callsIn(t) {
			if ids[call.ID] || call.Name != legalName(call.Name) || !json.Valid([]byte(call.Arguments)) || call.Result == "" {
				return fmt.Errorf("turn %d has a call without an id of its own, a legal name, arguments or a result", i+1)
			}
			ids[call.ID] = true
		}
	}
	return nil
}
