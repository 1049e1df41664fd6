package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// codeRejected is the protocol's error code for a request that the user refused.
const codeRejected = -1

// An ask is a request from the server, sent as one or inside a result.
type ask struct {
	Method string      `json:"method"`
	Params mcpjson.Raw `json:"params"`
}

// serve answers a request of a handshake-era server, in the background. One over
// the limits gets no answer, since refusals could pile up just as requests do.
func (c *Client) serve(m *incoming, via *exchange) {
	id, size := string(m.ID), len(m.ID)+len(m.Method)+len(m.Params)
	values := countValues(m.Params)
	if values > c.opts.MaxValues {
		values = 0 // it gets a refusal, and is never decoded
	}
	c.mu.Lock()
	if c.serving[id] != nil || len(c.serving) >= c.opts.MaxAsks ||
		size > c.opts.MaxMessageBytes-c.servingBytes || values > c.opts.MaxValues-c.servingValues {
		c.mu.Unlock()
		c.warn("skipped a request of the server: its id is in use, or the unanswered ones are at a limit (MaxAsks, MaxMessageBytes, MaxValues)")
		return
	}
	ctx, cancel := context.WithCancel(c.lifetime)
	c.serving[id] = cancel
	c.servingBytes += size
	c.servingValues += values
	c.mu.Unlock()

	go func() {
		defer func() {
			cancel()
			c.mu.Lock()
			defer c.mu.Unlock()
			delete(c.serving, id)
			c.servingBytes -= size
			c.servingValues -= values
		}()
		result, err := c.answerVia(ctx, ask{m.Method, m.Params}, via)
		if ctx.Err() != nil {
			return
		}
		reply := envelope{ID: m.ID, Result: result}
		if err != nil {
			reply = envelope{ID: m.ID, Error: c.refusal(m.Method, err)}
		}
		if err := c.post(ctx, reply); err != nil && ctx.Err() == nil {
			c.warn("answering the server's request: %w", err)
		}
	}()
}

// refusal returns what a server is told of a failure to answer it. The text of
// a plain error stays here, as it may quote a model's key or a private path. So
// does an error that a callback received from another peer, since its code is
// about another request.
func (c *Client) refusal(method string, err error) *mcp.Error {
	if e, ok := errors.AsType[*askError](err); ok {
		return &mcp.Error{Code: e.code, Message: e.message}
	}
	if e, ok := errors.AsType[*mcp.Error](err); ok && !e.Received {
		return e
	}
	if errors.Is(err, mcp.ErrDeclined) || errors.Is(err, mcp.ErrCancelled) {
		return &mcp.Error{Code: codeRejected, Message: "the user rejected the request"}
	}
	c.warn("answering the server's %s: %w", method, err)
	return &mcp.Error{Code: mcp.CodeInternalError, Message: "the client failed to answer " + method}
}

func (c *Client) stopServing(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if cancel := c.serving[id]; cancel != nil {
		cancel()
	}
}

// answerAll answers the asks of one round, in the order of their keys.
func (c *Client) answerAll(ctx context.Context, asks map[string]ask) (object, error) {
	if len(asks) > c.opts.MaxAsks {
		return nil, fmt.Errorf("the server asked for %d things at once, over the limit of %d (MaxAsks)", len(asks), c.opts.MaxAsks)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.lifetime, cancel)()
	answers := object{}
	for _, key := range slices.Sorted(maps.Keys(asks)) {
		answer, err := c.answer(ctx, asks[key])
		if c.lifetime.Err() != nil {
			return nil, context.Cause(c.lifetime)
		}
		if e, ok := errors.AsType[*askError](err); ok {
			// The fault is the server's. Unmarked, its code would become that of a
			// handler which passes the error on.
			err = &mcp.Error{Code: e.code, Message: e.message, Received: true}
		}
		if err != nil {
			return nil, fmt.Errorf("answering the server's ask %s: %w", wire.Quote(key), err)
		}
		answers[key] = answer
	}
	return answers, nil
}

func (c *Client) answer(ctx context.Context, a ask) (any, error) {
	if err := c.checkValues(a.Params); err != nil {
		return nil, badAsk("%v", err)
	}
	switch {
	case a.Method == wire.Ping:
		return object{}, nil
	case a.Method == wire.Elicit:
		return c.elicit(ctx, a.Params)
	case a.Method == wire.CreateMessage && c.opts.Sample != nil:
		return c.sample(ctx, a.Params)
	case a.Method == wire.ListRoots && c.opts.Roots != nil:
		roots, err := c.opts.Roots(ctx)
		return object{"roots": append([]mcp.Root{}, roots...)}, err
	}
	return nil, &askError{mcp.CodeMethodNotFound, "this client does not support " + wire.Quote(a.Method)}
}

// An askError reports an ask that is malformed, or that the client did not offer
// to answer.
type askError struct {
	code    int
	message string
}

func (e *askError) Error() string { return e.message }

func badAsk(format string, args ...any) error {
	return &askError{mcp.CodeInvalidParams, fmt.Sprintf(format, args...)}
}

func (c *Client) elicit(ctx context.Context, params mcpjson.Raw) (any, error) {
	p := struct {
		Mode    string      `json:"mode"`
		Message string      `json:"message"`
		URL     string      `json:"url"`
		Schema  mcpjson.Raw `json:"requestedSchema"`
	}{Mode: "form"}
	err := json.Unmarshal(params, &p)
	if err != nil {
		return nil, badAsk("malformed elicitation: %v", err)
	}
	result := object{"action": "accept"}
	switch {
	case p.Mode == "url" && c.opts.AskURL != nil:
		err = c.opts.AskURL(ctx, p.Message, p.URL)
	case p.Mode == "form" && c.opts.Ask != nil:
		var answer any
		if answer, err = c.opts.Ask(ctx, Form{Message: p.Message, Schema: p.Schema}); err == nil {
			result["content"], err = withDefaults(answer, p.Schema)
		}
	default:
		return nil, badAsk("this client does not support elicitation in mode %s", wire.Quote(p.Mode))
	}
	switch {
	case errors.Is(err, mcp.ErrDeclined):
		return object{"action": "decline"}, nil
	case errors.Is(err, mcp.ErrCancelled):
		return object{"action": "cancel"}, nil
	}
	return result, err
}

// withDefaults adds the schema's defaults to the answer to a form.
func withDefaults(answer any, schema mcpjson.Raw) (object, error) {
	fields, err := toObject(answer)
	if err != nil {
		return nil, fmt.Errorf("the answer to a form: %w", err)
	}
	// A form has no null: that is how Go writes a field that was not filled in.
	maps.DeleteFunc(fields, func(_ string, v any) bool { return absent(v.(mcpjson.Raw)) })
	var form struct {
		Properties map[string]struct{ Default mcpjson.Raw }
	}
	_ = json.Unmarshal(schema, &form) // what cannot be read has no default
	for name, property := range form.Properties {
		if _, ok := fields[name]; !ok && !absent(property.Default) {
			fields[name] = property.Default
		}
	}
	return fields, nil
}

func (c *Client) sample(ctx context.Context, params mcpjson.Raw) (any, error) {
	var p struct {
		mcp.SampleRequest
		Messages    messageList `json:"messages"`
		Preferences struct {
			Hints []struct{ Name string }
		} `json:"modelPreferences"`
	}
	p.Messages = messageList{}
	if err := json.Unmarshal(params, &p); err != nil {
		return nil, badAsk("malformed sampling request: %v", err)
	}
	req := p.SampleRequest
	req.Messages = p.Messages
	for _, hint := range p.Preferences.Hints {
		req.Models = append(req.Models, hint.Name)
	}
	r, err := c.opts.Sample(ctx, req)
	if err != nil {
		return nil, err
	} else if r == nil {
		return nil, errors.New("sampling gave no result")
	}
	result := object{"role": r.Role, "model": r.Model, "content": r.Content}
	if r.Role == "" {
		result["role"] = mcp.RoleAssistant
	}
	if r.Content.Type == "" || r.Content.Type == mcp.ContentText {
		result["content"] = object{"type": "text", "text": r.Content.Text} // even if empty
	}
	if r.StopReason != "" {
		result["stopReason"] = r.StopReason
	}
	return result, nil
}
