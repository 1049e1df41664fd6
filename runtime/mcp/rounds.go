package mcp

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// maxRounds stops a handler that asks under a new key every time.
const maxRounds = 100

// resume takes in the answers that a request brings from earlier rounds.
func (r *run) resume(req *Request) error {
	m := &r.call.Msg
	if !r.rev.Modern() || wire.Absent(m.InputResponses) && wire.Absent(m.RequestState) {
		return nil
	}
	if !wire.Absent(m.InputResponses) && m.InputResponses.Kind() != mcpjson.Object {
		return invalidParams(`"inputResponses" must be an object`)
	}
	r.withState(func(s *runState) { s.dialogue.OfferObject(m.InputResponses) })
	if wire.Absent(m.RequestState) {
		return nil
	}
	saved, err := r.server.core.Key.Open(wire.Text(m.RequestState), r.binding(req))
	if err != nil {
		return invalidParams(`"requestState" is not valid: ` + err.Error() + "; send the request again without it")
	}
	answers, id, _ := bytes.Cut(saved, []byte("\n"))
	r.withState(func(s *runState) {
		s.dialogue.Restore(answers)
		s.repeat, s.callID = true, string(id)
		s.round = s.callID + " " + strconv.Itoa(s.dialogue.Answers())
	})
	return nil
}

// binding ties sealed state to one caller and one request.
func (r *run) binding(req *Request) []byte {
	var b wire.Builder
	b.Strings("", []string{"requestState", r.from.Caller.Owner(), req.Method, req.outerName()})
	b.Canonical(req.Arguments)
	return b.B
}

// converse runs a handler until it needs no more answers. Where the client must
// send the request again to answer, it stops at the first questions.
func (r *run) converse(ctx context.Context, j job) (Result, error) {
	for range maxRounds {
		result, err := r.invoke(ctx, j)
		if err == nil {
			return r.finished(j.entry, result), nil
		}
		var (
			questions, answers map[string]mcpjson.Raw
			runner             taskRunner
		)
		r.withState(func(s *runState) {
			questions, runner = s.dialogue.EndRound(), s.task
			r.releaseDecoded() // the next round decodes again
		})
		switch {
		case len(questions) == 0 || endsRequest(err):
			return nil, err
		case runner != nil:
			answers, err = runner.Ask(ctx, questions)
		case r.rev.Modern():
			return r.inputRequired(j, questions), nil
		default:
			answers, err = r.server.core.Ask(ctx, r.call, questions, r.server.opts.StateTTL)
		}
		r.withState(func(s *runState) {
			s.dialogue.Offer(answers)
			s.repeat = true
		})
		if err != nil {
			return r.giveUp(ctx, j, stopFor(OutcomeUnanswered, err))
		}
	}
	return r.giveUp(ctx, j, internalError("the handler still had questions after the limit of "+strconv.Itoa(maxRounds)+" rounds"))
}

// giveUp ends a request between two rounds. It passes through the hooks, to which
// the last run looked like one that would go on.
func (r *run) giveUp(ctx context.Context, j job, err error) (Result, error) {
	j.instead = func(context.Context) error { return err }
	return r.invoke(ctx, j)
}

func (r *run) inputRequired(j job, questions map[string]mcpjson.Raw) Result {
	var saved []byte
	r.withState(func(s *runState) {
		saved = s.dialogue.Save()
		if j.entry.hooked() {
			// A rate limit tells by the id whether a round is being replayed.
			saved = append(saved, "\n"+cmp.Or(s.callID, rand.Text())...)
		}
	})
	state := r.server.core.Key.Seal(saved, r.binding(j.req), time.Now().Add(r.server.opts.StateTTL))
	return reply{kind: "input_required", members: func(e encoder) {
		e.Map("inputRequests", questions)
		e.String("requestState", state)
	}}
}
