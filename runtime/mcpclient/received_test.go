package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func wantCode(t *testing.T, err error, code int, received bool) {
	t.Helper()
	if e, ok := errors.AsType[*mcp.Error](err); !ok || e.Code != code || e.Received != received {
		t.Errorf("got %v (%#v), want code %d with Received %t", err, e, code, received)
	}
}

func TestEveryErrorThatAServerCausesIsMarkedAsReceived(t *testing.T) {
	asking := func(method string) script {
		return func(m message) string {
			return m.result(`{"resultType":"input_required","inputRequests":{"k":{"method":%q,"params":{}}}}`, method)
		}
	}
	own := &mcp.Error{Code: 7, Message: "no roots today"}
	opts := &mcpclient.Options{Roots: func(context.Context) ([]mcp.Root, error) { return nil, own }}
	for name, test := range map[string]struct {
		server   script
		code     int
		received bool
	}{
		"a refusal":      {func(m message) string { return m.refuse(-32601, "null") }, -32601, true},
		"one with no id": {func(message) string { return `{"id":null,"error":{"code":-32700,"Received":false}}` + "\n" }, -32700, true},
		"a failed task": {func(m message) string {
			return m.result(`{"resultType":"task","taskId":"t","status":"failed","error":{"code":-32602,"message":"no"}}`)
		}, -32602, true},
		"an unknown ask":         {asking("x/y"), -32601, true},
		"an ask never offered":   {asking("elicitation/create"), -32602, true},
		"a callback's own error": {asking("roots/list"), 7, false},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := modern(test.server).connect(t, opts).CallTool(t.Context(), "t", nil, nil)
			wantCode(t, err, test.code, test.received)
		})
	}

	_, err := script(func(m message) string { return m.result(`{"supportedVersions":["2099-01-01"]}`) }).try(t, nil)
	wantCode(t, err, mcp.CodeUnsupportedVersion, true)
	_, err = mcpclient.Dial(t.Context(), website(t, func(w http.ResponseWriter, _ *http.Request, m message) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, m.refuse(-32021, "null"))
	}), nil)
	wantCode(t, err, mcp.CodeMissingCapability, true)
}

func TestAToolThatPassesOnAnUpstreamErrorFailsAsATool(t *testing.T) {
	upstream := modern(func(m message) string {
		if m.method() == "x/ask" {
			return m.result(`{"resultType":"input_required","inputRequests":{"k":{"method":"x/y"}}}`)
		}
		return m.refuse(-32601, "null")
	}).connect(t, nil)
	everywhere(t, mcpclient.Options{}, func(t *testing.T, s *mcp.Server, connect func() *mcpclient.Client) {
		relay := func(ctx context.Context, args string) (string, error) {
			_, err := upstream.Do(ctx, message(args).at("method"), nil, nil)
			return "", fmt.Errorf("upstream: %w", err)
		}
		addTool(t, s, mcp.Tool{Name: "relay"}, relay)
		addTool(t, s, mcp.Tool{Name: "relay_task", Task: mcp.TaskOptional}, relay)
		check(t, s.AddResource(mcp.Resource{URI: "x://relay"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ResourceResult, error) {
			_, err := relay(ctx, `{"method":"x/missing"}`)
			return nil, err
		}))
		c := connect()
		for _, tool := range []string{"relay", "relay_task"} {
			for method, want := range map[string]string{
				"x/missing": "upstream: refused",
				"x/ask":     `upstream: answering the server's ask "k": this client does not support "x/y"`,
			} {
				r, err := c.CallTool(t.Context(), tool, map[string]string{"method": method}, nil)
				check(t, err)
				equal(t, r.IsError, true)
				equal(t, r.Text(), want)
			}
		}
		_, err := c.ReadResource(t.Context(), "x://relay", nil)
		wantCode(t, err, mcp.CodeInternalError, true)
	})
}
