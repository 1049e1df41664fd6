package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	defaultPoll = time.Second
	longestPoll = time.Hour
	// pollPatience is how long polls may keep failing. A task outlives a
	// restart of its server, or of a proxy in front of it.
	pollPatience = 30 * time.Second
)

// A task is the state of a call that runs in the background.
type task struct {
	ID      string         `json:"taskId"`
	Status  string         `json:"status"`
	Message string         `json:"statusMessage"`
	PollMS  float64        `json:"pollIntervalMs"`
	Asks    map[string]ask `json:"inputRequests"`
	Result  mcpjson.Raw    `json:"result"`
	Error   mcpjson.Raw    `json:"error"`
}

func (t *task) interval() time.Duration {
	if t.PollMS <= 0 {
		return defaultPoll
	}
	ms := min(t.PollMS, float64(longestPoll/time.Millisecond))
	return max(time.Duration(ms)*time.Millisecond, shortestWait)
}

func (t *task) ended() bool {
	return t.Status == "completed" || t.Status == "failed" || t.Status == "cancelled"
}

// outcome returns what a task that is over came to.
func (t *task) outcome() (mcpjson.Raw, error) {
	switch {
	case t.Status == "completed" && !absent(t.Result):
		return t.Result, nil
	case t.Status == "failed" && !absent(t.Error):
		return nil, decodeError(t.Error)
	}
	return nil, fmt.Errorf("the task ended as %s: %s", t.Status, cmp.Or(t.Message, "the server gave no result and no reason"))
}

// followTask polls a new task until it is over, and cancels it on giving up.
func (c *Client) followTask(ctx context.Context, seed mcpjson.Raw, progress func(Progress)) (mcpjson.Raw, error) {
	t := new(task)
	if err := decode(wire.CallTool, seed, t); err != nil {
		return nil, err
	}
	id := t.ID
	if id == "" {
		return nil, errors.New("the server started a task but gave no taskId")
	}
	t, err := c.pollTask(ctx, id, t, progress)
	if err != nil {
		c.inBackground(ctx, func(ctx context.Context) {
			_, _ = c.do(ctx, request{method: wire.CancelTask, params: object{"taskId": id}, oneRound: true})
		})
		return nil, err
	}
	return t.outcome()
}

func (c *Client) pollTask(ctx context.Context, id string, t *task, progress func(Progress)) (*task, error) {
	var (
		answered = map[string]bool{}
		rounds   int
		shown    string
	)
	for polled := false; !polled || !t.ended(); polled = true {
		if progress != nil && t.Message != shown && t.Message != "" {
			shown = t.Message
			progress(Progress{Message: shown})
		}
		// An ask stays in the status until the server has taken in its answer.
		maps.DeleteFunc(t.Asks, func(key string, _ ask) bool { return answered[key] })
		if len(t.Asks) > 0 {
			if rounds++; rounds > c.opts.MaxRounds {
				return nil, c.tooManyRounds()
			}
			answers, err := c.answerAll(ctx, t.Asks)
			if err != nil {
				return nil, err
			}
			if _, err := c.persist(ctx, wire.UpdateTask, object{"taskId": id, "inputResponses": answers}); err != nil {
				return nil, err
			}
			for key := range answers {
				answered[key] = true
			}
		} else if polled || t.Status == "working" {
			if err := c.pause(ctx, t.interval()); err != nil {
				return nil, fmt.Errorf("waiting for the task: %w", err)
			}
		}
		status, err := c.persist(ctx, wire.GetTask, object{"taskId": id})
		if err != nil {
			return nil, err
		}
		t = new(task)
		if err := decode(wire.GetTask, status, t); err != nil {
			return nil, err
		}
		if t.Status == "" {
			return nil, errors.New("the server's answer to tasks/get has no status")
		}
	}
	return t, nil
}

// persist makes a request that is safe to repeat, through passing failures.
func (c *Client) persist(ctx context.Context, method string, params object) (mcpjson.Raw, error) {
	began := time.Now()
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, 2*time.Second) {
		result, err := c.do(ctx, request{method: method, params: params, oneRound: true})
		if !passing(err) || time.Since(began) > pollPatience {
			return result, err
		}
		if stop := c.pause(ctx, wait); stop != nil {
			if errors.Is(err, context.Cause(ctx)) {
				return nil, err
			}
			return nil, fmt.Errorf("%w, after %s failed: %w", stop, method, err)
		}
	}
}

func passing(err error) bool {
	_, network := errors.AsType[net.Error](err)
	status := httpStatus(err)
	return network || errors.Is(err, errUnanswered) || errors.Is(err, io.EOF) ||
		status >= 500 || status == http.StatusTooManyRequests || errorCode(err) == mcp.CodeInternalError
}
