package mcphttp_test

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/internal/testcert"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

func loopbackListener(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

// serveOnLoopback runs Serve until the test ends, and returns its address.
func serveOnLoopback(t *testing.T, s *mcp.Server, opts *mcphttp.Options) string {
	listener, served := loopbackListener(t), make(chan error, 1)
	go func() { served <- mcphttp.Serve(t.Context(), listener, s, opts) }()
	t.Cleanup(func() {
		if err := receive(t, served); err != nil {
			t.Error(err)
		}
	})
	return listener.Addr().String()
}

func TestRoutesAndMiddlewareJoinTheServer(t *testing.T) {
	type key struct{}
	s, opts := mcp.NewServer(mcp.Options{}), new(mcphttp.Options)
	mcp.Must(s.AddTool(mcp.Tool{Name: "t"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult(ctx.Value(key{}).(string)), nil
	}))
	for _, name := range []string{"outer ", "inner"} {
		opts.Use(func(next http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				sofar, _ := r.Context().Value(key{}).(string)
				next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), key{}, sofar+name)))
			})
		})
	}
	opts.Handle("/", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Context().Value(key{}).(string))
	}))
	url := "http://" + serveOnLoopback(t, s, opts)

	send(t, http.MethodGet, url+"/page", "").is(http.StatusOK, "outer inner")
	send(t, http.MethodGet, url+"/healthz", "").is(http.StatusOK, "ok")
	(&site{t: t, url: url + "/mcp"}).call("t", "{}", "").is(http.StatusOK, "outer inner")
}

func TestWrongOptionsOfServeAreErrors(t *testing.T) {
	route := func(pattern string) *mcphttp.Options {
		opts := new(mcphttp.Options)
		opts.Handle(pattern, http.NotFoundHandler())
		return opts
	}
	for want, opts := range map[string]*mcphttp.Options{
		`route "/mcp"`: route("/mcp"), `route "GET /readyz"`: route("GET /readyz"), `route "/{"`: route("/{"),
		"needs both": {TLSCertFile: "cert.pem"}, "absent.pem": {TLSCertFile: "absent.pem", TLSKeyFile: "absent.pem"},
		"negative": {DrainDelay: -1},
	} {
		if err := mcphttp.Serve(t.Context(), loopbackListener(t), mcp.NewServer(mcp.Options{}), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestServesHTTPS(t *testing.T) {
	certFile, keyFile, client := testcert.Write(t)
	opts := &mcphttp.Options{TLSCertFile: certFile, TLSKeyFile: keyFile}
	s, _, _ := newServer(mcp.Options{})
	c, err := mcpclient.Dial(t.Context(), "https://"+serveOnLoopback(t, s, opts)+"/mcp", &mcpclient.Options{HTTPClient: client})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if result, err := c.CallTool(t.Context(), "echo", nil, nil); err != nil || result.Text() != "{}" {
		t.Errorf("got %+v (%v)", result, err)
	}
}

type lineChannel chan string

func (c lineChannel) Write(line []byte) (int, error) {
	c <- string(line)
	return len(line), nil
}

func TestReadinessNamesFailedChecksAndLogsWhy(t *testing.T) {
	var broken atomic.Bool
	log, opts := make(lineChannel, 10), new(mcphttp.Options)
	opts.AddReadyCheck("cache", func(context.Context) error { return nil })
	opts.AddReadyCheck("store", func(context.Context) error {
		if broken.Load() {
			return errors.New("db.internal is down")
		}
		return nil
	})
	url := "http://" + serveOnLoopback(t, mcp.NewServer(mcp.Options{Name: "s", ErrorLog: log}), opts)
	send(t, http.MethodGet, url+"/readyz", "").is(http.StatusOK)
	broken.Store(true)
	for range 2 {
		if body := send(t, http.MethodGet, url+"/readyz", "").is(http.StatusServiceUnavailable); body != "not ready: store\n" {
			t.Errorf("got %q", body)
		}
	}
	send(t, http.MethodGet, url+"/healthz", "").is(http.StatusOK)
	broken.Store(false)
	send(t, http.MethodGet, url+"/readyz", "").is(http.StatusOK)
	const want = `s: warning: the ready check "store" failed: "db.internal is down"` + "\n" + `s: the ready check "store" passes again` + "\n"
	if got := receive(t, log) + receive(t, log); got != want {
		t.Errorf("logged %s", got)
	}
}

func TestCheckThatHangsFailsAndIsNotStartedAgain(t *testing.T) {
	var runs atomic.Int32
	opts := new(mcphttp.Options)
	opts.AddReadyCheck("deaf", func(context.Context) error {
		runs.Add(1)
		time.Sleep(time.Minute)
		return nil
	})
	opts.AddReadyCheck("wild", func(context.Context) error { panic("boom") })
	inBubble(t, mcp.Options{}, opts, func(t *testing.T, b *bubble) {
		start := time.Now()
		for range 3 {
			b.send(http.MethodGet, "http://localhost/readyz", "").is(http.StatusServiceUnavailable, "deaf, wild")
		}
		if took := time.Since(start); took != 5*time.Second || runs.Load() != 1 {
			t.Errorf("%d runs took %v", runs.Load(), took)
		}
	})
}
