package apps

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpapp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func testGuide(t *testing.T, b *browser) {
	guide, err := os.ReadFile(judge.Path("docs/apps.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, page, _ := strings.Cut(string(guide), "```html file=card.html")
	page, _, _ = strings.Cut(page, "```")

	s := mcp.NewServer(mcp.Options{Name: "weather"})
	if err := mcpapp.Add(s, mcpapp.App{Name: "card"}, page); err != nil {
		t.Fatal(err)
	}
	mcp.Must(s.AddTool(mcp.Tool{Name: "forecast", Meta: mcpapp.ToolMeta(s, "card", nil)}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		return &mcp.ToolResult{Structured: mcpjson.Raw(`{"summary":"Rain."}`)}, nil
	}))
	b.show(t, serve(t, s), "forecast", `{}`)
	b.waitFor(t, `document.querySelector("p").textContent`, "Rain.")
	b.waitFor(t, `innerHeight > 0 && innerHeight === document.documentElement.scrollHeight`, "true")
}
