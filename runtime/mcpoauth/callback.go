package mcpoauth

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// userTimeout is how long a user has to sign in.
const userTimeout = 10 * time.Minute

// A callback is where the browser comes back to.
type callback struct {
	url      *url.URL
	listener net.Listener // nil if the address is not ours to serve
}

// listen opens a redirect URL that is on this machine, and fills in its port.
func listen(address string) (*callback, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" || !isLoopback(u) {
		return &callback{url: u}, err
	}
	l, err := net.Listen("tcp", net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "80")))
	if err != nil {
		return nil, fmt.Errorf("opening the redirect URL: %w", err)
	}
	if u.Port() == "0" {
		u.Host = net.JoinHostPort(u.Hostname(), strconv.Itoa(l.Addr().(*net.TCPAddr).Port))
	}
	return &callback{u, l}, nil
}

func (c *callback) close() {
	if c.listener != nil {
		_ = c.listener.Close()
	}
}

// await runs authorize, and returns the query of the redirect that has the state,
// whether the browser brings it or authorize does.
func (c *callback) await(ctx context.Context, state string, authorize func(context.Context) (string, error)) (url.Values, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, userTimeout, fmt.Errorf("the user did not sign in within %v", userTimeout))
	defer cancel()
	hasState := func(query url.Values) bool {
		return subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(state)) == 1
	}
	arrived := make(chan url.Values, 1)
	if c.listener != nil {
		server := &http.Server{ReadHeaderTimeout: requestTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			// Any page can send the browser here, and must not end the wait.
			query := req.URL.Query()
			if !hasState(query) {
				http.Error(w, "This is not the sign-in that is being waited for.", http.StatusBadRequest)
				return
			}
			sayDone(w, query.Has("error"))
			select {
			case arrived <- query:
				cancel()
			default:
			}
		})}
		go func() { _ = server.Serve(c.listener) }()
		defer server.Close()
	}

	pasted, err := authorize(ctx)
	pasted = strings.TrimSpace(pasted)
	if err == nil && pasted == "" && c.listener != nil {
		<-ctx.Done()
	}
	switch {
	case len(arrived) > 0:
		return <-arrived, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	case pasted == "":
		return nil, errors.New("the redirect URL is not on this machine, so Options.Authorize must return the redirect")
	}
	u, err := url.Parse(pasted)
	if err != nil || !hasState(u.Query()) {
		return nil, fmt.Errorf("that is not the redirect of this sign-in: it takes the whole address, which starts with %s", c.url)
	}
	return u.Query(), nil
}

// sayDone sends the browser its whole last page, as the server closes right after.
func sayDone(w http.ResponseWriter, refused bool) {
	text := "You can close this tab, and go back to the application.\n"
	if refused {
		text = "You were not signed in. " + text
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Content-Length", strconv.Itoa(len(text)))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}
