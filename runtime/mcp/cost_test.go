package mcp_test

import (
	"bytes"
	"context"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func TestManySmallValuesOutsideTheArgumentsCostLittleMemory(t *testing.T) {
	s := newServer(mcp.Options{})
	addTool(s, "nothing", func(context.Context, *mcp.Request) (string, error) { return "ran", nil })
	addTool(s, "roots", func(ctx context.Context, _ *mcp.Request) (string, error) {
		roots, err := mcp.Roots(ctx, "k")
		return strconv.Itoa(len(roots)) + " roots", err
	})
	var members strings.Builder
	for i := range 500_000 {
		members.WriteString(`"` + strconv.FormatInt(int64(i), 36) + `":0,`)
	}
	object := "{" + members.String() + `"":0}`
	for _, c := range []struct{ method, params, want string }{
		{"tools/call", `"name":"nothing","inputResponses":` + object, "ran"},
		{"tools/call", `"name":"nothing","requestState":"forged","arguments":` + object, "not valid"},
		{"tools/call", `"name":"roots","inputResponses":{"k":{"roots":[` + strings.Repeat("0,", 1<<20) + `{"uri":"file:///"}]}}`, "1 roots"},
		{"subscriptions/listen", `"notifications":{"resourceSubscriptions":[` + strings.Repeat(`"",`, 1<<20) + `""]}`, "too many subscriptions"},
	} {
		message := []byte(`{"jsonrpc":"2.0","id":1,"method":"` + c.method + `","params":{` + c.params +
			`,"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"roots":{}}}}}`)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		answer, err := s.Handle(t.Context(), message)
		runtime.ReadMemStats(&after)
		if times := (after.TotalAlloc - before.TotalAlloc) / uint64(len(message)); err != nil || !bytes.Contains(answer, []byte(c.want)) || times >= 8 {
			t.Errorf("%.50s: allocated %d times its size, and gave %.200s (%v)", c.params, times, answer, err)
		}
	}
}
