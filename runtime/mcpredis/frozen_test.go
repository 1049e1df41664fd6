package mcpredis_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
	"github.com/mcpgen/mcpgen/runtime/mcpredis"
)

// lifetime keeps the frozen keys from expiring.
const lifetime = 50 * 365 * 24 * time.Hour

// alwaysAda takes every request for one caller's.
type alwaysAda struct{}

func (alwaysAda) Authenticate(http.ResponseWriter, *http.Request) *mcp.Caller {
	return &mcp.Caller{Issuer: "https://login.example.com", Subject: "ada"}
}
func (alwaysAda) Challenge(http.Header, *http.Request, []string) {}
func (alwaysAda) Metadata() http.Handler                         { return nil }

// frozenServer is the server that wrote the frozen keys.
func frozenServer(t *testing.T, addr string) http.Handler {
	backend := open(t, "redis://"+addr, &mcpredis.Options{Timeout: patience})
	s := mcp.NewServer(mcp.Options{Name: "shop", Backend: backend, StateKey: make([]byte, 32), TaskTTL: lifetime})
	tool := mcp.Tool{Name: "job", Task: mcp.TaskOptional, Hooks: []mcp.Hook{mcprate.Limit(mcprate.Rate{Count: 1, Per: lifetime})}}
	must(t, s.AddTool(tool, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return mcp.TextResult("done"), nil }))
	h, err := mcphttp.New(s, &mcphttp.Options{Auth: alwaysAda{}, SessionTimeout: lifetime})
	must(t, err)
	return h
}

// post sends a request, with headers as pairs of name and value.
func post(t *testing.T, h http.Handler, method, params string, header ...string) *httptest.ResponseRecorder {
	body := `{"jsonrpc":"2.0","id":1,"method":"` + method + `","params":{` + params + `}}`
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "http://localhost/mcp", strings.NewReader(body))
	header = append(header, "Content-Type", "application/json", "Accept", "application/json, text/event-stream", "Mcp-Method", method)
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

const taskMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
	`"io.modelcontextprotocol/clientCapabilities":{"extensions":{"io.modelcontextprotocol/tasks":{}}}}`

// testdata/format1.json is frozen: every release must read those keys. A caller
// has opened a session, and has spent its rate limit on a task, which has ended.
func TestKeysOfFormat1AreRead(t *testing.T) {
	var frozen struct {
		Session, Task string
		Commands      [][]any
	}
	data, err := os.ReadFile("testdata/format1.json")
	must(t, err)
	must(t, json.Unmarshal(data, &frozen))
	addr := startRedis(t)
	raw := admin(t, addr)
	for _, command := range frozen.Commands {
		must(t, raw.Do(t.Context(), command...).Err())
	}
	h := frozenServer(t, addr)
	has := func(w *httptest.ResponseRecorder, want string) {
		t.Helper()
		if !strings.Contains(w.Body.String(), want) {
			t.Errorf("got %d %s, want %s", w.Code, w.Body, want)
		}
	}
	has(post(t, h, "tasks/get", `"taskId":"`+frozen.Task+`",`+taskMeta, "Mcp-Protocol-Version", "2026-07-28", "Mcp-Name", frozen.Task), `"text":"done"`)
	has(post(t, h, "tools/call", `"name":"job"`, "Mcp-Session-Id", frozen.Session), "job is limited to")

	// Ending the session must find its entries in every list and index.
	end := httptest.NewRequestWithContext(t.Context(), http.MethodDelete, "http://localhost/mcp", nil)
	end.Header.Set("Mcp-Session-Id", frozen.Session)
	h.ServeHTTP(httptest.NewRecorder(), end)
	for _, key := range raw.Keys(t.Context(), "mcp:{session*").Val() {
		if !strings.HasPrefix(key, "mcp:{session.ended}") {
			t.Errorf("%s is left", key)
		}
	}
}
