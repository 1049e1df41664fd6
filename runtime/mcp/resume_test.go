package mcp_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestResumeTakesThePlaceOfTheHandshake(t *testing.T) {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "who"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		mcp.Log(ctx, mcp.LogDebug, "detail")
		mcp.Log(ctx, mcp.LogInfo, "news")
		c := mcp.ClientFrom(ctx)
		return mcp.TextResult(fmt.Sprint(c.Name, " ", c.Protocol, " ", c.Forms)), nil
	}))
	endpoint, err := s.Start()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		protocol, capabilities string
		level                  mcp.LogLevel
		want, firstLog         string
	}{
		{"2025-06-18", `{"elicitation": {}}`, mcp.LogDebug, "editor 2025-06-18 true", "detail"},
		{"2026-07-28", ``, "", "editor 2025-11-25 false", "news"},
		{"soon", `{"elicitation":`, "loud", "editor 2025-11-25 false", "news"},
	} {
		sent := make(chan string, 3)
		conn := endpoint.Connect(t.Context(), func(_ context.Context, message []byte) error {
			sent <- string(message)
			return nil
		})
		conn.Resume(mcp.Sender{}, mcp.Client{Name: "editor", Protocol: c.protocol, Capabilities: mcpjson.Raw(c.capabilities)}, c.level)
		answer := conn.Handle(t.Context(), mcp.Sender{}, []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"who"}}`))
		if log := <-sent; !strings.Contains(string(answer), c.want) || !strings.Contains(log, c.firstLog) {
			t.Errorf("%s: got %s after %s", c.protocol, answer, log)
		}
		mcp.Must(s.ToolListChanged(t.Context()))
		for !strings.Contains(<-sent, "tools/list_changed") {
		}
		conn.Close()
	}
}
