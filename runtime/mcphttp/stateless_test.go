package mcphttp_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

func newStatelessSite(t *testing.T) *site {
	return newSite(t, mcp.Options{}, &mcphttp.Options{Stateless: true, MaxSessions: 1})
}

func TestClientThatNeverReturnsTheSessionIDWorksWhenStateless(t *testing.T) {
	echo := request(1, "tools/call", `"name":"echo","_meta":{"progressToken":1}`)
	newSite(t, mcp.Options{}, nil).post(echo).is(http.StatusBadRequest, "--stateless")

	first, second := newStatelessSite(t), newStatelessSite(t)
	for range 2 {
		hello := first.post(helloBody)
		if hello.is(http.StatusOK, `"protocolVersion":"2025-11-25"`); hello.Header.Get("Mcp-Session-Id") != "" {
			t.Errorf("headers %v", hello.Header)
		}
	}
	second.post(`{"jsonrpc":"2.0","method":"notifications/initialized"}`).is(http.StatusAccepted)
	second.post(echo, "MCP-Protocol-Version: 2025-11-25").is(http.StatusOK, "notifications/progress", `"result"`)
	second.post(pingBody, "Mcp-Session-Id: from-an-earlier-deployment").is(http.StatusOK, `"result":{}`)
	second.post(request(1, "nothing", "")).is(http.StatusOK, "-32601")
	second.call("echo", "{}", "").is(http.StatusOK, `"resultType"`)
}

func TestStatelessRequestIsServedInTheRevisionOfItsHeader(t *testing.T) {
	s := newStatelessSite(t)
	batch := "[" + pingBody + "]" // only 2025-03-26 has batches
	s.post(batch).is(http.StatusOK, `"result"`)
	s.post(batch, "MCP-Protocol-Version: 2025-06-18").is(http.StatusBadRequest, "batches")
	s.post(pingBody, "MCP-Protocol-Version: 1999-01-01").is(http.StatusBadRequest, "unsupported protocol version")
	s.post(pingBody, "MCP-Protocol-Version: 2026-07-28").is(http.StatusBadRequest, "_meta")
}

func TestStatelessServerHasNoStreamToOpenOrSessionToEnd(t *testing.T) {
	s := newStatelessSite(t)
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		send(t, method, s.url, "", "MCP-Protocol-Version: 2025-11-25").is(http.StatusMethodNotAllowed, "--stateless")
	}
	_, endpoint := newStatelessSite(t).openSSE()
	send(t, http.MethodPost, s.sse+endpoint[strings.Index(endpoint, "?"):], pingBody).is(http.StatusNotFound, "--stateless")
}

func TestDroppedConnectionCancelsAStatelessCall(t *testing.T) {
	s := newStatelessSite(t)
	res := s.post(request(1, "tools/call", `"name":"block","_meta":{"progressToken":1}`))
	ctx := receive(t, s.started)
	res.Body.Close()
	receive(t, ctx.Done())
}

func TestWhatNeedsASessionFailsClearlyWhenStateless(t *testing.T) {
	s := newStatelessSite(t)
	if hello := s.post(helloBody).is(http.StatusOK, `"tools":{}`); strings.Contains(hello, "listChanged") || strings.Contains(hello, "subscribe") {
		t.Errorf("offered %s", hello)
	}
	const version = "MCP-Protocol-Version: 2025-11-25"
	s.post(request(1, "tools/call", `"name":"confirm"`), version).is(http.StatusOK, `"error"`, "forms", "--stateless")
	s.post(request(1, "resources/subscribe", `"uri":"a://b"`), version).is(http.StatusOK, `"error"`, "--stateless")
	s.post(request(1, "logging/setLevel", `"level":"error"`), version).is(http.StatusOK, `"error"`, "--stateless")
	s.post(request(1, "logging/setLevel", `"level":"debug"`), version).is(http.StatusOK, `"result"`)
}
