package apps

import (
	"encoding/json"
	"net/http/httptest"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

// TestViews shares one build of each program, and one browser.
func TestViews(t *testing.T) {
	tracker, starter := judge.Build(t, "examples/tracker"), buildStarter(t)
	t.Run("the Inspector agrees", func(t *testing.T) { testInspector(t, tracker) })
	t.Run("in Chromium", func(t *testing.T) {
		b := openBrowser(t)
		t.Run("the board is filtered and changed by keyboard", func(t *testing.T) { testKeyboard(t, b, tracker) })
		t.Run("a dropped card moves", func(t *testing.T) { testDrop(t, b, tracker) })
		t.Run("the board follows the host's theme and size", func(t *testing.T) { testLook(t, b, tracker) })
		t.Run("an issue's text stays text", func(t *testing.T) { testText(t, b, tracker) })
		t.Run("the board works through a mount", func(t *testing.T) { testMounted(t, b) })
		t.Run("the board works through mcpgen serve", func(t *testing.T) { testGateway(t, b, tracker) })
		t.Run("failures are shown", func(t *testing.T) { testFailures(t, b, tracker) })
		t.Run("a new project's view works", func(t *testing.T) { testStarter(t, b, starter) })
		t.Run("the guide's view works", func(t *testing.T) { testGuide(t, b) })
	})
}

func encode(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func decode(t *testing.T, text []byte, v any) {
	t.Helper()
	if err := json.Unmarshal(text, v); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
}

// serve serves s over HTTP until the test ends, and returns its URL.
func serve(t *testing.T, s *mcp.Server) string {
	t.Helper()
	handler, err := mcphttp.New(s, nil)
	if err != nil {
		t.Fatal(err)
	}
	site := httptest.NewServer(handler)
	t.Cleanup(func() {
		site.CloseClientConnections()
		site.Close()
	})
	return site.URL + "/mcp"
}

func dial(t *testing.T, url string) *mcpclient.Client {
	t.Helper()
	c, err := mcpclient.Dial(t.Context(), url, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

func call(t *testing.T, c *mcpclient.Client, tool, args string) string {
	t.Helper()
	result, err := c.CallTool(t.Context(), tool, json.RawMessage(args), nil)
	if err != nil || result.IsError {
		t.Fatalf("%s %s: %+v, %v", tool, args, result, err)
	}
	return result.Text()
}
