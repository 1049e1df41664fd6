package mcpclient_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func TestAPlain401ToTheProbeIsFollowedByOneHandshake(t *testing.T) {
	var handshakes atomic.Int32
	url := website(t, func(w http.ResponseWriter, r *http.Request, m message) {
		if m.method() == "initialize" {
			handshakes.Add(1)
		}
		if m.method() == "server/discover" || r.Header.Get("Authorization") != "Bearer good" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, handshake(nil)(m))
	})
	c := dial(t, url, &mcpclient.Options{Header: http.Header{"Authorization": {"Bearer good"}}})
	equal(t, c.Server().Protocol, "2025-11-25")
	_, err := mcpclient.Dial(t.Context(), url, nil)
	wantError(t, err, "401")
	equal(t, handshakes.Load(), 2)
}

func TestA400AboutTheSessionLeadsToOneNewHandshake(t *testing.T) {
	const rpc = `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`
	for body, renews := range map[string]bool{
		fmt.Sprintf(rpc, "null", -32000, "Bad Request: No valid session ID provided"): true,
		fmt.Sprintf(rpc, "3", -32000, "Bad Request: Server not initialized"):          true,
		"Invalid or missing session ID":                                               true,
		fmt.Sprintf(rpc, "3", -32603, "the database session has expired"):             false,
		"malformed body": false,
	} {
		var sessions, refused atomic.Int32
		c := dial(t, website(t, func(w http.ResponseWriter, r *http.Request, m message) {
			if m.method() == "initialize" {
				w.Header().Set("Mcp-Session-Id", fmt.Sprint(sessions.Add(1)))
			}
			if m.method() == "tools/call" && (r.Header.Get("Mcp-Session-Id") == "1" || m.at("params", "name") == "never") {
				refused.Add(1)
				http.Error(w, body, http.StatusBadRequest)
				return
			}
			_, _ = io.WriteString(w, handshake(func(m message) string { return m.result(okResult) })(m))
		}), nil)
		_, err := c.CallTool(t.Context(), "get", nil, nil)
		if (err == nil) != renews || (sessions.Load() == 2) != renews {
			t.Errorf("%s: got %v after %d sessions", body, err, sessions.Load())
		}
		if renews {
			_, err = c.CallTool(t.Context(), "never", nil, nil)
			wantError(t, err, "400")
			equal(t, refused.Load(), 3)
		}
	}
}

func TestAFlawedBlockCostsOnlyItself(t *testing.T) {
	const want = "\xfb\xff"
	var warnings []error
	c := modern(func(m message) string {
		switch m.at("params", "uri") {
		case "a://mixed":
			return m.result(`{"contents":[{"blob":"!"},{"blob":"-_8"}]}`)
		case "a://bad":
			return m.result(`{"contents":[{"blob":"!"}]}`)
		}
		return m.result(`{"content":[{"type":"image","data":"-_8=","annotations":{"priority":1}},{"type":"audio","data":"+/8"},` +
			`{"type":"image","data":"data:image/png;base64,+/8="},{"type":"resource","resource":{"uri":"a://b","blob":"-_8"}},` +
			`{"type":"image","data":"!"},7,{"type":"text","text":"kept","annotations":[]}]}`)
	}).connect(t, &mcpclient.Options{Warn: func(err error) { warnings = append(warnings, err) }})
	r, err := c.CallTool(t.Context(), "draw", nil, nil)
	check(t, err)
	equal(t, string(r.Content[0].Data)+string(r.Content[1].Data)+string(r.Content[2].Data)+string(r.Content[3].Resource.Blob), strings.Repeat(want, 4))
	equal(t, r.Content[0].Annotations != nil, true)
	wantError(t, errors.New(r.Content[4].Text), "image content that cannot be read", "base64")
	wantError(t, errors.New(r.Content[5].Text), "cannot be read")
	equal(t, r.Content[6].Text, "kept")

	read, err := c.ReadResource(t.Context(), "a://mixed", nil)
	check(t, err)
	equal(t, string(read.Contents[0].Blob), want)
	wantError(t, errors.Join(warnings...), "skipped a part of the resource")
	_, err = c.ReadResource(t.Context(), "a://bad", nil)
	wantError(t, err, "malformed", "base64")
}

func TestARefusalNamesThePageToVisit(t *testing.T) {
	refuse := func(m message) string {
		return m.refuse(-32042, `{"elicitations":[{"mode":"url","url":"https://example.com/connect?a=1","message":"Link your account."}]}`)
	}
	for _, s := range []script{handshake(refuse), modern(refuse)} {
		_, err := s.connect(t, nil).CallTool(t.Context(), "get", nil, nil)
		wantError(t, err, "refused; ", "https://example.com/connect?a=1 Link your account.")
		e, ok := errors.AsType[*mcp.Error](err)
		equal(t, ok && e.Code == -32042 && e.Message == "refused", true)
	}
}
