// A server with a generated main, a view and a skill.
//
//mcp:server name=depot version=2 icon=light.svg darkicon=dark.svg ignore=traceId
//mcp:server http auth redis env=STORES include=./stock
package main

import (
	"context"
	"embed"
	"net/http"

	"example.com/demo/depot/sdk"
	"example.com/demo/depot/stock"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

//mcp:config
type Config struct {
	// Site names the warehouse.
	Site     string
	PageSize int    `jsonschema:"default=50,maximum=500"`
	Password string `mcp:"secret"`
}

//mcp:provide
func openShelves(ctx context.Context, c Config) (*sdk.Shelves, func(), error) {
	return &sdk.Shelves{Site: c.Site}, func() {}, ctx.Err()
}

//mcp:provide
func newLedger(s *sdk.Shelves) stock.Ledger { return s }

//mcp:setup
func setUp(s *mcp.Server, opts *mcphttp.Options, c Config) error {
	opts.Handle("GET /site", http.NotFoundHandler())
	return s.EditTool("settings", func(t *mcp.Tool) { t.Title = "Settings of " + c.Site })
}

//mcp:ready
func open(context.Context) error { return nil }

// Settings is a comment for Go's readers.
//
//mcp:tool description="Shows the settings." icon=light.svg darkicon=dark.svg meta={"com.example/cost":1}
//mcp:tool rate=10/m toolset=views scope=floor app=floor visibility=model
func (c Config) Settings() []any { return []any{c.Site, c.PageSize, len(c.Password)} }

// Zoom is for the view alone.
//
//mcp:tool visibility=app output=false
//mcp:param by name=factor
//mcp:param trace hidden
func Zoom(by int, trace bool) map[string]any { return map[string]any{"by": by, "trace": trace} }

//mcp:resource uri=depot://rules description="The rules." icon=light.svg darkicon=dark.svg meta={"a":1}
const rules = "No running."

//mcp:prompt description="Asks for a count." icon=light.svg darkicon=dark.svg meta={"b":2}
func Audit(shelf string) string { return "Count " + shelf + "." }

//mcp:app name=floor title="Floor plan" description="The shelves from above." icon=light.svg darkicon=dark.svg meta={"c":3}
//mcp:app connect=https://api.example.com resources=https://cdn.example.com frames=https://video.example.com
//mcp:app base=https://cdn.example.com permissions=camera domain=depot.example.com border toolset=views scope=floor
const floorPlan = "<!doctype html><p>Floor"

//mcp:skills toolset=guides scope=staff
//go:embed skills
var skills embed.FS
