package mcphttp_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

func TestSilentCallBecomesAStreamWithComments(t *testing.T) {
	const silence = 65 * time.Second
	block := request(1, "tools/call", `"name":"block"`)
	for _, c := range []struct {
		name, body, accept string
		comments           int
	}{
		{"session", block, "application/json, text/event-stream", 4},
		{"modern", request(1, "tools/call", `"name":"block","_meta":{`+modernMeta+`}`), "text/event-stream", 4},
		{"batch", "[" + block + "]", "text/event-stream", 4},
		{"JSON only", block, "application/json", 0},
		{"a script", block, "*/*", 0},
	} {
		inBubble(t, mcp.Options{}, nil, func(t *testing.T, b *bubble) {
			hello := b.post(strings.Replace(helloBody, "2025-11-25", "2025-03-26", 1))
			time.Sleep(7 * time.Second)
			session := "Mcp-Session-Id: " + hello.Header.Get("Mcp-Session-Id")
			b.post(pingBody, session).is(http.StatusOK) // starts the timer out of step with the call
			time.Sleep(7 * time.Second)

			start, want := time.Now(), 15*time.Second
			time.AfterFunc(silence, func() { close(b.release) })
			res := b.post(c.body, session, "Accept: "+c.accept, "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: block")
			if c.comments == 0 {
				want = silence
			}
			headersAfter, body := time.Since(start), res.is(http.StatusOK, "released")
			if headersAfter != want || strings.Count(body, ":\n\n") != c.comments {
				t.Errorf("%s: headers after %v, then %q", c.name, headersAfter, body)
			}
		})
	}
}

func TestCallThatEndsBeforeKeepAliveStaysJSON(t *testing.T) {
	inBubble(t, mcp.Options{}, nil, func(t *testing.T, b *bubble) {
		session := b.session()
		for range 3 {
			time.AfterFunc(14*time.Second, func() { b.release <- struct{}{} })
			res := b.post(request(1, "tools/call", `"name":"block"`), session)
			if res.is(http.StatusOK, "released"); res.Header.Get("Content-Type") != "application/json" {
				t.Errorf("headers %v", res.Header)
			}
		}
	})
}

func TestHeadersAsHostsAndProxiesSendThem(t *testing.T) {
	s := newSite(t, mcp.Options{}, nil)
	session := s.session()
	id := strings.TrimPrefix(session, "Mcp-Session-Id: ")
	for header, want := range map[string]int{
		"MCP-Protocol-Version: 2025-11-25, 2025-11-25":           http.StatusOK,
		"MCP-Protocol-Version: 2025-11-25,2025-11-25,2025-11-25": http.StatusOK,
		"MCP-Protocol-Version: 2026-07-28":                       http.StatusOK, // the host's newest, not the one agreed
		"MCP-Protocol-Version: 2025-11-25, 2025-06-18":           http.StatusBadRequest,
		"MCP-Protocol-Version: ,":                                http.StatusOK,
		session + ", " + id:                                      http.StatusOK,
		session + ", other":                                      http.StatusNotFound,
		"Content-Type: application/json, application/json":       http.StatusOK,
		"Content-Type: Application/JSON; charset=utf-8":          http.StatusOK,
		"Content-Type: text/plain, application/json":             http.StatusUnsupportedMediaType,
		"Accept: application/json":                               http.StatusOK,
		"Accept":                                                 http.StatusOK,
	} {
		if res := s.post(pingBody, session, header); res.StatusCode != want {
			t.Errorf("%s: status %d, want %d", header, res.StatusCode, want)
		}
	}
	s.post("\x1f\x8b\x08", session, "Content-Encoding: gzip").is(http.StatusUnsupportedMediaType, "uncompressed")

	s.call("echo", "{}", "", "MCP-Protocol-Version: 2026-07-28, 2026-07-28").is(http.StatusOK, `"result"`)
	s.call("echo", "{}", "", "MCP-Protocol-Version: 2026-07-28, 2025-11-25").is(http.StatusBadRequest, "-32020")
	s.call("echo", "{}", "", "Mcp-Name: echo, echo").is(http.StatusBadRequest, "-32020")
	for second, want := range map[string]int{"2025-11-25": http.StatusOK, "2025-06-18": http.StatusBadRequest} {
		r, w := newRequest(t.Context(), http.MethodPost, s.url, pingBody, session, "MCP-Protocol-Version: 2025-11-25"), httptest.NewRecorder()
		r.Header.Add("MCP-Protocol-Version", second)
		if s.handler.ServeHTTP(w, r); w.Code != want {
			t.Errorf("a second line with %s: status %d, want %d", second, w.Code, want)
		}
	}
}

func TestLoopbackPagesGetCORSUnlessOriginsAreListed(t *testing.T) {
	s := newSite(t, mcp.Options{}, nil)
	for _, origin := range []string{"http://localhost:6274", "http://127.0.0.1:5173", "http://[::1]:3000", "tauri://localhost"} {
		for _, url := range []string{s.url, s.sse} {
			preflight := send(t, http.MethodOptions, url, "", "Origin: "+origin, "Access-Control-Request-Headers: content-type,mcp-session-id",
				"Access-Control-Request-Private-Network: true")
			preflight.is(http.StatusNoContent)
			if h := preflight.Header; h.Get("Access-Control-Allow-Origin") != origin || h.Get("Access-Control-Allow-Headers") != "content-type,mcp-session-id" ||
				h.Get("Access-Control-Allow-Private-Network") != "true" {
				t.Errorf("the preflight from %s got %v", origin, h)
			}
		}
		if h := s.post(helloBody, "Origin: "+origin).Header; h.Get("Access-Control-Allow-Origin") != origin || h.Get("Vary") != "Origin" {
			t.Errorf("%s got %v", origin, h)
		}
	}
	send(t, http.MethodOptions, s.url, "", "Origin: https://evil.example").is(http.StatusForbidden)

	listed := newSite(t, mcp.Options{}, &mcphttp.Options{AllowedOrigins: []string{"https://app.example"}})
	send(t, http.MethodOptions, listed.url, "", "Origin: http://localhost:6274").is(http.StatusForbidden, "--allowed-origins")
}
