package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"strconv"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/process"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Logger takes a server's records. A *slog.Logger is one. args are keys and
// values in turn, and ctx is the request's, where there is one.
type Logger interface {
	InfoContext(ctx context.Context, message string, args ...any)
	WarnContext(ctx context.Context, message string, args ...any)
	ErrorContext(ctx context.Context, message string, args ...any)
}

// Public marks an error as fit for clients, so that [Options.MaskErrors] lets its
// text through, though not that of any error that wraps it. Without that option
// it changes nothing. Public(nil) is nil.
func Public(err error) error {
	if err == nil {
		return nil
	}
	return &publicError{err}
}

type publicError struct{ error }

func (e *publicError) Unwrap() error { return e.error }

// A reporter is the outermost hook of a server that logs or masks errors. One
// hook does both, so that a masked error's id is in the record of its run.
type reporter struct {
	logger Logger
	mask   bool
}

// hooks returns the built-in hooks, which precede a user's.
func (o *Options) hooks() []Hook {
	if o.Logger == nil && !o.MaskErrors {
		return nil
	}
	return []Hook{reporter{o.Logger, o.MaskErrors}.hook}
}

func (p reporter) hook(ctx context.Context, inv *Invocation, next func(context.Context) error) error {
	start := time.Now()
	err := next(ctx)
	var id string
	if p.mask && err != nil {
		if err = visible(inv, err); err == nil {
			id, err = newMask()
		}
	}
	switch {
	case p.logger != nil:
		p.record(ctx, inv, time.Since(start), id)
	case id != "":
		runFrom(ctx).explain(id, inv.Feature.Name, inv.Err)
	}
	return err
}

// newMask returns an error to send in place of another, and the id that it gives.
func newMask() (id string, mask error) {
	id = rand.Text()[:12]
	return id, Public(errors.New("internal error; the server's log explains it under the id " + id))
}

// explain logs a masked error.
func (r *run) explain(id, name string, err error) {
	r.server.Log("error " + id + " in " + wire.Quote(name) + ": " + oneLine(errorText(err)))
}

// masked applies Options.MaskErrors to the handler of a custom method, which no
// hook sees.
func masked(handler Handler) Handler {
	return func(ctx context.Context, req *Request) (Result, error) {
		result, err := handler(ctx, req)
		if err == nil || !req.run.server.opts.MaskErrors {
			return result, err
		}
		inv := Invocation{Method: req.Method, Outcome: req.run.outcome(ctx, nil, err)}
		if shown := visible(&inv, err); shown != nil {
			return nil, shown
		}
		id, mask := newMask()
		req.run.explain(id, req.Method, err)
		return nil, mask
	}
}

// visible returns the part of an error that was written for the client, or nil.
func visible(inv *Invocation, err error) error {
	if public, ok := errors.AsType[*publicError](err); ok {
		return public
	}
	if stop, ok := errors.AsType[*stopError](err); ok {
		return stop
	}
	if own := ownError(err); own != nil {
		return own
	}
	if faults, ok := errors.AsType[*mcpjson.Faults](err); ok {
		return faults
	}
	switch {
	case errors.Is(err, ErrDeclined):
		return ErrDeclined
	case errors.Is(err, ErrCancelled):
		return ErrCancelled
	case inv.Method == wire.ReadResource && errors.Is(err, fs.ErrNotExist):
		return fs.ErrNotExist
	case inv.Outcome == OutcomeCancelled:
		return Public(context.Canceled)
	}
	return nil
}

func (p reporter) record(ctx context.Context, inv *Invocation, took time.Duration, errorID string) {
	args := []any{"method", inv.Method, "feature", inv.Feature.Name}
	if inv.Caller != nil {
		args = append(args, "caller", inv.Caller.Subject)
	}
	if inv.TaskID != "" {
		args = append(args, "task", inv.TaskID)
	}
	args = append(args, "outcome", string(inv.Outcome), "duration_ms", float64(took.Microseconds())/1000)
	// Faults quote the arguments.
	if _, quotes := errors.AsType[*mcpjson.Faults](inv.Err); inv.Err != nil && !quotes {
		args = append(args, "error", errorText(inv.Err))
	}
	if errorID != "" {
		args = append(args, "error_id", errorID)
	}

	const message = "handler finished"
	switch outcome := inv.Outcome; {
	case errorID != "" || outcome == OutcomePanicked:
		p.logger.ErrorContext(ctx, message, args...)
	case outcome == OutcomeOK || outcome == OutcomeInputRequired || outcome == OutcomeTaskStarted ||
		outcome == OutcomeDeclined || outcome == OutcomeCancelled:
		p.logger.InfoContext(ctx, message, args...)
	default:
		p.logger.WarnContext(ctx, message, args...)
	}
}

// errorText returns an error as the log shows it.
func errorText(err error) string { return wire.Cut(process.Redact(err.Error()), 4000) }

// redacted returns an error as a client gets it. Data that holds a secret is left
// out, as it might not be JSON with the secret replaced.
func (e *Error) redacted(code int) *Error {
	clean := &Error{Code: code, Message: process.Redact(e.Message)}
	if data := string(e.Data); process.Redact(data) == data {
		clean.Data = e.Data
	}
	return clean
}

// oneLine keeps a text that a client has a say in from forging a line of ErrorLog.
func oneLine(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}
