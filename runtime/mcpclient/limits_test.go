package mcpclient_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func TestTooManyValuesAreRefusedWhereverTheyCome(t *testing.T) {
	many, opts := array(40_000, "{}"), &mcpclient.Options{MaxValues: 1000}
	texts := strings.ReplaceAll(many, "{}", `""`)
	ask := `{"method":"sampling/createMessage","params":{"messages":[{"content":` + many + `}]}}`
	for method, result := range map[string]string{
		"server/discover":     `{"supportedVersions":["2026-07-28"],"serverInfo":{"icons":` + many + `}}`,
		"initialize":          `{"protocolVersion":"2025-11-25","serverInfo":{"icons":` + many + `}}`,
		"tools/list":          `{"tools":` + many + `}`,
		"tools/call":          `{"resultType":"input_required","inputRequests":{"k":` + ask + `}}`,
		"resources/read":      `{"contents":` + many + `}`,
		"prompts/get":         `{"messages":[{"content":` + many + `}]}`,
		"completion/complete": `{"completion":{"values":` + texts + `}}`,
	} {
		server, opts := modern(func(m message) string { return m.result("%s", result) }), *opts
		if method == "server/discover" || method == "initialize" {
			server = func(m message) string { return m.result("%s", result) }
		}
		if method == "initialize" {
			opts.Protocol = "2025-11-25"
		}
		used := allocated(func() {
			c, err := server.try(t, &opts)
			switch ctx := t.Context(); method {
			case "tools/list":
				_, err = mcpclient.Collect(c.Tools(ctx))
			case "tools/call":
				_, err = c.CallTool(ctx, "t", nil, nil)
			case "resources/read":
				_, err = c.ReadResource(ctx, "x://a", nil)
			case "prompts/get":
				_, err = c.GetPrompt(ctx, "p", nil, nil)
			case "completion/complete":
				_, err = c.Complete(ctx, mcpclient.CompleteRequest{Prompt: "p"})
			}
			wantError(t, err, "1000 JSON values (MaxValues)")
		})
		// The server's own copies are among these. Decoding would take over 40 times.
		within(t, "bytes allocated for "+method, used, 0, 20*len(result))
	}
}

func TestAValueDecodesToAtMost300Bytes(t *testing.T) {
	const n = 20_000
	many := array(n, "{}")
	c := modern(func(m message) string {
		return m.result(map[string]string{"tools/call": `{"content":%s}`, "prompts/get": `{"messages":[{"content":%s}]}`}[m.method()], many)
	}).connect(t, nil)
	for name, get := range map[string]func() (any, error){
		"content":  func() (any, error) { return c.CallTool(t.Context(), "t", nil, nil) },
		"messages": func() (any, error) { return c.GetPrompt(t.Context(), "p", nil, nil) },
	} {
		var result any
		var err error
		before := held()
		used := allocated(func() { result, err = get() })
		check(t, err)
		within(t, "bytes held for each of the "+name, (held()-before)/n, 200, 300)
		within(t, "bytes allocated for each of the "+name, used/n, 200, 700)
		runtime.KeepAlive(result)
	}
}

// A flood is a stream that never ends, and counts what is read of it.
type flood struct{ read atomic.Int32 }

func (f *flood) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'x'
	}
	f.read.Add(int32(len(p)))
	return len(p), nil
}

func (*flood) Close() error { return nil }

func TestAMessageWithoutEndIsReadOnlyToTheLimit(t *testing.T) {
	const limit = 1 << 20
	for _, transport := range []string{"lines", "events", "HTTP+SSE", "an HTTP error"} {
		opts := mcpclient.Options{MaxMessageBytes: limit, SSE: transport == "HTTP+SSE", Protocol: "2025-11-25"}
		var f flood
		var err error
		want := "MaxMessageBytes"
		if transport == "lines" {
			_, w := io.Pipe()
			_, err = mcpclient.Connect(t.Context(), &f, w, &opts)
		} else {
			_, err = memorySite(func(w http.ResponseWriter, _ *http.Request, _ message) io.ReadCloser {
				if transport == "an HTTP error" {
					w.WriteHeader(http.StatusForbidden)
					want = "HTTP 403"
				}
				return &f
			}).try(t, opts)
		}
		wantError(t, err, want)
		within(t, "bytes read of "+transport, f.read.Load(), limit, limit+128<<10)
	}
}

func TestAFloodOfJunkGivesAFewWarningsAndACount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		var warnings []string
		c := modern(func(m message) string {
			return strings.Repeat("junk\n", 5000) + `{"error":{"code":1,"message":"rare"}}` + "\n" + m.result(okResult)
		}).connect(t, &mcpclient.Options{Warn: func(err error) {
			mu.Lock()
			defer mu.Unlock()
			warnings = append(warnings, err.Error())
		}})
		callText(t, c, "t", nil)
		time.Sleep(2 * time.Minute)
		callText(t, c, "t", nil)
		check(t, c.Close())
		mu.Lock()
		defer mu.Unlock()
		window := strings.Repeat(`skipped output of the server that is not JSON-RPC: "junk"|`, 20) +
			"the server reported an error that names no request: rare|4980 more warnings like those above were left out"
		equal(t, strings.Join(warnings, "|"), window+"|"+window)
	})
}

func TestABatchOfRequestsIsHeldOnlyToTheLimits(t *testing.T) {
	request := `{"id":#,"method":"sampling/createMessage","params":{"messages":` + array(100, "{}") + `}}`
	for name, opts := range map[string]mcpclient.Options{
		"MaxAsks": {MaxAsks: 7}, "MaxValues": {MaxValues: 750}, "MaxMessageBytes": {MaxMessageBytes: 2500},
	} {
		synctest.Test(t, func(t *testing.T) {
			var running atomic.Int32
			opts.Sample = func(ctx context.Context, _ mcp.SampleRequest) (*mcp.SampleResult, error) {
				running.Add(1)
				<-ctx.Done()
				return nil, ctx.Err()
			}
			c := handshake(func(m message) (lines string) {
				for n := range 50 {
					lines += array(4, strings.Replace(request, "#", fmt.Sprint(n+1, "#"), 1)) + "\n"
				}
				return lines + m.result(okResult)
			}).connect(t, &opts)
			callText(t, c, "t", nil)
			synctest.Wait()
			within(t, "callbacks under "+name, running.Load(), 7, 7)
		})
	}
}

func TestARoundOfTooManyAsksRunsNone(t *testing.T) {
	c := modern(func(m message) string {
		return m.result(`{"resultType":"input_required","inputRequests":{%s}}`, strings.Trim(array(4, `"#":{"method":"roots/list"}`), "[]"))
	}).connect(t, &mcpclient.Options{MaxAsks: 3, Roots: func(context.Context) ([]mcp.Root, error) {
		t.Error("an ask was answered")
		return nil, nil
	}})
	_, err := c.CallTool(t.Context(), "t", nil, nil)
	wantError(t, err, "4 things at once", "MaxAsks")
}

func TestATasksAsksAreCountedAndTheirKeysAreNotKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rounds, keyBytes = 30, 64 << 10
		long := strings.Repeat("k", keyBytes)
		var heap []int
		c := memorySite(func(w http.ResponseWriter, _ *http.Request, m message) io.ReadCloser {
			fmt.Fprint(w, modern(func(m message) string {
				return m.result(`{"resultType":"task","taskId":"t","status":"input_required","statusMessage":%q,`+
					`"inputRequests":{"%[1]s%s":{"method":"roots/list"}}}`, long, m.at("id"))
			})(m))
			return nil
		}).dial(t, mcpclient.Options{MaxRounds: rounds, Roots: func(context.Context) ([]mcp.Root, error) {
			heap = append(heap, held())
			return nil, nil
		}})
		_, err := c.CallTool(t.Context(), "t", nil, &mcpclient.CallOptions{Progress: func(p mcpclient.Progress) {
			within(t, "bytes of a status message", len(p.Message), 8<<10, 9<<10)
		}})
		wantError(t, err, "MaxRounds")
		equal(t, len(heap), rounds)
		within(t, "bytes of growth", max(0, heap[rounds-1]-heap[1]), 0, 10*keyBytes)
	})
}

func TestASlowReaderOfProgressGetsTheLatestReports(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reports []float64
		_, err := modern(func(m message) string {
			return array(5000, `{"method":"notifications/progress","params":{"progressToken":`+m.at("id")+`,"progress":#}}`) + "\n" + m.result(okResult)
		}).connect(t, nil).CallTool(t.Context(), "t", nil, &mcpclient.CallOptions{Progress: func(p mcpclient.Progress) {
			reports = append(reports, p.Done)
			time.Sleep(time.Second)
		}})
		check(t, err)
		within(t, "reports", len(reports), 1024, 1025)
		equal(t, reports[len(reports)-1], 4999)
	})
}

func TestAServerCannotEnlargeASubscriptionsQueue(t *testing.T) {
	c := modern(func(m message) string {
		if m.method() == "subscriptions/listen" {
			return acknowledge(m, `{"resourceSubscriptions":`+array(5000, `"x://#/"`)+"}")
		}
		return array(12_000, `{"method":"notifications/resources/updated","params":{"uri":"x://1/#"}}`) + "\n" + m.result(okResult)
	}).connect(t, nil)
	sub, err := c.Subscribe(t.Context(), mcpclient.Filter{URIs: []string{"x://1/", "y://refused"}})
	check(t, err)
	equal(t, fmt.Sprint(sub.Accepted().URIs), "[x://1/]")
	callText(t, c, "t", nil)
	changes := -1
	for ; err == nil; changes++ {
		_, err = sub.Next(t.Context())
	}
	wantError(t, err, "went unread")
	equal(t, changes, 10_001)
}

func TestToolsThatKeepChangingAreNotAllRemembered(t *testing.T) {
	const limit = 128 << 10
	c := memorySite(func(w http.ResponseWriter, r *http.Request, m message) io.ReadCloser {
		fmt.Fprint(w, modern(func(m message) string {
			if m.method() == "tools/call" {
				return m.result(`{"content":[{"type":"text","text":%q}]}`, r.Header.Get("Mcp-Param-A"))
			}
			return m.result(`{"tools":[{"name":"t","inputSchema":{"properties":{"a":{"type":"string","x-mcp-header":"A"}}}},%s}`,
				array(10, `{"name":"#-`+m.at("id")+strings.Repeat("x", 10<<10)+`"}`)[1:])
		})(m))
		return nil
	}).dial(t, mcpclient.Options{MaxMessageBytes: limit})
	before := held()
	for range 20 {
		_, err := mcpclient.Collect(c.Tools(t.Context()))
		check(t, err)
		equal(t, callText(t, c, "t", map[string]string{"a": "b"}), "b")
	}
	within(t, "bytes held", max(0, held()-before), 0, 4*limit)
}

func TestASchemaWhoseHeadersAreCostlyToFindIsSkipped(t *testing.T) {
	const header = `{"type":"string","x-mcp-header":"H#"}`
	deep := strings.Repeat(`{"properties":{"a":`, 2000) + header + strings.Repeat("}}", 2000)
	wide := `{"properties":{` + strings.Trim(array(2000, `"#":`+header), "[]") + "}}"
	for want, schema := range map[string]string{"128 levels": deep, "256 times": wide} {
		var warning error
		c := memorySite(func(w http.ResponseWriter, _ *http.Request, m message) io.ReadCloser {
			fmt.Fprint(w, modern(func(m message) string { return m.result(`{"tools":[{"name":"t","inputSchema":%s}]}`, schema) })(m))
			return nil
		}).dial(t, mcpclient.Options{Warn: func(err error) { warning = err }})
		used := allocated(func() {
			tools, err := mcpclient.Collect(c.Tools(t.Context()))
			check(t, err)
			equal(t, len(tools), 0)
		})
		wantError(t, warning, want)
		within(t, "bytes allocated", used, 0, 100*len(schema))
	}
}

func TestAListWithoutEndCostsAtMostMaxPagesRequests(t *testing.T) {
	requests := 0
	c := modern(func(m message) string {
		requests++
		return m.result(`{"nextCursor":"%s"}`, m.at("id"))
	}).connect(t, &mcpclient.Options{MaxPages: 20})
	_, err := mcpclient.Collect(c.Prompts(t.Context()))
	wantError(t, err, "MaxPages")
	equal(t, requests, 20)
}

func TestAChildsStandardErrorIsNotKept(t *testing.T) {
	c, err := mcpclient.Start(t.Context(), child(t, "chatty"), nil)
	check(t, err)
	defer c.Close()
	before := held()
	for range 10 {
		callText(t, c, "t", nil) // after 1.5 MB of noise
	}
	within(t, "bytes held", max(0, held()-before), 0, 1<<20)
}
