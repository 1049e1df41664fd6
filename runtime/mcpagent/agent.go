package mcpagent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// ErrStepLimit means that the model was still calling tools after
// [Options.MaxSteps] replies. Another question lets it go on.
var ErrStepLimit = errors.New("the model was still calling tools at the step limit")

var errTurnTooLarge = errors.New("the question and all that followed from it are over the limit")

const (
	maxInstructionBytes = 16 << 10
	// maxRememberedWarnings is how many distinct warnings are kept from repeating.
	maxRememberedWarnings = 10_000
)

// An Agent is one conversation. It is not safe for concurrent use.
type Agent struct {
	opts    Options
	model   Model
	api     *api // nil if the endpoint is not used
	key     secret
	usage   Usage
	tools   *toolbox
	choose  chooser // nil if no resources are wanted
	history history
	warned  map[string]bool // by digest
}

// New returns an agent, or the error in its options. It connects to nothing.
func New(opts Options) (*Agent, error) {
	if opts.Model != nil {
		// The endpoint then serves only embeddings, which name a model of their own.
		opts.Endpoint.Model = cmp.Or(opts.Endpoint.Model, "unused")
	}
	var err error
	usesEndpoint := opts.Model == nil || opts.Resources.Strategy == ByEmbedding
	if usesEndpoint {
		if opts.Endpoint, err = opts.Endpoint.withDefaults(); err != nil {
			return nil, err
		}
	}
	if opts, err = opts.withDefaults(); err != nil {
		return nil, err
	}
	patterns, err := parsePatterns(opts.Tools)
	if err != nil {
		return nil, err
	}
	opts.Servers = slices.Clone(opts.Servers)
	a := &Agent{opts: opts, model: opts.Model, key: newSecret(opts.Endpoint.APIKey), warned: map[string]bool{}}
	if usesEndpoint {
		a.api = newAPI(opts.Endpoint, a.warn)
	}
	if a.model == nil {
		a.model = a.api
	}

	system := opts.System
	for i, s := range opts.Servers {
		if s.Client == nil {
			return nil, fmt.Errorf("the server at index %d has no Client", i)
		}
		info := s.Client.Server()
		name := cmp.Or(s.Name, info.Name, "server")
		// Otherwise one server could claim another's name, and its approvals.
		if slices.ContainsFunc(opts.Servers[:i], func(earlier Server) bool { return earlier.Name == name }) {
			return nil, fmt.Errorf("two servers are called %q; give each a Name of its own", name)
		}
		opts.Servers[i].Name = name
		if info.Instructions != "" {
			system += fmt.Sprintf("\n\nThe server %q says of its tools:\n%s", name, clip(info.Instructions, maxInstructionBytes))
		}
	}
	a.history.system = strings.TrimSpace(system)
	a.tools = newToolbox(opts.Servers, patterns, opts.MaxTools, a.warnOnce)

	switch opts.Resources.Strategy {
	case "":
	case ByKeyword:
		a.choose = a.chooseByKeyword
	case ByModel:
		a.choose = a.chooseByModel
	case ByEmbedding:
		a.choose = newIndex(a).choose
	default:
		return nil, fmt.Errorf("unknown strategy %q for resources; want keyword, model or embedding", opts.Resources.Strategy)
	}
	return a, nil
}

// Ask puts a question, with the resources chosen for it, and returns the text
// of the model's last reply.
//
// The conversation can go on after any error, the end of ctx included. If the
// model had made no call, the question is forgotten; otherwise the model will
// know what was done. When the conversation outgrows the model's context, its
// oldest turns are dropped. A refusal by the endpoint is an [*APIError].
func (a *Agent) Ask(ctx context.Context, question string) (string, error) {
	if strings.TrimSpace(question) == "" {
		return "", errors.New("the question is empty")
	}
	a.listSkills(ctx)
	attached, err := a.attach(ctx, question)
	if err != nil {
		return "", a.publicError(ctx, err)
	}
	return a.converse(ctx, []Message{{Role: mcp.RoleUser, Text: attached + question}})
}

// Send is [Agent.Ask] for ready-made messages, such as those of a server's
// prompt. Their embedded resources are included, and no others are chosen.
// Binary content is only described, apart from images under [Options.Images].
func (a *Agent) Send(ctx context.Context, messages []mcp.Message) (string, error) {
	opening := a.convert(messages)
	if len(opening) == 0 {
		return "", errors.New("the messages are empty")
	}
	a.listSkills(ctx)
	return a.converse(ctx, opening)
}

// Reset forgets the conversation. The options, the usage and any embeddings are kept.
func (a *Agent) Reset() { a.history.turns = nil }

// Usage returns the tokens of all the model's replies since [New], those that
// chose resources included. Embeddings and replies that failed are not counted.
func (a *Agent) Usage() Usage { return a.usage }

func (a *Agent) converse(ctx context.Context, opening []Message) (string, error) {
	t := a.history.begin(opening)
	answer, err := a.loop(ctx, t)
	if err != nil {
		a.history.abandon(refused(err) || errors.Is(err, errTurnTooLarge))
		return "", a.publicError(ctx, err)
	}
	return answer, nil
}

func (a *Agent) loop(ctx context.Context, t *turn) (string, error) {
	for step := range a.opts.MaxSteps {
		if err := a.limitHistory(); err != nil {
			return "", err
		}
		if err := a.tools.refresh(ctx, step == 0); err != nil {
			return "", err
		}
		r, err := a.nextReply(ctx)
		if err != nil {
			return "", err
		}
		switch {
		case r.Truncated:
			a.warn(errors.New("the reply was cut off at the model's limit on length"))
		case r.Filtered:
			a.warn(errors.New("the reply was cut off by the endpoint's content filter"))
		}
		switch {
		case len(r.Calls) > maxCalls:
			return "", errTooManyCalls
		case len(r.Calls) == 0 && r.Text == "":
			a.warn(errors.New("the model's reply is empty"))
			t.say("[No reply.]")
			return "", nil
		case len(r.Calls) == 0:
			t.Replies = append(t.Replies, Message{Role: mcp.RoleAssistant, Text: r.Text, Extra: r.Extra})
			return r.Text, nil
		}
		a.runCalls(ctx, t, r)
		if err := ctx.Err(); err != nil {
			return "", err
		}
	}
	return "", fmt.Errorf("%w of %d", ErrStepLimit, a.opts.MaxSteps)
}

// limitHistory applies Options.MaxHistoryBytes, and forgets what was kept only for
// calls that are no longer in the history.
func (a *Agent) limitHistory() error {
	a.tools.forgetNames(a.history.called())
	limit := a.opts.MaxHistoryBytes
	dropped, ok := a.history.fit(limit)
	if !ok {
		return fmt.Errorf("%w of %d bytes (MaxHistoryBytes)", errTurnTooLarge, limit)
	}
	if dropped > 0 {
		a.warn(fmt.Errorf("the conversation outgrew %d bytes (MaxHistoryBytes): dropped the oldest %d of %d turns", limit, dropped, dropped+len(a.history.turns)))
	}
	return nil
}

func (a *Agent) nextReply(ctx context.Context) (*Reply, error) {
	// What is dropped is put back if the turn is too long even alone.
	all, system := a.history.turns, strings.TrimSpace(a.history.system+a.describeSkills())
	for {
		r, err := a.reply(ctx, Request{System: system, Messages: a.history.messages(), Functions: a.tools.definitions}, a.opts.OnText)
		if overflowed(err) && a.history.shorten() {
			continue
		}
		if err != nil {
			a.history.turns = all
		} else if dropped := len(all) - len(a.history.turns); dropped > 0 {
			a.warn(fmt.Errorf("the conversation outgrew the model's context: dropped the oldest %d of %d turns", dropped, len(all)))
		}
		return r, err
	}
}

// reply asks the model, and passes its words to show as they come, without the key.
func (a *Agent) reply(ctx context.Context, req Request, show func(string)) (*Reply, error) {
	streamed, held := false, ""
	req.OnText = func(piece string) {
		var ready string
		streamed = streamed || piece != ""
		if ready, held = a.key.split(held + piece); ready != "" {
			show(ready)
		}
	}
	r, err := a.model.Reply(ctx, &req)
	if err != nil {
		return nil, err
	} else if r == nil {
		return nil, errors.New("the Model returned neither a reply nor an error")
	}
	if !streamed {
		req.OnText(r.Text)
	}
	if held != "" {
		show(held)
	}
	a.usage.add(r.Usage)
	reply := *r
	reply.Text = a.key.hide(r.Text)
	return &reply, nil
}

// publicError returns what callers get: the context's error if it has ended, and
// never the API key.
func (a *Agent) publicError(ctx context.Context, err error) error {
	return a.key.hideError(cmp.Or(ctx.Err(), err))
}

func (a *Agent) warn(err error) { a.opts.Warn(a.key.hideError(err)) }

// warnOnce is for faults that every question would meet again.
func (a *Agent) warnOnce(err error) {
	key := digest(err.Error())
	if a.warned[key] {
		return
	}
	if len(a.warned) == maxRememberedWarnings {
		clear(a.warned)
	}
	a.warned[key] = true
	a.warn(err)
}
