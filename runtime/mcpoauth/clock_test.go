package mcpoauth

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

// pipes is a listener in memory, so that a test's clock can be a fake one.
type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return new(net.TCPAddr) }
func (p pipes) Close() error   { close(p); return nil }

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

// withFakeClock runs a test against a fake in memory. Its user takes a while.
func withFakeClock(t *testing.T, test func(t *testing.T, f *fake, user func(time.Duration, error) *Transport)) {
	synctest.Test(t, func(t *testing.T) {
		f, listener := newFake(t), make(pipes)
		f.server, f.issuer = "http://localhost:1", "http://localhost:2"
		f.base = &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			listener <- far
			return near, nil
		}}
		site := &http.Server{Handler: f}
		go func() { _ = site.Serve(listener) }()
		defer site.Close()
		defer synctest.Wait()
		test(t, f, func(takes time.Duration, answer error) *Transport {
			return f.transport(Options{RedirectURL: "app:/back", Authorize: func(ctx context.Context, address string) (string, error) {
				redirect, _ := f.approve(ctx, address)
				select {
				case <-time.After(takes):
				case <-ctx.Done():
				}
				return redirect, answer
			}})
		})
	})
}

func TestSigningInIsNotPartOfTheConnectionTimeout(t *testing.T) {
	for _, protocol := range []string{"", "2025-11-25"} {
		withFakeClock(t, func(t *testing.T, f *fake, user func(time.Duration, error) *Transport) {
			var err error
			f.app, err = mcphttp.New(mcp.NewServer(mcp.Options{}), nil)
			check(t, err)
			c, err := mcpclient.Dial(t.Context(), f.server+"/mcp", &mcpclient.Options{Protocol: protocol, HTTPClient: user(5*time.Minute, nil).Client()})
			check(t, err)
			if protocol == "" {
				equal(t, c.Server().Protocol, "2026-07-28") // so the probe did not time out
			}
			check(t, c.Close())
			f.happened("register", "authorize read", codeGrant)
		})
	}
}

func TestConnectionTimeoutRunsOnAfterSigningIn(t *testing.T) {
	for _, sse := range []bool{false, true} {
		withFakeClock(t, func(t *testing.T, f *fake, user func(time.Duration, error) *Transport) {
			ended := make(chan struct{})
			defer close(ended)
			f.app = http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-ended })
			began := time.Now()
			_, err := mcpclient.Dial(t.Context(), f.server+"/mcp", &mcpclient.Options{SSE: sse, HTTPClient: user(5*time.Minute, nil).Client()})
			isError(t, err, "after 1m0s of connecting")
			equal(t, errors.Is(err, context.DeadlineExceeded), true)
			equal(t, time.Since(began), 6*time.Minute)
		})
	}
}

func TestUserAndIssuerHaveTimeLimits(t *testing.T) {
	withFakeClock(t, func(t *testing.T, f *fake, user func(time.Duration, error) *Transport) {
		_ = f.fails(user(time.Hour, nil), "did not sign in within 10m")
		f.route("/.well-known/oauth-authorization-server", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		began := time.Now()
		_ = f.fails(user(0, nil), "the issuer's metadata")
		equal(t, time.Since(began), requestTimeout)
	})
}

func TestRequestsRefusedTogetherShareOneSignInAndItsFailure(t *testing.T) {
	for _, answer := range []error{nil, errors.New("no")} {
		withFakeClock(t, func(t *testing.T, f *fake, user func(time.Duration, error) *Transport) {
			tr := user(time.Minute, answer)
			var requests sync.WaitGroup
			for range 10 {
				requests.Go(func() {
					if status, err := post(t.Context(), tr, ""); !errors.Is(err, answer) || err == nil && status != http.StatusOK {
						t.Error(status, err)
					}
				})
			}
			requests.Wait()
			f.with(func() { equal(t, len(f.codes), 1) })
		})
	}
}

func TestCancelledRequestLeavesTheSignInToAnother(t *testing.T) {
	withFakeClock(t, func(t *testing.T, f *fake, user func(time.Duration, error) *Transport) {
		tr := user(time.Minute, nil)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		go func() { _, _ = post(ctx, tr, "") }()
		synctest.Wait()
		f.answers(tr, "", http.StatusOK)
	})
}

func TestTokenIsRefreshedShortlyBeforeItExpires(t *testing.T) {
	withFakeClock(t, func(t *testing.T, f *fake, _ func(time.Duration, error) *Transport) {
		tr := signedIn(f, nil)
		time.Sleep(time.Hour - renewalMargin - time.Second)
		f.answers(tr, "", http.StatusOK)
		f.happened()
		time.Sleep(time.Second)
		f.route("/token", http.NotFound)
		f.answers(tr, "", http.StatusOK) // the old token still works
		f.route("/token", nil)
		f.answers(tr, "", http.StatusOK)
		f.happened(refreshGrant)
	})
}
