package mcpagent

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/retryafter"
)

const (
	maxRetryWait     = time.Minute
	maxResponseBytes = 64 << 20
	// Embeddings are decoded whole, into up to 30 times their size.
	maxEmbeddingsBytes = 8 << 20
	maxErrorBytes      = 1 << 20
)

// send posts JSON, with retries. It returns the last response, whatever its status.
func (c *api) send(ctx context.Context, url string, body []byte, limit int) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		resp, err := c.attempt(ctx, url, body, limit)
		if err != nil || resp.StatusCode != http.StatusTooManyRequests && resp.StatusCode < 500 || attempt >= c.MaxRetries {
			return resp, err
		}
		wait := retryWait(resp.Header, attempt)
		if wait > maxRetryWait {
			c.warn(fmt.Errorf("not retrying: the model endpoint asks for a wait of %v, over the limit of %v", wait.Round(time.Second), maxRetryWait))
			return resp, nil
		}
		resp.Body.Close()
		c.warn(fmt.Errorf("%w; retry %d of %d in %v", &APIError{StatusCode: resp.StatusCode}, attempt+1, c.MaxRetries, wait.Round(100*time.Millisecond)))
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func retryWait(h http.Header, attempt int) time.Duration {
	if wait, ok := retryafter.Wait(h); ok {
		return wait
	}
	wait := time.Second / 2 << min(attempt, 5)
	return wait + rand.N(wait/2)
}

func (c *api) attempt(ctx context.Context, url string, body []byte, limit int) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		cancel(nil)
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "text/event-stream, application/json")
	if c.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+c.APIKey)
	}
	idle := time.AfterFunc(c.IdleTimeout, func() { cancel(fmt.Errorf("it sent nothing for %v (IdleTimeout)", c.IdleTimeout)) })
	resp, err := c.HTTPClient.Do(req)
	idle.Stop()
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		cancel(nil)
		return nil, err
	}
	resp.Body = &watchedBody{body: resp.Body, ctx: ctx, cancel: cancel, idle: idle, timeout: c.IdleTimeout, limit: limit}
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
