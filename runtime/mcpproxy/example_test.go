package mcpproxy_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpproxy"
)

func Example() {
	weather := mcp.NewServer(mcp.Options{})
	mcp.Must(weather.AddTool(mcp.Tool{Name: "forecast"}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult("sunny"), nil
	}))
	handler, err := mcphttp.New(weather, nil)
	if err != nil {
		log.Fatal(err)
	}
	upstream := httptest.NewServer(handler)
	defer upstream.Close()

	ctx, gateway := context.Background(), mcp.NewServer(mcp.Options{})
	proxy, err := mcpproxy.New(gateway, "weather", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer proxy.Close()
	if err := proxy.Connect(ctx, mcpproxy.Dial(upstream.URL)); err != nil {
		log.Print(err) // it keeps trying
	}

	answer, _ := gateway.Handle(ctx, []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"weather_forecast"}}`))
	fmt.Printf("%s\n", mcpjson.Raw(answer).Get("result").Get("content"))
	// Output: [{"type":"text","text":"sunny"}]
}
