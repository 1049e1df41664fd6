package interop

import (
	"net/http"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

func TestPageOnAnotherLoopbackPortCallsATool(t *testing.T) {
	binary := judge.Build(t, "examples/conformance")
	// The second server shows that the browser enforces CORS.
	servers := encode(t, []string{judge.Serve(t, binary).URL, judge.Serve(t, binary, "--allowed-origins", "https://app.example").URL})
	site := http.NewServeMux()
	site.Handle("/", http.FileServer(http.Dir("testdata/page")))
	site.HandleFunc("/servers", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(servers) })

	const blocked = "TypeError: Failed to fetch"
	got, want := decode[[]string](t, judge.Browse(t, site)), []string{"Hello, page! 204", "Routed to eu.", blocked, blocked}
	if !slices.Equal(got, want) {
		t.Errorf("the page reported %q, want %q", got, want)
	}
}
