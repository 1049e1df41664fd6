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

func TestMirroredHeaderWaitsForAFilterThatNeedsMiddleware(t *testing.T) {
	type guestKey struct{}
	s := newSite(t, mcp.Options{}, nil)
	s.server.Use(func(next mcp.Handler) mcp.Handler {
		return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
			if mcp.Header(ctx, "X-Role") == "banned" {
				return nil, &mcp.Error{Code: 1, Message: "banned"}
			}
			return next(context.WithValue(ctx, guestKey{}, mcp.Header(ctx, "X-Role") == "guest"), req)
		}
	})
	s.server.UseFilter(func(ctx context.Context, _ *mcp.Feature) bool { return ctx.Value(guestKey{}) != true })
	s.call("echo", `{"region":"eu"}`, "", "X-Role: admin").is(http.StatusBadRequest, "-32020")
	s.call("echo", `{"region":"eu"}`, "", "X-Role: guest").is(http.StatusOK, "-32602", "unknown tool")
	for _, name := range []string{"echo", "absent"} {
		s.call(name, `{"region":"eu"}`, "", "X-Role: banned").is(http.StatusOK, "banned")
	}
}
