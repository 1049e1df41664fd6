package mcpclient

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const (
	defaultPoll = time.Second
	longestPoll = time.Hour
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
	return time.Duration(ms) * time.Millisecond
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
	if err := c.decode(wire.CallTool, seed, t); err != nil {
		return nil, err
	}
	id := t.ID
	if id == "" {
		return nil, errNoTaskID
	}
	t, err := c.pollTask(ctx, id, t, progress)
	if err != nil {
		c.cancelTask(ctx, id)
		return nil, err
	}
	return t.outcome()
}

var errNoTaskID = errors.New("the server started a task but gave no taskId")

// cancelTask tells the server that nobody waits for a task any more.
func (c *Client) cancelTask(ctx context.Context, id string) {
	c.inBackground(ctx, func(ctx context.Context) {
		_, _ = c.do(ctx, request{method: wire.CancelTask, params: object{"taskId": id}, oneRound: true})
	})
}

// pollTask returns the final state of a task whose first state is t.
func (c *Client) pollTask(ctx context.Context, id string, t *task, progress func(Progress)) (*task, error) {
	var (
		began    = time.Now()
		answered = map[[sha256.Size]byte]bool{} // by digest, as a key may be long
		rounds   int
		shown    string
	)
	for polled := false; !polled || !t.ended(); polled = true {
		if progress != nil && t.Message != shown && t.Message != "" {
			shown = t.Message
			progress(Progress{Message: strings.Clone(wire.Cut(shown, maxQueuedText))})
		}
		// An ask stays in the status until the server has taken in its answer.
		maps.DeleteFunc(t.Asks, func(key string, _ ask) bool { return answered[sha256.Sum256([]byte(key))] })
		if len(t.Asks) > 0 {
			if rounds++; rounds > c.opts.MaxRounds {
				return nil, c.tooManyRounds()
			}
			answers, err := c.answerAll(ctx, t.Asks)
			if err != nil {
				return nil, err
			}
			if _, err := c.poll(ctx, wire.UpdateTask, object{"taskId": id, "inputResponses": answers}); err != nil {
				return nil, err
			}
			for key := range answers {
				answered[sha256.Sum256([]byte(key))] = true
			}
		} else if polled || t.Status == "working" {
			if err := c.pause(ctx, paced(t.interval(), began)); err != nil {
				return nil, fmt.Errorf("waiting for the task: %w", err)
			}
		}
		status, err := c.poll(ctx, wire.GetTask, object{"taskId": id})
		if err != nil {
			return nil, err
		}
		t = new(task)
		if err := c.decode(wire.GetTask, status, t); err != nil {
			return nil, err
		}
		if t.Status == "" {
			return nil, errors.New("the server's answer to tasks/get has no status")
		}
	}
	return t, nil
}

// poll makes a request about a task. A task outlives a restart of its server, so
// the request is retried through transient failures.
func (c *Client) poll(ctx context.Context, method string, params object) (mcpjson.Raw, error) {
	return c.do(ctx, request{method: method, params: params, oneRound: true, isPoll: true})
}
