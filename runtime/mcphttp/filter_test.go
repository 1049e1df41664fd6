package mcphttp_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func TestMirroredHeaderDoesNotGiveAHiddenToolAway(t *testing.T) {
	s := newSite(t, mcp.Options{}, nil)
	s.server.UseFilter(func(ctx context.Context, _ *mcp.Feature) bool { return mcp.Header(ctx, "X-Role") == "admin" })
	s.call("echo", `{"region":"eu"}`, "", "X-Role: admin").is(http.StatusBadRequest, "-32020")
	s.call("echo", `{"region":"eu"}`, "", "X-Role: guest").is(http.StatusOK, "-32602", "unknown tool")
}
