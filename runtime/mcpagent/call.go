package mcpagent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/internal/suggest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A pendingCall is a call of a reply on its way to a result.
type pendingCall struct {
	Call
	// record is what the history keeps. Its Result is empty until the call is over.
	record *FunctionCall
	client *mcpclient.Client
	// skill is set if the tool is the loader of a server's skills.
	skill *skillRead
	// fault says why it cannot run.
	fault error
}

// runCalls adds a reply to the turn, with a result for each of its calls whatever
// happens. Read-only calls that follow one another may run together. Any other
// runs alone and in its place, as a later call may depend on what it did.
func (a *Agent) runCalls(ctx context.Context, t *turn, r *Reply) {
	records := slices.Clone(r.Calls)
	a.history.ensureIDs(records)
	calls := make([]*pendingCall, len(records))
	for i := range records {
		calls[i] = a.prepare(&records[i], r.Truncated && i == len(records)-1)
	}
	for len(calls) > 0 {
		n := 1
		for calls[0].Tool.Hints.ReadOnly && n < len(calls) && calls[n].Tool.Hints.ReadOnly {
			n++
		}
		a.runTogether(ctx, calls[:n])
		calls = calls[n:]
	}
	t.Replies = append(t.Replies, Message{Role: mcp.RoleAssistant, Text: r.Text, Calls: records, Extra: r.Extra})
}

// prepare finds a call's tool and arguments. It also mends the record, since
// endpoints check what they are sent back though their model wrote it.
func (a *Agent) prepare(record *FunctionCall, mayBeCut bool) *pendingCall {
	name, written := a.key.hide(record.Name), a.key.hide(record.Arguments)
	c := &pendingCall{Call: Call{ID: record.ID, Tool: mcp.Tool{Name: name}}, record: record}
	c.Arguments, c.fault = parseArguments(written)
	if mayBeCut && !json.Valid([]byte(written)) {
		c.Arguments, c.fault = nil, errors.New("the arguments were cut off at the limit on a reply's length")
	}
	if f, exists := a.tools.functions[name]; exists {
		c.Server, c.Tool, c.client = f.server.Name, f.tool, f.server.Client
		if known := a.tools.skills[c.Server]; known.isLoader(c.Tool) && c.fault == nil {
			c.fault = a.prepareSkillRead(c, known)
		}
	} else {
		c.fault = a.unknownTool(name)
	}
	*record = FunctionCall{ID: record.ID, Name: legalName(name), Arguments: cmp.Or(string(c.Arguments), "{}"), Extra: record.Extra}
	return c
}

// parseArguments returns a compact object, with its numbers as they were written.
func parseArguments(text string) (mcpjson.Raw, error) {
	data := bytes.TrimSpace([]byte(text))
	if len(data) == 0 || string(data) == "null" {
		return mcpjson.Raw("{}"), nil
	}
	var compact bytes.Buffer
	if err := json.Compact(&compact, data); err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON (%w): %s", err, clip(text, 500))
	}
	if data[0] != '{' {
		return nil, fmt.Errorf("the arguments must be a JSON object, not %s", clip(text, 500))
	}
	return compact.Bytes(), nil
}

// runTogether runs calls, up to Options.MaxParallelCalls at a time. They hand
// their reports to this goroutine, on which all the options' functions are called.
func (a *Agent) runTogether(ctx context.Context, calls []*pendingCall) {
	reports, left := make(chan func()), make(chan struct{})
	defer close(left) // so that a panic in a callback strands no call
	report := func(f func()) {
		select {
		case reports <- f:
		case <-left:
		}
	}
	running := 0
	for running > 0 || len(calls) > 0 {
		if len(calls) == 0 || running == a.opts.MaxParallelCalls {
			(<-reports)()
			continue
		}
		c := calls[0]
		calls = calls[1:]
		a.opts.OnCall(c.Call)
		if reason := a.reasonNotToRun(ctx, c); reason != "" {
			a.finish(c, outcome{text: reason, failed: true})
			continue
		}
		if running == 0 && (len(calls) == 0 || a.opts.MaxParallelCalls == 1) {
			// Alone, it keeps the client's interceptors on the asking goroutine too.
			a.finish(c, a.run(ctx, c, func(f func()) { f() }))
			continue
		}
		running++
		go func() {
			result := a.run(ctx, c, report)
			report(func() {
				running--
				a.finish(c, result)
			})
		}()
	}
}

// An outcome is what the model is told of a call.
type outcome struct {
	text   string
	images []mcp.Content
	failed bool
}

func (a *Agent) finish(c *pendingCall, result outcome) {
	text := clip(a.key.hide(result.text), a.opts.MaxResultBytes)
	c.record.Result, c.record.Images, c.record.Failed = text, result.images, result.failed
	a.opts.OnResult(c.Call, text, result.failed)
}

func (a *Agent) unknownTool(name string) error {
	name = clip(name, 200)
	if nearest := suggest.Nearest(name, slices.Sorted(maps.Keys(a.tools.functions))); nearest != "" {
		return fmt.Errorf("there is no tool %q; did you mean %q?", name, nearest)
	}
	return fmt.Errorf("there is no tool %q", name)
}

// reasonNotToRun asks for approval if need be, and returns "" if the call may run.
func (a *Agent) reasonNotToRun(ctx context.Context, c *pendingCall) string {
	if c.fault != nil {
		return "Error: " + c.fault.Error()
	}
	var refusal error
	if !c.Tool.Hints.ReadOnly && ctx.Err() == nil {
		refusal = a.opts.Approve(ctx, c.Call)
	}
	switch {
	case ctx.Err() != nil:
		return "Not run: the turn was interrupted."
	case refusal != nil:
		return "Declined: " + refusal.Error()
	}
	return ""
}

// run calls the tool. It may be on any goroutine, so it passes callbacks to report.
func (a *Agent) run(ctx context.Context, c *pendingCall, report func(func())) outcome {
	if c.skill != nil {
		return readSkill(ctx, c, report)
	}
	var opts mcpclient.CallOptions
	if a.opts.OnProgress != nil {
		opts.Progress = func(p mcpclient.Progress) {
			p.Message = a.key.hide(p.Message)
			report(func() { a.opts.OnProgress(c.Call, p) })
		}
	}
	result, err := c.client.CallTool(ctx, c.Tool.Name, c.Arguments, &opts)
	switch {
	case err != nil && ctx.Err() != nil:
		return outcome{text: "Interrupted while running: the tool may or may not have done its work.", failed: true}
	case err != nil:
		return outcome{text: "Error: " + err.Error(), failed: true}
	}
	var images []mcp.Content
	text := resultText(result, a.opts.imageBudget(), &images)
	if result.IsError {
		text = "Error: " + text
	}
	return outcome{text: text, images: images, failed: result.IsError}
}
