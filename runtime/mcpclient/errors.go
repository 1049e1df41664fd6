package mcpclient

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// ErrClosed is wrapped by the error of whatever is tried, or still under way,
// after [Client.Close] or [Subscription.Close].
var ErrClosed = errors.New("closed")

// An ExitError reports that a server's process has ended.
type ExitError struct {
	// Code is the exit status, or -1 if a signal ended the process.
	Code int
	// Stderr is the last lines that it wrote to standard error.
	Stderr string

	status string
}

// Error gives the exit status and the last lines.
func (e *ExitError) Error() string {
	return "the server ended (" + e.status + ")" + stderrSuffix(e.Stderr)
}

// interrupted reports whether Ctrl-C ended the process, as at a launcher's prompt.
func (e *ExitError) interrupted() bool { return e.status == "signal: interrupt" }

func stderrSuffix(stderr string) string {
	if stderr == "" {
		return ""
	}
	return "; its last lines on standard error:\n\t" + strings.ReplaceAll(stderr, "\n", "\n\t")
}

// An HTTPError is a response whose status is not 2xx. If its body is a JSON-RPC
// error, it wraps that [*mcp.Error], with Received set.
type HTTPError struct {
	// StatusCode is the response's status, such as 401.
	StatusCode int
	// Header is the response's, with any WWW-Authenticate or Retry-After.
	Header http.Header

	text  string
	cause *mcp.Error
	// lostSession means that the body says that the server does not know the session.
	lostSession bool
	hasID       bool // the body is a JSON-RPC response that names a request
}

// Error gives the status and the server's explanation.
func (e *HTTPError) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("HTTP %d %s", e.StatusCode, http.StatusText(e.StatusCode)))
	challenge := e.Header.Get("WWW-Authenticate")
	if challenge != "" {
		status += "; WWW-Authenticate: " + challenge
	}
	switch {
	case e.cause != nil:
		return e.cause.Message + " (" + status + ")"
	case e.text != "" && !strings.Contains(challenge, "error_description="): // which the body repeats
		return status + ": " + e.text
	}
	return status
}

// Unwrap returns the JSON-RPC error in the body, if there was one.
func (e *HTTPError) Unwrap() error {
	if e.cause == nil {
		return nil
	}
	return e.cause
}

// receivedError returns the JSON-RPC error in err if a peer sent it, and not an
// interceptor or a callback. Otherwise it returns nil.
func receivedError(err error) *mcp.Error {
	if e, ok := errors.AsType[*mcp.Error](err); ok && e.Received {
		return e
	}
	return nil
}

// withPages adds to such a refusal the pages that its data names.
func withPages(err error) error {
	const mostPages, mostURLBytes = 10, 8 << 10
	if err == nil || errorCode(err) != wire.CodeURLRequired {
		return err
	}
	var pages []string
	for page := range receivedError(err).Data.Get("elicitations").Elements() {
		message, _ := page.Get("message").Text()
		if address, _ := page.Get("url").Text(); address != "" && len(pages) < mostPages {
			pages = append(pages, strings.TrimSpace(wire.Cut(address, mostURLBytes)+" "+excerpt([]byte(message))))
		}
	}
	if pages == nil {
		return err
	}
	return fmt.Errorf("%w; the server asks the user to visit this, and then to try again:\n\t%s", err, strings.Join(pages, "\n\t"))
}

// sessionWords are how servers that answer 400 say that a session is unknown.
var sessionWords = regexp.MustCompile(`(?i)(no valid|invalid|unknown|expired|missing) (mcp-)?session|` +
	`session( id)?( is| has| was)? (not found|invalid|unknown|expired|terminated)|server not initialized`)

// sessionEnded reports whether a request was refused, and so never ran, because
// the server does not know its session.
func sessionEnded(err error) bool {
	e, ok := errors.AsType[*HTTPError](err)
	if !ok {
		return false
	}
	// A handler's own error may speak of some other kind of session.
	code := errorCode(e)
	fromHandler := e.hasID && code != mcp.CodeInvalidRequest && code != -32000 && code != -32001
	return e.StatusCode == http.StatusNotFound || e.StatusCode == http.StatusBadRequest && e.lostSession && !fromHandler
}

// errorCode returns the code of the received error in err, or 0.
func errorCode(err error) int {
	if e := receivedError(err); e != nil {
		return e.Code
	}
	return 0
}

// httpStatus returns the HTTP status in err, or 0.
func httpStatus(err error) int {
	if e, ok := errors.AsType[*HTTPError](err); ok {
		return e.StatusCode
	}
	return 0
}

// A limitError reports a message over Options.MaxMessageBytes.
type limitError int

func (e limitError) Error() string {
	return fmt.Sprintf("the server sent a message over the limit of %s (MaxMessageBytes)", wire.Size(int(e)))
}

// excerpt returns the start of some text from the server, for a message.
func excerpt(text []byte) string {
	const most = 200
	return strings.TrimSpace(wire.Cut(string(text[:min(len(text), most+1)]), most))
}
