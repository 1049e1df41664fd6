package mcpproxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxRounds limits how often an upstream may put a request off without a question for
// the caller.
const maxRounds = 100

// rounds makes a request of a modern upstream. Between rounds the proxy keeps nothing:
// the upstream's state is in the memo, which is sealed if it travels through the caller.
func (c *call) rounds(ctx context.Context, l *link, method string, params, memo, answers mcpjson.Raw) (*relay.Result, error) {
	if err := checkAnswers(answers, c.caller.Revision); err != nil {
		return nil, err
	}
	state, own := memo.Get("state"), memo.Get("answers")
	for round := range maxRounds {
		sent := params
		if state != nil {
			sent = with(sent, "requestState", state)
		}
		for key, answer := range own.Members() {
			answers = with(answers, key, answer)
		}
		if answers != nil {
			sent = with(sent, "inputResponses", answers)
		}
		result, err := c.send(ctx, l, method, sent)
		if err != nil && c.offerToFollowTask(err) {
			result, err = c.send(ctx, l, method, sent)
		}
		switch {
		case err != nil || result.Type == "":
			return result, err
		case result.Type == "task" && method == wire.CallTool:
			return c.startTask(ctx, l, result)
		case result.Type != "input_required":
			return nil, c.proxy.malformed(fmt.Errorf("it has the unexpected resultType %s", wire.Quote(result.Type)))
		}

		questions := maps.Collect(result.Get("inputRequests").Members())
		if state, own, answers = result.Get("requestState"), c.proxy.answerRoots(questions), nil; wire.Absent(state) {
			state = nil
		}
		if len(questions) > 0 {
			c.run.Remember(with(with(c.proxy.memo(), "state", state), "answers", own))
			return nil, c.run.Ask(questions)
		}
		if own == nil {
			if err := pause(ctx, min(time.Duration(round)*50*time.Millisecond, time.Second)); err != nil {
				return nil, err
			}
		}
	}
	return nil, fmt.Errorf("%s still puts the request off after the limit of %d rounds", c.proxy.subject(), maxRounds)
}

// memo returns what every memo holds.
func (p *Proxy) memo() mcpjson.Raw { return with(nil, "proxy", mcpjson.AppendString(nil, p.id)) }

// checkAnswers fails if a handshake-era caller refused a question, which a modern
// revision has no way to say.
func checkAnswers(answers mcpjson.Raw, caller wire.Revision) error {
	for key, answer := range answers.Members() {
		if failure := answer.Get("error"); failure != nil && !caller.Modern() {
			return mcp.Public(errors.New("the client could not answer " + wire.Quote(key) + ": " + wire.Cut(wire.Text(failure.Get("message")), 500)))
		}
	}
	return nil
}

// answerRoots removes the questions that Options.Roots answers, and returns the answers.
func (p *Proxy) answerRoots(questions map[string]mcpjson.Raw) (answers mcpjson.Raw) {
	for key, q := range questions {
		if p.opts.Roots != nil && wire.Text(q.Get("method")) == wire.ListRoots {
			roots, _ := json.Marshal(p.opts.Roots) // they are strings
			answers = with(answers, key, with(nil, "roots", roots))
			delete(questions, key)
		}
	}
	return answers
}

// offerToFollowTask reports whether err refuses to start a tool that runs only as a
// task, for a caller whose revision has none. The call then declares tasks itself.
func (c *call) offerToFollowTask(err error) bool {
	refusal, ok := errors.AsType[*mcp.Error](err)
	if !ok || refusal.Code != mcp.CodeMissingCapability || c.caller.Revision.Modern() ||
		refusal.Data.Get("requiredCapabilities").Get("extensions").Get(wire.TasksExtension) == nil {
		return false
	}
	extensions := c.caller.Capabilities.Get("extensions")
	c.caller.Capabilities = with(c.caller.Capabilities, "extensions", with(extensions, wire.TasksExtension, mcpjson.Raw("{}")))
	return extensions.Get(wire.TasksExtension) == nil
}
