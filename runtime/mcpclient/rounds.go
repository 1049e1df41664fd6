package mcpclient

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// perform brings a request to its final outcome. From 2026-07-28 on, that can
// mean repeating it with the answers to the server's asks, or following a task.
func (c *Client) perform(ctx context.Context, r request) (mcpjson.Raw, error) {
	if !r.revision.Modern() {
		send := c.roundTrip
		// A caller that asks for a task itself gets its handle.
		if r.method == wire.CallTool && r.params["task"] == nil && c.mayAskForTasks() {
			send = c.callInSession
		}
		result, err := send(ctx, r)
		return result, withPages(err)
	}
	if r.oneRound {
		return c.roundTrip(ctx, r)
	}
	params := r.params
	if r.parts == nil {
		r.parts = new(resultParts)
	}
	for round := 0; ; round++ {
		result, err := c.roundTripWithToolHeaders(ctx, r)
		if err != nil || r.relayed != nil {
			return result, withPages(err)
		}
		resultType := r.parts.of(result).resultType
		switch kind, _ := resultType.Text(); {
		case absent(resultType) || string(resultType) == `""` || kind == "complete":
			return result, nil
		case kind == "task" && r.method == wire.CallTool:
			return c.followTask(ctx, result, r.opts.Progress)
		case kind != "input_required" && r.anyResultType:
			return result, nil
		case kind != "input_required":
			return nil, fmt.Errorf("the server's answer to %s has the unexpected resultType %s", r.method, excerpt(resultType))
		case round == c.opts.MaxRounds:
			return nil, c.tooManyRounds()
		}

		var wanted struct {
			Asks  map[string]ask `json:"inputRequests"`
			State mcpjson.Raw    `json:"requestState"`
		}
		if err := c.decode(r.method, result, &wanted); err != nil {
			return nil, err
		}
		r.params = object{}
		maps.Copy(r.params, params)
		if !absent(wanted.State) {
			r.params["requestState"] = wanted.State
		}
		if len(wanted.Asks) > 0 {
			r.params["inputResponses"], err = c.answerAll(ctx, wanted.Asks)
		} else {
			// With nothing to answer, the server is putting the request off.
			err = c.pause(ctx, min(time.Duration(round)*50*time.Millisecond, time.Second))
		}
		if err != nil {
			return nil, err
		}
	}
}

func (c *Client) tooManyRounds() error {
	return fmt.Errorf("the server still wants input after the limit of %d rounds (MaxRounds)", c.opts.MaxRounds)
}
