package mcphttp_test

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpauth"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
)

func shopHandler(t *testing.T, options mcp.Options, httpOptions *mcphttp.Options, more ...mcp.Tool) *mcphttp.Handler {
	s := mcp.NewServer(options)
	schema := mcpjson.Raw(`{"type":"object","properties":{"id":{"type":"string"}}}`)
	for _, tool := range append(more,
		mcp.Tool{Name: "get_order", Toolset: "orders", Hints: mcp.ToolHints{ReadOnly: true}, InputSchema: schema},
		mcp.Tool{Name: "delete_order", Toolset: "orders"},
		mcp.Tool{Name: "get_user", Toolset: "users", Hints: mcp.ToolHints{ReadOnly: true}},
		mcp.Tool{Name: "wipe", Toolset: "admin"},
	) {
		mcp.Must(s.AddTool(tool, func(_ context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
			return mcp.TextResult(string(req.Arguments)), nil
		}))
	}
	h, err := mcphttp.New(s, httpOptions)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// callFrom calls a tool as if from an address, with no network.
func callFrom(h http.Handler, address, query, tool string, headers ...string) *httptest.ResponseRecorder {
	headers = append(headers, "MCP-Protocol-Version: 2026-07-28", "Mcp-Method: tools/call", "Mcp-Name: "+tool)
	r := newRequest(context.Background(), http.MethodPost, "http://localhost/mcp"+query, request(1, "tools/call", `"name":"`+tool+`","_meta":{`+modernMeta+`}`), headers...)
	r.RemoteAddr = address
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func TestRateRefusesAnAddressUntilItsRetryAfter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := shopHandler(t, mcp.Options{}, &mcphttp.Options{Rate: mcprate.Rate{Count: 2, Per: time.Minute}})
		expect := func(address string, status int, retryAfter string) {
			t.Helper()
			if w := callFrom(h, address, "", "wipe"); w.Code != status || w.Header().Get("Retry-After") != retryAfter {
				t.Fatalf("got %d %v %s", w.Code, w.Header(), w.Body)
			}
		}
		expect("192.0.2.1:1", 200, "")
		expect("192.0.2.1:2", 200, "")
		expect("192.0.2.1:3", 429, "30")
		expect("192.0.2.2:1", 200, "")
		time.Sleep(29500 * time.Millisecond)
		expect("192.0.2.1:3", 429, "1")
		time.Sleep(time.Second)
		expect("192.0.2.1:3", 200, "")
	})
}

func TestRefusedRequestsAreLoggedWithoutCredentials(t *testing.T) {
	auth, err := mcpauth.Static("t0ken")
	if err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	h := shopHandler(t, mcp.Options{Logger: slog.New(slog.NewTextHandler(&log, nil))},
		&mcphttp.Options{Auth: auth, Rate: mcprate.Rate{Count: 1, Per: time.Hour}}, mcp.Tool{Name: "audit", Scopes: []string{"admin"}})
	for _, c := range []struct{ address, header, want string }{
		{"192.0.2.1:1", "Authorization: Bearer t0ken-not", "status=401 address=192.0.2.1:1 reason="},
		{"192.0.2.1:2", "Origin: http://x\nlevel=INFO", `status=403 address=192.0.2.1:2 reason="the Origin`},
		{"192.0.2.1:3", "Authorization: Bearer t0ken", `status=403 address=192.0.2.1:3 caller=static method=tools/call feature=audit reason="insufficient scope`},
		{"192.0.2.2:4", "Authorization: Bearer t0ken", `status=429 address=192.0.2.2:4 caller=static reason="requests are limited to 1/h`},
	} {
		log.Reset()
		callFrom(h, c.address, "?access_token=t0ken", "audit", c.header)
		if got := log.String(); !strings.Contains(got, `level=WARN msg="request refused" `+c.want) || strings.Count(got, "\n") != 1 || strings.Contains(got, "t0ken") {
			t.Errorf("logged %s, want %s", got, c.want)
		}
	}
}

func TestURLNarrowsAndNeverWidens(t *testing.T) {
	h := shopHandler(t, mcp.Options{ExcludeTools: []string{"wipe"}}, &mcphttp.Options{URLFilters: true})
	mux := http.NewServeMux()
	mux.Handle("/mcp", h)
	mux.Handle("/sse", h.SSE())
	server := httptest.NewServer(mux)
	defer server.Close()

	for query, want := range map[string]string{
		"other=%zz":                        "delete_order get_order get_user",
		"toolsets=orders,admin":            "delete_order get_order",
		"tools=wipe,get_*":                 "get_order get_user",
		"tools=get_user&tools=delete_*":    "delete_order get_user",
		"toolsets=orders&readonly=true":    "get_order",
		"readonly&readonly=false":          "get_order get_user",
		"toolsets=users&tools=get_order":   "",
		"tools=":                           "",
		"readonly=false&toolsets=no,users": "get_user",
	} {
		for path, options := range map[string][]mcpclient.Options{"/mcp?": {{}, {Protocol: "2025-11-25"}}, "/sse?": {{SSE: true}}} {
			for _, o := range options {
				c, err := mcpclient.Dial(t.Context(), server.URL+path+query, &o)
				if err != nil {
					t.Fatal(err)
				}
				tools, err := mcpclient.Collect(c.Tools(t.Context()))
				var got []string
				for _, tool := range tools {
					got = append(got, tool.Name)
				}
				if slices.Sort(got); err != nil || strings.Join(got, " ") != want {
					t.Errorf("%s%s %s: listed %v (%v), want %s", path, query, o.Protocol, got, err, want)
				}
				for _, name := range []string{"delete_order", "wipe"} {
					if _, err := c.CallTool(t.Context(), name, nil, nil); (err == nil) != slices.Contains(got, name) {
						t.Errorf("%s%s %s: calling %s gave %v", path, query, o.Protocol, name, err)
					}
				}
				c.Close()
			}
		}
	}

	c, err := mcpclient.Dial(t.Context(), server.URL+"/mcp?tools=get_order&schemas=openai-strict", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	list, err := c.Do(t.Context(), "tools/list", nil, nil)
	if err != nil || !strings.Contains(string(list), `"required":["id"]`) || !strings.Contains(string(list), `"private"`) {
		t.Errorf("listed %s (%v)", list, err)
	}
	if result, err := c.CallTool(t.Context(), "get_order", map[string]any{"id": nil}, nil); err != nil || result.Text() != "{}" {
		t.Errorf("got %+v (%v)", result, err)
	}
}

func TestMalformedSelectionIsRefusedOnlyWhereURLsSelect(t *testing.T) {
	on, off := shopHandler(t, mcp.Options{}, &mcphttp.Options{URLFilters: true}), shopHandler(t, mcp.Options{}, nil)
	for query, want := range map[string]string{
		"?readonly=yes": "true or false", "?schemas=x": "unknown schema profile", "?tools=[": "malformed pattern",
		"?tools=%zz": "malformed", "?a=1;readonly=true": "malformed", "?tools=" + strings.Repeat("a,", 5000): "limit of 8192 bytes",
	} {
		if w := callFrom(on, "", query, "wipe"); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%.40s: got %d %s", query, w.Code, w.Body)
		}
		if w := callFrom(off, "", query, "wipe"); w.Code != http.StatusOK || strings.Contains(w.Body.String(), "error") {
			t.Errorf("%.40s: got %d %s", query, w.Code, w.Body)
		}
	}
}
