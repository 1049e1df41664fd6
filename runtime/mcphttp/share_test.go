package mcphttp_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

func TestUnusedSessionsMakeRoomForANewOne(t *testing.T) {
	s := newSite(t, mcp.Options{}, &mcphttp.Options{MaxSessions: 10})
	used, unused := s.session(), s.session()
	s.post(pingBody, used).is(http.StatusOK, "result")
	for range 30 {
		s.session()
	}
	s.post(pingBody, s.session()).is(http.StatusOK, "result")
	s.post(pingBody, used).is(http.StatusOK, "result")
	s.post(pingBody, unused).is(http.StatusNotFound, "initialize again")
}

func TestMaxSessionBytesRefusesOnlyLargeSessions(t *testing.T) {
	s := newSite(t, mcp.Options{}, &mcphttp.Options{MaxSessionBytes: 10_000})
	subscribe := `{"jsonrpc":"2.0","id":1,"method":"resources/subscribe","params":{"uri":"a://` + strings.Repeat("x", 6000) + `"}}`
	s.post(subscribe, s.session()).is(http.StatusOK, "result")
	second := s.session()
	s.post(subscribe, second).is(http.StatusOK, "MaxSessionBytes")
	s.post(pingBody, second).is(http.StatusOK, "result")
}
