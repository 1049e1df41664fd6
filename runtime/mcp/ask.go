package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The outcomes of an ask that are not an answer.
var (
	// ErrInputRequired means that the client has yet to answer. The handler
	// must return it, or an error of its own, and is then run again.
	ErrInputRequired = errors.New("input from the client is required")
	// ErrDeclined means that the user said no.
	ErrDeclined = errors.New("the user declined")
	// ErrCancelled means that the user dismissed the question without choosing.
	ErrCancelled = errors.New("the user cancelled")
)

var errNobodyToAsk = errors.New("only a tool, resource or prompt that is serving a client can ask; to test one, use package mcptest")

// Confirm asks the user to agree to something, and returns nil if they do.
//
// Like every ask, it never blocks. The first time, it returns
// [ErrInputRequired]; the handler returns that, and is run again from the top
// with the answer, so side effects belong after the last ask. The key names
// the question within the request. Asks made before returning go to the client
// together. A client that cannot answer gives an [*Error] with
// [CodeMissingCapability]; [ClientFrom] tells beforehand.
func Confirm(ctx context.Context, key, message string) error {
	_, err := AskSchema(ctx, key, message, mcpjson.Raw(`{"type":"object","properties":{}}`))
	return err
}

// Ask asks the user to fill in a form, and decodes and checks the answer. It is
// what //mcp:form generates a call to. See [Confirm] for how asks work.
func Ask[T any](ctx context.Context, key, message string, schema mcpjson.Raw, decode func(*mcpjson.Decoder, *T)) (T, error) {
	var answer, none T
	content, err := AskSchema(ctx, key, message, schema)
	if err != nil {
		return none, err
	}
	err = runFrom(ctx).decodeAnswer(content, func(d *mcpjson.Decoder) {
		answer = none
		decode(d, &answer)
	})
	if err != nil {
		return none, invalidAnswer(key, "does not fit the form:\n"+err.Error())
	}
	return answer, nil
}

// AskSchema asks the user to fill in a form that is given as a flat JSON
// Schema, and returns the answer as an object that has not been checked
// against it. See [Confirm] for how asks work.
func AskSchema(ctx context.Context, key, message string, schema mcpjson.Raw) (mcpjson.Raw, error) {
	return elicit(ctx, key, wire.CanForm, func(e encoder) error {
		form, err := objectSchema("the form's schema", schema)
		if err != nil {
			return err
		}
		if e.rev.Has(wire.RichForms) {
			e.String("mode", "form")
		} else if form, err = wire.PlainForm(form); err != nil {
			return &Error{Code: CodeMissingCapability, Message: err.Error()}
		}
		e.String("message", message)
		e.Trusted("requestedSchema", form)
		return nil
	})
}

// AskURL asks the user to visit a page, for what must not pass through the
// client, such as a password or a payment. It returns nil if they agree to go;
// whether they finished is for the page to record. See [Confirm] for how asks
// work.
func AskURL(ctx context.Context, key, message, url string) error {
	_, err := elicit(ctx, key, wire.CanURL, func(e encoder) error {
		e.String("mode", "url")
		e.String("message", message)
		e.String("url", url)
		if e.rev.Has(wire.ElicitationID) {
			e.String("elicitationId", rand.Text())
		}
		return nil
	})
	return err
}

func elicit(ctx context.Context, key string, need wire.Capability, params func(encoder) error) (mcpjson.Raw, error) {
	answer, err := askClient(ctx, key, wire.Elicit, need, params)
	if err != nil {
		return nil, err
	}
	switch content := answer.Get("content"); wire.Text(answer.Get("action")) {
	case "decline":
		return nil, ErrDeclined
	case "cancel":
		return nil, ErrCancelled
	case "accept":
		if wire.Absent(content) || wire.EmptyArray(content) {
			return mcpjson.Raw("{}"), nil
		}
		if content.Kind() == mcpjson.Object {
			return content, nil
		}
	}
	return nil, invalidAnswer(key, `needs an "action" of accept, decline or cancel, and an object as its "content"`)
}

func invalidAnswer(key, problem string) *Error {
	return invalidParams("the answer to " + wire.Quote(key) + " " + problem)
}

// askClient returns the client's answer, or notes the question for the next round.
func askClient(ctx context.Context, key, method string, need wire.Capability, params func(encoder) error) (answer mcpjson.Raw, err error) {
	r, err := runFrom(ctx), errNobodyToAsk
	r.withCall(func(*core.Call) {
		if m := r.req.Method; m != wire.CallTool && m != wire.ReadResource && m != wire.GetPrompt {
			return
		}
		dialogue := &r.stateLocked().dialogue
		switch answer = slices.Clone(dialogue.Answer(key)); {
		case answer != nil:
			err = nil
		case r.from.SessionPerRequest:
			err = needsSession(CodeMissingCapability, "asking the client for "+need.String())
		case !r.can(need):
			err = missingCapability(need)
		default:
			var q mcpjson.Raw
			if q, err = question(method, r.rev, params); err == nil {
				dialogue.Ask(key, q)
				err = ErrInputRequired
			}
		}
	})
	if failure := answer.Get("error"); failure != nil {
		return nil, errors.New("the client could not answer " + wire.Quote(key) + ": " + wire.Cut(wire.Text(failure.Get("message")), 500))
	}
	return answer, err
}

// question returns a request to the client, as an object of method and params.
func question(method string, rev wire.Revision, params func(encoder) error) (mcpjson.Raw, error) {
	e := encoder{new(wire.Builder), rev}
	e.Object("")
	e.String("method", method)
	e.Object("params")
	err := params(e)
	e.End()
	e.End()
	return e.B, errors.Join(err, e.Err)
}
