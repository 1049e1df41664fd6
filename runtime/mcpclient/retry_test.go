package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var alwaysOK = modern(func(m message) string { return m.result(okResult) })

func TestARequestIsSentAgainOnlyIfThatIsSafe(t *testing.T) {
	const noID = `{"jsonrpc":"2.0","id":null,"error":{"code":-32603,"message":"busy"}}`
	for _, test := range []struct {
		method           string
		status           int
		retryAfter, body string
		tries            int
	}{
		{"tools/call", 503, "3", "busy", 2},
		{"tools/call", 503, "3", noID, 2},
		{"tools/call", 429, "3", "answer", 2},
		{"resources/read", 503, "3", "answer", 2},
		{"tools/call", 503, "3", "answer", 1},
		{"x/custom", 503, "3", "answer", 1},
		{"tools/call", 503, "", "busy", 1},
		{"tools/call", 429, "", "busy", 1},
		{"tools/call", 502, "3", "busy", 1},
		{"tools/call", 429, "3600", "busy", 1},
	} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				tries, began := 0, time.Now()
				c := memorySite(func(w http.ResponseWriter, _ *http.Request, m message) io.ReadCloser {
					if m.method() == test.method {
						if tries++; tries == 1 {
							busy(w, test.status, test.retryAfter, strings.Replace(test.body, "answer", m.refuse(-32603, "null"), 1))
							return nil
						}
					}
					fmt.Fprint(w, alwaysOK(m))
					return nil
				}).dial(t, mcpclient.Options{})
				_, err := c.Do(t.Context(), test.method, nil, nil)
				equal(t, tries, test.tries)
				if test.tries == 2 {
					check(t, err)
					within(t, "the wait", time.Since(began), 3*time.Second, 4*time.Second)
				} else {
					wantError(t, err, fmt.Sprint("HTTP ", test.status))
					equal(t, time.Since(began), 0)
				}
			})
		})
	}
}

func TestRetriesEndWithTheServersRefusal(t *testing.T) {
	for _, test := range []struct {
		retryAfter        string
		timeout, deadline time.Duration
		least, most       int
	}{
		{"0", 0, time.Hour, 25, 40},
		{"1", 5 * time.Second, time.Hour, 4, 6},
		{"1", -1, time.Hour, 1, 1},
		{"10", 0, time.Second, 1, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			tries, intercepted := 0, 0
			opts := intercepting(func(ctx context.Context, req *mcpclient.Request, next mcpclient.Sender) (mcpjson.Raw, error) {
				intercepted++
				return next(ctx, req)
			})
			opts.RetryTimeout = test.timeout
			c := memorySite(func(w http.ResponseWriter, _ *http.Request, m message) io.ReadCloser {
				if m.method() == "x/y" {
					tries++
					busy(w, 503, test.retryAfter, "")
				} else {
					fmt.Fprint(w, alwaysOK(m))
				}
				return nil
			}).dial(t, *opts)
			ctx, cancel := context.WithTimeout(t.Context(), test.deadline)
			defer cancel()
			_, err := c.Do(ctx, "x/y", nil, nil)
			_, refused := errors.AsType[*mcpclient.HTTPError](err)
			equal(t, refused && ctx.Err() == nil, true)
			within(t, "tries", tries, test.least, test.most)
			equal(t, intercepted, 2) // with server/discover
		})
	}
}

func TestABusyServerIsNotTakenForAnOldOne(t *testing.T) {
	for _, retryAfter := range []string{"8", ""} { // the first is over ProbeTimeout
		synctest.Test(t, func(t *testing.T) {
			probes := 0
			c, err := memorySite(func(w http.ResponseWriter, _ *http.Request, m message) io.ReadCloser {
				equal(t, m.method(), "server/discover")
				if probes++; probes == 1 {
					busy(w, 503, retryAfter, m.refuse(-32603, "null"))
				} else {
					fmt.Fprint(w, alwaysOK(m))
				}
				return nil
			}).try(t, mcpclient.Options{})
			if retryAfter == "" {
				wantError(t, err, "HTTP 503")
				return
			}
			check(t, err)
			equal(t, c.Server().Protocol, "2026-07-28")
		})
	}
}

func TestEveryKindOfPostIsRetriedOnHTTPAndSSE(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stream, toClient := io.Pipe()
		var posts atomic.Int32
		var call message
		server := handshake(func(m message) string {
			if m.method() == "tools/call" {
				call = m
				return `{"id":"s","method":"roots/list"}`
			}
			return call.result(okResult)
		})
		c := memorySite(func(w http.ResponseWriter, r *http.Request, m message) io.ReadCloser {
			switch {
			case r.Method == http.MethodGet:
				go fmt.Fprint(toClient, "event: endpoint\ndata: /m\n\n")
				return stream
			case posts.Add(1)%2 == 1:
				busy(w, 429, "1", "")
			default:
				fmt.Fprintf(toClient, "data: %s\n\n", server(m))
			}
			return nil
		}).dial(t, mcpclient.Options{SSE: true, Roots: func(context.Context) ([]mcp.Root, error) { return nil, nil }})
		equal(t, callText(t, c, "t", nil), "ok")
		equal(t, posts.Load(), 8) // initialize, initialized, the call and the answer
	})
}

func TestABusyResumptionWaitsAndNeverSendsTheCallAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls, gets, began := 0, 0, time.Now()
		c := memorySite(func(w http.ResponseWriter, r *http.Request, m message) io.ReadCloser {
			switch {
			case r.Method == http.MethodGet:
				gets++
				busy(w, 429, "10", "")
			case m.method() == "tools/call":
				calls++
				events(w, "id: 1\ndata:\n\n")
			default:
				fmt.Fprint(w, handshake(nil)(m))
			}
			return nil
		}).dial(t, mcpclient.Options{})
		_, err := c.CallTool(t.Context(), "t", nil, nil)
		wantError(t, err, "resuming it failed", "429")
		equal(t, fmt.Sprint(calls, gets, time.Since(began)), "1 3 21s")
	})
}

func TestATinyIntervalCannotMakeTheClientSpin(t *testing.T) {
	call := func(ctx context.Context, c *mcpclient.Client) error {
		_, err := c.CallTool(ctx, "t", nil, nil)
		return err
	}
	subscribe := func(ctx context.Context, c *mcpclient.Client) error {
		sub, err := c.Subscribe(ctx, mcpclient.Filter{})
		if err == nil {
			_, err = sub.Next(ctx)
		}
		return err
	}
	breakOff := func(w http.ResponseWriter, _ message) { events(w, "id: 1\nretry: 1\ndata:\n\n") }
	for name, test := range map[string]struct {
		era         func(script) script
		respond     func(http.ResponseWriter, message)
		use         func(context.Context, *mcpclient.Client) error
		least, most int32
	}{
		"polls": {modern, func(w http.ResponseWriter, m message) {
			fmt.Fprint(w, m.result(`{"resultType":"task","taskId":"t","status":"working","pollIntervalMs":0.001}`))
		}, call, 950, 1050},
		"resumptions":   {handshake, breakOff, call, 950, 1050},
		"reconnections": {handshake, breakOff, subscribe, 950, 1050},
		"a busy stream": {handshake, func(w http.ResponseWriter, _ message) { busy(w, 429, "100", "") }, subscribe, 6, 7},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var requests atomic.Int32
				c := memorySite(func(w http.ResponseWriter, _ *http.Request, m message) io.ReadCloser {
					if reply := test.era(func(m message) string {
						requests.Add(1)
						test.respond(w, m)
						return ""
					})(m); reply != "" {
						fmt.Fprint(w, reply)
					}
					return nil
				}).dial(t, mcpclient.Options{})
				ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
				defer cancel()
				equal(t, errors.Is(test.use(ctx, c), context.DeadlineExceeded), true)
				within(t, "requests in 10 minutes", requests.Load(), test.least, test.most)
			})
		})
	}
}

func TestPollsOutlastAnOutageButNotForEver(t *testing.T) {
	for outage, want := range map[time.Duration]string{45 * time.Second: "<nil>", time.Hour: "refused"} {
		synctest.Test(t, func(t *testing.T) {
			polls, began := 0, time.Now()
			_, err := modern(func(m message) string {
				switch polls++; {
				case m.method() != "tasks/get":
					return m.result(taskStarted)
				case time.Since(began) < outage:
					return m.refuse(-32603, "null")
				}
				return m.result(`{"status":"completed","result":%s}`, okResult)
			}).connect(t, nil).CallTool(t.Context(), "t", nil, nil)
			equal(t, fmt.Sprint(err), want)
			synctest.Wait()
			within(t, "polls", polls, 20, 40)
		})
	}
}

func TestAResponseThatStaysOpenAfterItsAnswerIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		notifications, toClient := io.Pipe()
		var open atomic.Int32
		c := memorySite(func(w http.ResponseWriter, r *http.Request, m message) io.ReadCloser {
			switch {
			case r.Method == http.MethodGet:
				return notifications
			case m.method() != "tools/call":
				fmt.Fprint(w, handshake(nil)(m))
				return nil
			}
			open.Add(1)
			context.AfterFunc(r.Context(), func() { open.Add(-1) })
			fmt.Fprintf(toClient, "data: %s\n", m.result(okResult)) // on the wrong stream
			silent, _ := io.Pipe()
			return silent
		}).dial(t, mcpclient.Options{Log: func(mcpclient.LogEntry) {}})
		for range 10 {
			equal(t, callText(t, c, "t", nil), "ok")
		}
		time.Sleep(time.Second)
		equal(t, open.Load(), 0)
	})
}
