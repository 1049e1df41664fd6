package mcphttp_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

type replica struct {
	t       *testing.T
	handler *mcphttp.Handler
}

// newReplica returns a server that has a prompt and these tools.
func newReplica(t *testing.T, backend mcp.Backend, options mcp.Options, tools ...mcp.Tool) replica {
	options.Backend, options.StateKey = backend, make([]byte, 32)
	s := mcp.NewServer(options)
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "p"}, func(context.Context, *mcp.Request) (*mcp.PromptResult, error) { return nil, nil }))
	for _, tool := range tools {
		mcp.Must(s.AddTool(tool, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return nil, nil }))
	}
	h, err := mcphttp.New(s, nil)
	if err != nil {
		t.Fatal(err)
	}
	return replica{t, h}
}

func (r replica) serve(ctx context.Context, method, body string, headers ...string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	if r.handler.ServeHTTP(w, newRequest(ctx, method, "http://localhost/mcp", body, headers...)); w.Code != http.StatusOK {
		r.t.Errorf("%s %s: %d %s", method, body, w.Code, w.Body)
	}
	return w
}

func (r replica) session() string {
	return "Mcp-Session-Id: " + r.serve(r.t.Context(), http.MethodPost, helloBody).Header().Get("Mcp-Session-Id")
}

var listChanged = regexp.MustCompile(`(\w+)/list_changed`)

// announces checks what a stream hears in five minutes.
func (r replica) announces(session string, want ...string) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 5*time.Minute)
	defer cancel()
	var got []string
	for _, m := range listChanged.FindAllStringSubmatch(r.serve(ctx, http.MethodGet, "", session).Body.String(), -1) {
		got = append(got, m[1])
	}
	if !slices.Equal(got, want) {
		r.t.Errorf("announced %q, want %q", got, want)
	}
}

func TestReplicaWithOtherFeaturesAnnouncesThemOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend, a, b := new(store.Memory), mcp.Tool{Name: "a"}, mcp.Tool{Name: "b"}
		old := newReplica(t, backend, mcp.Options{}, a, b)
		newReplica(t, backend, mcp.Options{}, b, a).announces(old.session())
		for _, changed := range []replica{
			newReplica(t, backend, mcp.Options{}, a, b, mcp.Tool{Name: "c"}),
			newReplica(t, backend, mcp.Options{}, a),
			newReplica(t, backend, mcp.Options{}, a, mcp.Tool{Name: "b", Description: "Now described."}),
			newReplica(t, backend, mcp.Options{ReadOnly: true}, a, b),
			newReplica(t, backend, mcp.Options{Schemas: "portable"}, a, b),
		} {
			session := old.session()
			changed.announces(session, "tools")
			changed.announces(session)
		}
	})
}

func TestClientThatListsAtAnOldReplicaDuringARollOutIsToldAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := new(store.Memory)
		old, changed := newReplica(t, backend, mcp.Options{}), newReplica(t, backend, mcp.Options{}, mcp.Tool{Name: "a"})
		session := old.session()
		list := func(r replica) func() {
			return func() { r.serve(t.Context(), http.MethodPost, request(1, "tools/list", ""), session) }
		}
		time.AfterFunc(time.Second, list(old))
		time.AfterFunc(61*time.Second, list(changed))
		changed.announces(session, "tools", "tools")
	})
}

func TestSessionOfAnEarlierReleaseIsToldOfEveryList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		backend := new(store.Memory)
		const members = `"revision":"2025-11-25","capabilities":{},"client":{"name":"c","version":"1"},"subscriptions":[]`
		record := `{"v":1,"used":` + strconv.FormatInt(time.Now().UnixMilli(), 10) + `,` + members + `}`
		if _, err := backend.Create(t.Context(), "session", "OLD", []byte(record), time.Hour, 10); err != nil {
			t.Fatal(err)
		}
		newReplica(t, backend, mcp.Options{}).announces("Mcp-Session-Id: OLD", "tools", "resources", "prompts")

		// That release reads the members that it knows, if the version is 1.
		rewritten, _ := backend.Load(t.Context(), "session", "OLD")
		if got := string(rewritten); !strings.HasPrefix(got, `{"v":1,`) || !strings.Contains(got, members) || !strings.Contains(got, `"lists":`) {
			t.Errorf("the record became %s", got)
		}
	})
}
