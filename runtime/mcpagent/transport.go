package mcpagent

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/retryafter"
)

const (
	maxRetryWait     = time.Minute
	maxResponseBytes = 64 << 20
	// The library decodes these two whole, into up to 30 times their size.
	maxEmbeddingsBytes = 8 << 20
	maxErrorBytes      = 1 << 20
)

// A transport makes the library's HTTP requests, with retries and limits.
type transport struct {
	Endpoint
	warn func(error)
	// extras holds, by call id, the extra_content that came with a call. Gemini
	// wants it back, and the library has no field for it.
	extras map[string][]byte
	// body is that of the latest response, which the library does not give out.
	body io.Reader
}

// Do returns the last response, whatever its status.
func (t *transport) Do(req *http.Request) (*http.Response, error) {
	data, err := io.ReadAll(req.Body)
	if err != nil {
		return nil, err
	}
	body := t.restoreExtras(string(data))
	for attempt := 0; ; attempt++ {
		resp, err := t.attempt(req, body)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode < 500 || attempt >= t.MaxRetries {
			return resp, err
		}
		wait := retryWait(resp.Header, attempt)
		if wait > maxRetryWait {
			t.warn(fmt.Errorf("not retrying: the model endpoint asks for a wait of %v, over the limit of %v", wait.Round(time.Second), maxRetryWait))
			return resp, nil
		}
		resp.Body.Close()
		t.warn(fmt.Errorf("%w; retry %d of %d in %v", &APIError{StatusCode: resp.StatusCode}, attempt+1, t.MaxRetries, wait.Round(100*time.Millisecond)))
		select {
		case <-time.After(wait):
		case <-req.Context().Done():
			return nil, req.Context().Err()
		}
	}
}

func (t *transport) keepExtra(id string, extra []byte) {
	if t.extras == nil {
		t.extras = map[string][]byte{}
	}
	t.extras[id] = extra
}

// restoreExtras can work on the text because quotes inside strings are escaped.
func (t *transport) restoreExtras(body string) string {
	if len(t.extras) == 0 {
		return body
	}
	var pairs []string
	for id, extra := range t.extras {
		member := `{"id":` + quote(id) + `,`
		pairs = append(pairs, member, member+`"extra_content":`+string(extra)+`,`)
	}
	return strings.NewReplacer(pairs...).Replace(body)
}

func retryWait(h http.Header, attempt int) time.Duration {
	if wait, ok := retryafter.Wait(h); ok {
		return wait
	}
	wait := time.Second / 2 << min(attempt, 5)
	return wait + rand.N(wait/2)
}

func (t *transport) attempt(original *http.Request, body string) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(original.Context())
	req, err := http.NewRequestWithContext(ctx, original.Method, original.URL.String(), strings.NewReader(body))
	if err != nil {
		cancel(nil)
		return nil, err
	}
	req.Header = original.Header
	idle := time.AfterFunc(t.IdleTimeout, func() { cancel(fmt.Errorf("it sent nothing for %v (IdleTimeout)", t.IdleTimeout)) })
	resp, err := t.HTTPClient.Do(req)
	idle.Stop()
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		cancel(nil)
		return nil, err
	}
	watched := &watchedBody{body: resp.Body, ctx: ctx, cancel: cancel, idle: idle, timeout: t.IdleTimeout, limit: maxResponseBytes}
	if strings.HasSuffix(req.URL.Path, "/embeddings") {
		watched.limit = maxEmbeddingsBytes
	}
	resp.Body, t.body = watched, watched
	if resp.StatusCode >= http.StatusBadRequest {
		// Cut short without an error, which would hide the status.
		resp.Body = struct {
			io.Reader
			io.Closer
		}{io.LimitReader(watched, maxErrorBytes), watched}
	}
	return resp, nil
}

// A watchedBody is a response's body that may not stall or grow without end.
type watchedBody struct {
	body        io.ReadCloser
	ctx         context.Context
	cancel      context.CancelCauseFunc
	idle        *time.Timer
	timeout     time.Duration
	size, limit int
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.idle.Reset(b.timeout)
	n, err := b.body.Read(p)
	b.idle.Stop()
	switch b.size += n; {
	case b.size > b.limit:
		err = fmt.Errorf("its response is over the limit of %d MiB", b.limit>>20)
	case err != nil && b.ctx.Err() != nil:
		err = context.Cause(b.ctx)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.body.Close()
}
