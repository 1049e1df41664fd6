package mcpproxy

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/relay"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A held is work that goes on upstream while the handler returns and is run again: a
// call to a handshake-era upstream, which asks in the middle of it, or a task.
//
//	hold ──> AWAITED by a run ── done ──> the result goes to the caller
//	           │   ^        └─ cancelled ─┐
//	      park v   │ resume               v
//	          PARKED ─── abandoned ──> cancelled upstream
type held struct {
	call   *call
	cancel context.CancelFunc
	done   chan struct{} // closed once result or err is set
	result *relay.Result
	err    error
	asked  chan struct{} // signals a new question

	// Guarded by Proxy.mu.
	id          string      // in Proxy.held, once it has been parked
	stopWaiting func() bool // for it to be abandoned

	mu     sync.Mutex
	open   map[string]*question
	serial int
}

// A question is a request for the caller, as an object of method and params.
type question struct {
	request mcpjson.Raw
	replies chan<- reply
}

type reply struct {
	key    string
	answer mcpjson.Raw
	err    error
}

var errNotWaiting = &mcp.Error{
	Code:    mcp.CodeInvalidParams,
	Message: `the call that "requestState" continues is over, or is held by another replica; it may have done part of its work`,
}

// hold runs work in the background, and keeps the link open for it.
func (c *call) hold(ctx context.Context, l *link, work func(context.Context) (*relay.Result, error)) *held {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	h := &held{call: c, cancel: cancel, done: make(chan struct{}), asked: make(chan struct{}, 1), open: map[string]*question{}}
	c.held = h
	c.proxy.retain(l)
	go func() {
		defer c.proxy.release(l)
		defer cancel()
		defer context.AfterFunc(c.proxy.lifetime, cancel)()
		h.result, h.err = work(ctx)
		close(h.done)
	}()
	return h
}

// await waits for the result, or else returns the error that asks the open questions.
func (c *call) await(ctx context.Context, h *held) (*relay.Result, error) {
	for {
		if questions := h.questions(); len(questions) > 0 {
			h.call.flushLogs(ctx)
			err := c.park(h)
			if err == nil {
				err = c.run.Ask(questions)
			}
			if errors.Is(err, mcp.ErrInputRequired) {
				return nil, err
			}
			c.proxy.unpark(h.id)
			for key := range questions {
				h.reply(reply{key: key, err: err})
			}
		}
		select {
		case <-h.asked:
		case <-h.done:
			c.proxy.drop(h)
			return h.result, h.err
		case <-ctx.Done():
			c.proxy.drop(h)
			return nil, ctx.Err()
		}
	}
}

// park keeps h for the handler's next run.
func (c *call) park(h *held) error {
	p := c.proxy
	p.mu.Lock()
	if h.id == "" && len(p.held) >= p.opts.MaxWaiting {
		p.mu.Unlock()
		message := fmt.Sprintf("%s is at its limit of %d calls that wait for their callers (MaxWaiting)", p.subject(), p.opts.MaxWaiting)
		return &mcp.Error{Code: mcp.CodeInternalError, Message: message}
	}
	if h.id == "" {
		h.id = rand.Text()
	}
	p.held[h.id] = h
	p.mu.Unlock()

	c.run.Remember(with(p.memo(), "held", mcpjson.AppendString(nil, h.id)))
	stop := c.run.OnAbandon(func() { p.drop(h) })
	p.mu.Lock()
	defer p.mu.Unlock()
	h.keepWaiting()
	h.stopWaiting = stop
	return nil
}

// keepWaiting undoes OnAbandon. The caller holds Proxy.mu.
func (h *held) keepWaiting() {
	if h.stopWaiting != nil {
		h.stopWaiting()
		h.stopWaiting = nil
	}
}

// unpark returns the work that has an id, or nil.
func (p *Proxy) unpark(id string) *held {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.held[id]
	if h != nil {
		h.keepWaiting()
	}
	return h
}

// drop forgets h, and cancels it upstream unless it is done.
func (p *Proxy) drop(h *held) {
	p.mu.Lock()
	h.keepWaiting()
	delete(p.held, h.id)
	p.mu.Unlock()
	h.cancel()
}

// resume gives parked work the caller's answers, and awaits it again.
func (c *call) resume(ctx context.Context, id string, answers mcpjson.Raw) (*relay.Result, error) {
	h := c.proxy.unpark(id)
	if h == nil {
		return nil, errNotWaiting
	}
	c.revision = h.call.revision
	h.call.mu.Lock()
	h.call.front = ctx
	h.call.mu.Unlock()
	for key, answer := range answers.Members() {
		h.reply(reply{key: key, answer: answer})
	}
	return c.await(ctx, h)
}

// questions returns those that are open, unless the work is done.
func (h *held) questions() map[string]mcpjson.Raw {
	select {
	case <-h.done:
		return nil
	default:
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	all := make(map[string]mcpjson.Raw, len(h.open))
	for key, q := range h.open {
		all[key] = q.request
	}
	return all
}

// reply closes a question, if it is open.
func (h *held) reply(r reply) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if q := h.open[r.key]; q != nil {
		delete(h.open, r.key)
		q.replies <- r
	}
}

// ask opens questions, and waits for all their answers.
func (h *held) ask(ctx context.Context, requests map[string]mcpjson.Raw) (map[string]mcpjson.Raw, error) {
	replies := make(chan reply, len(requests))
	h.mu.Lock()
	for key, request := range requests {
		h.open[key] = &question{request, replies}
	}
	h.mu.Unlock()
	defer func() {
		for key := range requests {
			h.reply(reply{key: key}) // withdraws those that are left
		}
	}()
	select {
	case h.asked <- struct{}{}:
	default:
	}
	answers := map[string]mcpjson.Raw{}
	for len(answers) < len(requests) {
		select {
		case r := <-replies:
			if r.err != nil {
				return nil, r.err
			}
			answers[r.key] = r.answer
		case <-h.done:
			if h.err != nil {
				return nil, errNoCaller
			}
			return nil, relay.ErrEnded
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return answers, nil
}

// Ask implements relay.Request.
func (c *call) Ask(ctx context.Context, method string, params mcpjson.Raw) (mcpjson.Raw, error) {
	h := c.held
	switch {
	case method == wire.ListRoots && c.proxy.opts.Roots != nil, c.revision.Modern(),
		method != wire.Elicit && method != wire.CreateMessage && method != wire.ListRoots:
		return nil, relay.ErrNotRelayed
	case h == nil:
		return nil, errNoCaller
	}
	h.mu.Lock()
	h.serial++
	key := "ask" + strconv.Itoa(h.serial)
	h.mu.Unlock()
	request := with(with(nil, "method", mcpjson.AppendString(nil, method)), "params", objectOrNil(params))
	answers, err := h.ask(ctx, map[string]mcpjson.Raw{key: request})
	if refusal, ok := errors.AsType[*mcp.Error](err); ok && refusal.Code == mcp.CodeMissingCapability {
		return nil, &mcp.Error{Code: mcp.CodeInvalidRequest, Message: refusal.Message} // its revision lacks that code
	} else if err != nil {
		return nil, err
	}
	if failure := answers[key].Get("error"); failure != nil {
		code, _ := failure.Get("code").Int()
		return nil, &mcp.Error{Code: cmp.Or(int(code), mcp.CodeInternalError), Message: wire.Text(failure.Get("message")), Data: failure.Get("data")}
	}
	return answers[key], nil
}

// Asking implements relay.Request.
func (c *call) Asking() bool {
	if c.held == nil {
		return false
	}
	c.held.mu.Lock()
	defer c.held.mu.Unlock()
	return len(c.held.open) > 0
}
