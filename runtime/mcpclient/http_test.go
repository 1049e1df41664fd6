package mcpclient_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func website(t *testing.T, h func(w http.ResponseWriter, r *http.Request, m message)) string {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		h(w, r, body)
	}))
	t.Cleanup(s.Close)
	return s.URL
}

func dial(t *testing.T, url string, opts *mcpclient.Options) *mcpclient.Client {
	t.Helper()
	c, err := mcpclient.Dial(t.Context(), url, opts)
	check(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func events(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, text)
	w.(http.Flusher).Flush()
}

func TestNothingGoesToAnotherOrigin(t *testing.T) {
	other := website(t, func(_ http.ResponseWriter, r *http.Request, _ message) { t.Errorf("the other origin got %v", r.Header) })
	url := website(t, func(w http.ResponseWriter, r *http.Request, m message) {
		equal(t, r.Header.Get("X-Key"), "secret")
		switch {
		case r.URL.Path == "/away":
			http.Redirect(w, r, other, http.StatusTemporaryRedirect)
		case r.URL.Path == "/near":
			http.Redirect(w, r, "/mcp", http.StatusTemporaryRedirect)
		case r.URL.Path == "/mcp":
			fmt.Fprint(w, m.result(discovered))
		case r.Method == http.MethodGet:
			events(w, "event: endpoint\ndata: "+other+"\n\n")
		default:
			w.WriteHeader(http.StatusMethodNotAllowed)
		}
	})
	opts := &mcpclient.Options{Header: http.Header{"x-key": {"secret"}}}
	dial(t, url+"/near", opts)
	for _, path := range []string{"/away?key=secret", "/sse"} {
		_, err := mcpclient.Dial(t.Context(), url+path, opts)
		wantError(t, err, "another origin")
		equal(t, strings.Contains(err.Error(), "secret"), false)
	}
}

func TestHTTPFailuresAreExplained(t *testing.T) {
	url := website(t, func(w http.ResponseWriter, r *http.Request, _ message) {
		switch r.URL.Path {
		case "/private":
			w.Header().Set("WWW-Authenticate", `Bearer scope="read"`)
			w.WriteHeader(http.StatusUnauthorized)
		case "/page":
			w.Header().Set("Content-Type", "text/html")
		case "/big":
			w.(http.Flusher).Flush()
			fmt.Fprintf(w, "%2000s", "")
		case "/big-event":
			events(w, fmt.Sprintf("data: %2000s", ""))
		default:
			http.NotFound(w, r)
		}
	})
	for path, want := range map[string]string{
		"/private": `401 Unauthorized; WWW-Authenticate: Bearer scope="read"`, "/page": "is a web page",
		"/big": "MaxMessageBytes", "/big-event": "MaxMessageBytes", "/nowhere": "HTTP 404",
	} {
		_, err := mcpclient.Dial(t.Context(), url+path, &mcpclient.Options{MaxMessageBytes: 1000})
		wantError(t, err, want)
		if e, ok := errors.AsType[*mcpclient.HTTPError](err); path == "/private" && (!ok || e.StatusCode != http.StatusUnauthorized) {
			t.Errorf("got %#v", err)
		}
	}
}

func TestAnEndedSessionIsReplacedOnceAndKeepsItsSubscriptions(t *testing.T) {
	var (
		mu      sync.Mutex
		current = 0
		alive   bool
		log     []string
	)
	url := website(t, func(w http.ResponseWriter, r *http.Request, m message) {
		if r.Method == http.MethodGet {
			events(w, ": open\n\n")
			<-r.Context().Done()
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if m.method() == "initialize" {
			current, alive = current+1, true
			w.Header().Set("Mcp-Session-Id", strconv.Itoa(current))
		} else if !alive || r.Header.Get("Mcp-Session-Id") != strconv.Itoa(current) {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		if m.method() != "tools/call" {
			log = append(log, strings.TrimPrefix(r.Method+m.method(), "POST"))
		}
		fmt.Fprint(w, handshake(func(m message) string { return m.result(okResult) })(m))
	})
	c := dial(t, url, nil)
	sub, err := c.Subscribe(t.Context(), mcpclient.Filter{URIs: []string{"x://a"}})
	check(t, err)
	mu.Lock()
	alive = false
	mu.Unlock()

	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() { equal(t, callText(t, c, "t", nil), "ok") })
	}
	calls.Wait()
	change, err := sub.Next(t.Context())
	check(t, err)
	equal(t, change, mcpclient.Change{Kind: mcpclient.ResourceUpdated, URI: "x://a"})
	check(t, c.Close())
	equal(t, strings.Join(log, " "), strings.Repeat("initialize notifications/initialized resources/subscribe ", 2)+"DELETE")
}

func TestABrokenResponseIsResumedButNeverSentAgain(t *testing.T) {
	var calls atomic.Int32
	url := website(t, func(w http.ResponseWriter, r *http.Request, m message) {
		switch {
		case r.Method == http.MethodGet && r.Header.Get("Last-Event-ID") == "gone":
			w.WriteHeader(http.StatusNotFound)
		case r.Method == http.MethodGet:
			events(w, "data: "+message(`{"id":`+r.Header.Get("Last-Event-ID")+"}").result(okResult)+"\n")
		case m.method() == "tools/call":
			calls.Add(1)
			id := map[string]string{"resumable": m.at("id"), "lost": "gone"}[m.at("params", "name")]
			events(w, "id: "+id+"\nretry: 1\ndata:\n\n")
		default:
			w.Header().Set("Mcp-Session-Id", "s")
			fmt.Fprint(w, handshake(func(message) string { return "" })(m))
		}
	})
	c := dial(t, url, nil)
	equal(t, callText(t, c, "resumable", nil), "ok")
	for _, tool := range []string{"lost", "plain"} {
		_, err := c.CallTool(t.Context(), tool, nil, nil)
		wantError(t, err, "ended without an answer")
	}
	equal(t, calls.Load(), 3)
}

func TestMirroredHeadersFollowTheToolsSchema(t *testing.T) {
	var header atomic.Value
	header.Store("Old")
	url := website(t, func(w http.ResponseWriter, r *http.Request, m message) {
		equal(t, r.Header.Get("Mcp-Method"), m.method())
		fmt.Fprint(w, modern(func(m message) string {
			if m.method() == "tools/list" {
				return m.result(`{"tools":[{"name":"t","inputSchema":{"type":"object","properties":{"city":{"type":"string","x-mcp-header":%q}}}},`+
					`{"name":"bad","inputSchema":{"type":"object","properties":{"f":{"type":"number","x-mcp-header":"F"}}}}]}`, header.Load())
			}
			equal(t, r.Header.Get("Mcp-Name"), "t")
			if r.Header.Get("Mcp-Param-"+header.Load().(string)) != "=?base64?5YyX5Lqs?=" {
				w.WriteHeader(http.StatusBadRequest)
				return m.refuse(-32020, "null")
			}
			return m.result(okResult)
		})(m))
	})
	c := dial(t, url, nil)
	args := map[string]string{"city": "北京"}
	equal(t, callText(t, c, "t", args), "ok")
	header.Store("New")
	equal(t, callText(t, c, "t", args), "ok")

	tools, err := mcpclient.Collect(c.Tools(t.Context()))
	check(t, err)
	equal(t, len(tools), 1)
	_, err = c.CallTool(t.Context(), "bad", nil, nil)
	wantError(t, err, `tool "bad" is invalid`)
}

func TestARefusedTokenIsExplainedOnce(t *testing.T) {
	url := website(t, func(w http.ResponseWriter, _ *http.Request, _ message) {
		w.Header().Set("WWW-Authenticate", `Bearer error_description="expired"`)
		http.Error(w, `{"error_description":"expired"}`, http.StatusUnauthorized)
	})
	_, err := mcpclient.Dial(t.Context(), url, nil)
	equal(t, fmt.Sprint(err), `HTTP 401 Unauthorized; WWW-Authenticate: Bearer error_description="expired"`)
}

func TestCloseGivesAnAnsweredPostOnHTTPAndSSEAMomentToEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stream, toClient := io.Pipe()
		server := handshake(func(m message) string { return m.result(okResult) })
		cancelled := make(chan time.Time, 1)
		c := memorySite(func(_ http.ResponseWriter, r *http.Request, m message) io.ReadCloser {
			if r.Method == http.MethodGet {
				go fmt.Fprint(toClient, "event: endpoint\ndata: /m\n\n")
				return stream
			}
			if fmt.Fprintf(toClient, "data: %s\n\n", server(m)); m.method() == "tools/call" {
				<-r.Context().Done()
				cancelled <- time.Now()
			}
			return nil
		}).dial(t, mcpclient.Options{SSE: true})
		equal(t, callText(t, c, "t", nil), "ok")
		answered := time.Now()
		check(t, c.Close())
		equal(t, (<-cancelled).Sub(answered), 100*time.Millisecond)
	})
}
