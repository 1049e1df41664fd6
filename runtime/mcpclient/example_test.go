package mcpclient_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func Example() {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "greet"}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult("Hello"), nil
	}))
	handler, err := mcphttp.New(s, nil)
	if err != nil {
		log.Fatal(err)
	}
	site := httptest.NewServer(handler)
	defer site.Close()

	ctx := context.Background()
	c, err := mcpclient.Dial(ctx, site.URL, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
	for tool, err := range c.Tools(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		result, err := c.CallTool(ctx, tool.Name, nil, nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(tool.Name, "says", result.Text())
	}
	// Output: greet says Hello
}

func ExampleInterceptor() {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.AddTool(mcp.Tool{Name: "whoami"}, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
		tenant, _ := mcp.Meta(ctx).Get("com.example/tenant").Text()
		return mcp.TextResult(tenant), nil
	}))
	handler, err := mcphttp.New(s, nil)
	if err != nil {
		log.Fatal(err)
	}
	site := httptest.NewServer(handler)
	defer site.Close()

	audit := func(next mcpclient.Sender) mcpclient.Sender {
		return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) {
			if req.Method == "tools/call" && req.Name() == "drop_tables" {
				return nil, errors.New("drop_tables is not allowed")
			}
			req.Meta["com.example/tenant"] = "acme"
			result, err := next(ctx, req)
			fmt.Printf("%s %q: error %v\n", req.Method, req.Name(), err)
			return result, err
		}
	}
	ctx := context.Background()
	c, err := mcpclient.Dial(ctx, site.URL, &mcpclient.Options{Interceptors: []mcpclient.Interceptor{audit}})
	if err != nil {
		log.Fatal(err)
	}
	defer c.Close()
	result, err := c.CallTool(ctx, "whoami", nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	_, err = c.CallTool(ctx, "drop_tables", nil, nil)
	fmt.Println(err)
	// Output:
	// server/discover "": error <nil>
	// tools/list "": error <nil>
	// tools/call "whoami": error <nil>
	// acme
	// drop_tables is not allowed
}
