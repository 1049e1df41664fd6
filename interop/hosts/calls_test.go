package hosts

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// A step is a call, and what the model must be told of it.
type step struct {
	name string
	call
	want  string // a part of the text
	image string
}

var steps = []step{
	{name: "numbers", call: call{"calculator", "multiply", `{"a":123,"b":4567}`}, want: "561741"},
	{name: "an enum and a date", call: call{"tracker", "create_issue", `{"title":"Größe 尺寸","priority":"high","due":"2031-03-01"}`},
		want: `"title":"Größe 尺寸","status":"open","priority":"high","labels":[],"due":"2031-03-01"`},
	{name: "a default", call: call{"tracker", "create_issue", `{"title":"Second"}`}, want: `"id":2,"title":"Second","status":"open","priority":"normal"`},
	{name: "a union", call: call{"tracker", "update_issue", `{"id":2,"changes":[{"type":"move","status":"closed"},{"type":"relabel","add":["ui"]}]}`},
		want: `"status":"closed","priority":"normal","labels":["ui"]`},
	{name: "recursion", call: call{"tracker", "count_issues", `{"any_of":[{"not":{"not":{"label":"ui"}}},{"created_after":"2999-01-01T00:00:00Z"}]}`},
		want: `{"closed":1}`},
	{name: "an error", call: call{"tracker", "get_issue", `{"id":9}`}, want: "there is no issue 9"},
	{name: "a database", call: call{"orders", "list_products", `{}`}, want: "Stoneware mug"},
	{name: "an image", call: call{"conformance", "test_image_content", `{}`}, image: "image/png"},
	{name: "progress", call: call{"conformance", "test_tool_with_progress", `{}`}, want: "Finished."},
	{name: "a hand-written schema", call: call{"conformance", "json_schema_2020_12_tool", `{"email":"a@example.com","address":{"city":"Oslo"}}`},
		want: "The contact is valid."},
}

// play makes the steps' calls, and checks that the model is told of every tool
// that is meant for it, and of every result.
func (h host) play(t *testing.T, servers []server, steps []step) request {
	t.Helper()
	var calls []call
	for _, s := range steps {
		calls = append(calls, s.call)
	}
	sent := h.run(t, servers, calls...)
	for _, s := range servers {
		if s.command == nil {
			continue
		}
		for name, own := range listed(t, s) {
			told, ok := sent.tools[h.toolName(s.name, name)]
			if own.forViews && h.hidesViewTools {
				if ok {
					t.Errorf("%s's %s is for views alone, but reached the model", s.name, name)
				}
			} else if !ok || !strings.Contains(told.description, own.description) || told.schema == nil {
				t.Errorf("%s's %s reached the model as %q, with the schema %s", s.name, name, told.description, told.schema)
			}
		}
	}
	for i, s := range steps {
		if got := sent.results[i]; !strings.Contains(got.text, s.want) || strings.Join(got.images, " ") != s.image {
			t.Errorf("%s: the model was sent %q, want %q and image %q", s.name, got, s.want, s.image)
		}
	}
	return sent
}

func TestHostsListAndCallOverStdio(t *testing.T) {
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			var servers []server
			for _, name := range examples() {
				servers = append(servers, stdio(name))
			}
			h.play(t, servers, steps)
		})
	}
}

// This run is also the one under the portable profile.
func TestHostsListAndCallOverHTTP(t *testing.T) {
	// The tools of orders have scopes, so over HTTP it needs authorization.
	t.Setenv("ORDERS_AUTH_TOKEN", ordersToken)
	t.Setenv("ORDERS_AUTH_SCOPES", "orders:read,orders:write,orders:stock")
	t.Setenv("ORDERS_DATABASE", filepath.Join(t.TempDir(), "orders.db"))
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			var servers []server
			var sawProgress atomic.Bool
			for _, name := range examples() {
				s := stdio(name, "--schemas", "portable")
				if usage, _ := exec.Command(binary(name), "--help").CombinedOutput(); bytes.Contains(usage, []byte("-http ")) {
					s.url = watch(t, judge.Serve(t, binary(name), s.command[1:]...).URL, "notifications/progress", &sawProgress)
				}
				servers = append(servers, s)
			}
			if i := slices.IndexFunc(servers, func(s server) bool { return s.name == "tracker" }); servers[i].url == "" {
				t.Fatal("the tracker was not found to speak HTTP")
			}
			if h.play(t, servers, steps); !sawProgress.Load() {
				t.Error("the host was sent no progress")
			}
		})
	}
}

const ordersToken = "the-static-token-of-the-orders-example"

// watch returns the URL of a proxy that notes when an answer holds a text. It adds
// ordersToken to each request, which the other servers ignore.
func watch(t *testing.T, target, text string, seen *atomic.Bool) string {
	u, err := url.Parse(target)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httptest.NewServer(judge.Proxy(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: u.Scheme, Host: u.Host})
			r.Out.Header.Set("Authorization", "Bearer "+ordersToken)
		},
		ModifyResponse: func(r *http.Response) error {
			r.Body = &watchedBody{ReadCloser: r.Body, text: []byte(text), seen: seen}
			return nil
		},
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL + u.Path
}

type watchedBody struct {
	io.ReadCloser
	read, text []byte
	seen       *atomic.Bool
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if b.read = append(b.read, p[:n]...); bytes.Contains(b.read, b.text) {
		b.seen.Store(true)
	}
	return n, err
}

func TestAReleasedProgramTakesTheArgumentThatGeminiAdds(t *testing.T) {
	sent := gemini.play(t, []server{stdio("frozen")}, []step{
		{name: "the host's argument", call: call{"frozen", "add", `{"a":20000,"b":22,"wait_for_previous":true}`}, want: "20022"},
	})
	if schema := sent.tools[gemini.toolName("frozen", "add")].schema; schema.Get("properties").Get("wait_for_previous") == nil {
		t.Errorf("the host no longer adds the argument: %s", schema)
	}
}

func TestNullMeansAbsentUnderOpenAIStrict(t *testing.T) {
	codex.play(t, []server{stdio("tracker", "--schemas", "openai-strict")}, []step{
		{name: "a default", call: call{"tracker", "create_issue", `{"title":"A","body":null,"priority":null,"labels":null,"due":null}`},
			want: `"title":"A","status":"open","priority":"normal","labels":[],"created"`},
		{name: "a union", call: call{"tracker", "update_issue", `{"id":1,"changes":[{"type":"relabel","add":["ui"],"remove":null}]}`},
			want: `"labels":["ui"]`},
	})
}
