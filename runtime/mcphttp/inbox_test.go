package mcphttp_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

// postTo posts to an HTTP+SSE connection with no socket, which is quicker.
func postTo(t *testing.T, h *mcphttp.Handler, endpoint, body string) *response {
	w := httptest.NewRecorder()
	h.SSE().ServeHTTP(w, newRequest(t.Context(), http.MethodPost, endpoint, body))
	return &response{Response: w.Result(), t: t}
}

// addSlow adds a tool that waits for the site's release.
func (s *site) addSlow() {
	mcp.Must(s.server.AddTool(mcp.Tool{Name: "slow"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		select {
		case <-s.release:
		case <-ctx.Done():
		}
		return mcp.TextResult("released"), nil
	}))
}

func slow(id int) string { return request(id, "tools/call", `"name":"slow"`) }

func TestSlowCallsOnOneStreamWaitOrGet429(t *testing.T) {
	s := newSite(t, mcp.Options{}, nil)
	s.addSlow()
	stream, endpoint := s.openSSE()
	accepted := 0
	for ; accepted < 5000; accepted++ {
		if res := postTo(t, s.handler, endpoint, slow(accepted+1)); res.StatusCode != http.StatusAccepted {
			res.isBusy(http.StatusTooManyRequests, "Options.MaxCalls")
			break
		}
	}
	if accepted != 4096 {
		t.Fatalf("%d calls were accepted", accepted)
	}

	// A cancellation passes them all, and makes room for one more.
	postTo(t, s.handler, endpoint, cancelTwo).is(http.StatusAccepted)
	// Nothing signals that the cancelled call has left, so this has to poll.
	for deadline := time.Now().Add(patience); postTo(t, s.handler, endpoint, slow(9999)).StatusCode != http.StatusAccepted; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the stream is still full")
		}
	}
	close(s.release)
	answered := map[string]bool{}
	for range accepted {
		answered[string(stream.next("released").Get("id"))] = true
	}
	if len(answered) != accepted || answered["2"] {
		t.Errorf("%d calls were answered; the cancelled one: %v", len(answered), answered["2"])
	}
}

func TestCallsOnStreamsCountForTheWholeServer(t *testing.T) {
	s := newSite(t, mcp.Options{}, &mcphttp.Options{MaxCallsInFlight: 3})
	s.addSlow()
	_, endpoint := s.openSSE()
	accepted := 0
	for range 10 {
		if res := postTo(t, s.handler, endpoint, slow(1)); res.StatusCode == http.StatusAccepted {
			accepted++
		} else {
			res.isBusy(http.StatusServiceUnavailable, "MaxCallsInFlight")
		}
	}
	if accepted < 2 || accepted > 3 { // initialize may not have left yet
		t.Errorf("%d calls were accepted", accepted)
	}
}

// Two handlers of one server pass posts as replicas do.
func TestPostFromAnotherReplicaIsRefusedOnTheStream(t *testing.T) {
	s := newSite(t, mcp.Options{}, &mcphttp.Options{MaxCallsInFlight: 3})
	s.addSlow()
	other, err := mcphttp.New(s.server, nil)
	if err != nil {
		t.Fatal(err)
	}
	stream, endpoint := s.openSSE()
	for id := range 10 {
		postTo(t, other, endpoint, slow(id)).is(http.StatusAccepted)
	}
	answered := map[string]bool{}
	for range 7 {
		answered[string(stream.next("MaxCallsInFlight").Get("id"))] = true
	}
	close(s.release)
	released := 0
	for range 3 {
		event := stream.next("")
		answered[string(event.Get("id"))] = true
		released += strings.Count(string(event), "released")
	}
	if len(answered) != 10 || released < 2 {
		t.Errorf("answered %v, of which %d ran", answered, released)
	}
}
