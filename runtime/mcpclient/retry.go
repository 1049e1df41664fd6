package mcpclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/retryafter"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

const (
	// The wait before a retry doubles from firstBackoff to longestBackoff.
	firstBackoff   = 50 * time.Millisecond
	longestBackoff = 2 * time.Second
	// shortestWait is the least that a server may name between polls or reconnections.
	shortestWait = 20 * time.Millisecond
)

// retry calls try until it succeeds, its error is not retryable, or the next try
// would come after Options.RetryTimeout or the deadline of ctx.
func (c *Client) retry(ctx context.Context, retryable func(error) bool, try func() error) error {
	var failingSince time.Time
	for backoff := firstBackoff; ; backoff = min(2*backoff, longestBackoff) {
		err := try()
		if err == nil || ctx.Err() != nil || c.lifetime.Err() != nil || !retryable(err) {
			return err
		}
		if failingSince.IsZero() {
			failingSince = time.Now()
		}
		asked, _ := retryAfter(err)
		wait := max(backoff, asked)
		wait += rand.N(min(wait/4, time.Second)) // so that refused clients do not return together
		if time.Since(failingSince)+wait > c.opts.RetryTimeout {
			return err
		}
		if deadline, ok := ctx.Deadline(); ok && asked > 0 && asked >= time.Until(deadline) {
			return err
		}
		if stop := c.pause(ctx, wait); stop != nil {
			return fmt.Errorf("%w, while waiting to retry after: %w", stop, err)
		}
	}
}

// retryAfter returns the wait that the HTTP response in err asks for, if any.
func retryAfter(err error) (time.Duration, bool) {
	if e, ok := errors.AsType[*HTTPError](err); ok {
		return retryafter.Wait(e.Header)
	}
	return 0, false
}

// isBusy reports whether an HTTP status means "not now".
func isBusy(status int) bool {
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable
}

// mayResend reports whether the server turned a message away for now, and sending
// it again cannot do its work twice. method is empty for a response.
func mayResend(method string, err error) bool {
	e, ok := err.(*HTTPError) //nolint:errorlint // a wrapped one answers another HTTP request, such as a resumption
	if !ok || !isBusy(e.StatusCode) {
		return false
	}
	if _, asked := retryafter.Wait(e.Header); !asked {
		return false
	}
	// A 503 that answers the request by its id may come from a handler that has
	// done part of its work.
	return e.StatusCode == http.StatusTooManyRequests || !e.hasID || isRepeatable(method)
}

// isRepeatable reports whether running a request twice does no harm.
func isRepeatable(method string) bool {
	switch method {
	case wire.Discover, wire.Initialize, wire.Ping, wire.SetLevel,
		wire.ListTools, wire.ListResources, wire.ListTemplates, wire.ListPrompts,
		wire.ReadResource, wire.GetPrompt, wire.Complete,
		wire.Listen, wire.Subscribe, wire.Unsubscribe,
		wire.GetTask, wire.UpdateTask, wire.CancelTask, methodTaskResult:
		return true
	}
	return false
}

// isTransient reports whether a failure may be over soon, as during the restart
// of a server or of a proxy in front of it.
func isTransient(err error) bool {
	_, network := errors.AsType[net.Error](err)
	status := httpStatus(err)
	return network || errors.Is(err, errUnanswered) || errors.Is(err, io.EOF) ||
		status >= 500 || status == http.StatusTooManyRequests || errorCode(err) == mcp.CodeInternalError
}

// paced returns the wait that a server named for a loop that has run since began,
// but at least a hundredth of the loop's age, up to a second. So a tiny interval
// keeps short work prompt, and cannot make the client spin for hours.
func paced(named time.Duration, began time.Time) time.Duration {
	return max(named, shortestWait, min(time.Since(began)/100, time.Second))
}
