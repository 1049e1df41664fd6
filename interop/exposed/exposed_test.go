package exposed_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

// connect returns the official client's session with a server.
func connect(t *testing.T, s *mcp.Server) *sdk.ClientSession {
	handler, err := mcphttp.New(s, nil)
	must(t, err)
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	client := sdk.NewClient(&sdk.Implementation{Name: "exposed"}, nil)
	session, err := client.Connect(t.Context(), &sdk.StreamableClientTransport{Endpoint: site.URL}, nil)
	must(t, err)
	t.Cleanup(func() { session.Close() })
	return session
}

// A step is a call and its result's text. A failure is "error: " and a part of its text.
type step struct{ tool, arguments, want string }

func (s step) run(t *testing.T, session *sdk.ClientSession) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: s.tool, Arguments: json.RawMessage(s.arguments)})
	must(t, err)
	var got string
	if len(result.Content) > 0 {
		got = result.Content[0].(*sdk.TextContent).Text
	}
	part, fails := strings.CutPrefix(s.want, "error: ")
	if result.IsError != fails || fails && !strings.Contains(got, part) || !fails && got != s.want {
		t.Errorf("%s %s gave %s (isError is %v), want %s", s.tool, s.arguments, got, result.IsError, s.want)
	}
}

// An exchange is a step, with the request that it must send to an API, and the
// API's reply. An empty reply is 204, and one that is not JSON is 404.
type exchange struct {
	step
	request, reply string
}

// runAgainstAPI runs the exchanges with a server that calls an API at url.
func runAgainstAPI(t *testing.T, newServer func(url string) *mcp.Server, exchanges []exchange) {
	replies, requests := make(chan string, 1), make(chan string, 1)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- strings.TrimSpace(r.Method + " " + r.URL.RequestURI() + " " + string(body))
		switch reply := <-replies; {
		case reply == "":
			w.WriteHeader(http.StatusNoContent)
		case json.Valid([]byte(reply)):
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, reply)
		default:
			http.Error(w, reply, http.StatusNotFound)
		}
	}))
	defer api.Close()
	session := connect(t, newServer(api.URL))
	for _, e := range exchanges {
		replies <- e.reply
		e.run(t, session)
		var got string
		select {
		case got = <-requests:
		default:
			<-replies
		}
		if diff := cmp.Diff(e.request, got); diff != "" {
			t.Errorf("%s sent another request (-want +got):\n%s", e.tool, diff)
		}
	}
}

// listed returns the tools by name.
func listed(t *testing.T, session *sdk.ClientSession) map[string]*sdk.Tool {
	tools := map[string]*sdk.Tool{}
	for tool, err := range session.Tools(t.Context(), nil) {
		must(t, err)
		tools[tool.Name] = tool
	}
	return tools
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
