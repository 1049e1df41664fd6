package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// newTracker stands in for a generated NewMCPServer.
func newTracker() *mcp.Server {
	s := mcp.NewServer(mcp.Options{Name: "tracker", Version: "1.0.0"})
	done := func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return mcp.TextResult("done"), nil }
	mcp.Must(s.AddTool(mcp.Tool{Name: "search", Description: "Search finds issues.", Toolset: "issues"}, done))
	mcp.Must(s.AddTool(mcp.Tool{Name: "delete", Description: "Delete removes an issue.", Toolset: "admin"}, done))
	return s
}

// Descriptions from a file replace those of the doc comments.
func ExampleServer_EditTool() {
	s := newTracker()
	data, err := os.ReadFile("testdata/descriptions.json")
	if err != nil {
		log.Fatal(err)
	}
	var descriptions map[string]string
	if err := json.Unmarshal(data, &descriptions); err != nil {
		log.Fatal(err)
	}
	for name, text := range descriptions {
		if err := s.EditTool(name, func(t *mcp.Tool) { t.Description = text }); err != nil {
			log.Fatal(err)
		}
	}
	for _, t := range s.Tools() {
		fmt.Println(t.Name+":", t.Description)
	}
	// Output:
	// search: Findet Vorgänge nach Stichwort.
	// delete: Delete removes an issue.
}

// A request's header chooses the tools that it is offered.
func ExampleServer_UseFilter() {
	s := newTracker()
	s.UseFilter(func(ctx context.Context, f *mcp.Feature) bool {
		return slices.Contains(strings.Split(mcp.Header(ctx, "X-Toolsets"), ","), f.Toolset)
	})
	handler, err := mcphttp.New(s, nil)
	if err != nil {
		log.Fatal(err)
	}
	site := httptest.NewServer(handler)
	defer site.Close()

	ctx := context.Background()
	for _, toolsets := range []string{"issues", "issues,admin"} {
		c, err := mcpclient.Dial(ctx, site.URL, &mcpclient.Options{Header: http.Header{"X-Toolsets": {toolsets}}})
		if err != nil {
			log.Fatal(err)
		}
		_, err = c.CallTool(ctx, "delete", nil, nil)
		fmt.Println(toolsets, "may delete:", err == nil)
		c.Close()
	}
	// Output:
	// issues may delete: false
	// issues,admin may delete: true
}

// An audit log records a task that fails long after its call was answered.
func ExampleServer_UseHook() {
	s := newTracker()
	mcp.Must(s.AddTool(mcp.Tool{Name: "export", Task: mcp.TaskRequired}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		return nil, errors.New("the disk is full")
	}))
	s.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
		err := next(ctx)
		fmt.Printf("tool=%s task=%t outcome=%s error=%q\n", inv.Feature.Name, inv.TaskID != "", inv.Outcome, inv.Err)
		return err
	})

	endpoint, err := s.Start()
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	conn := endpoint.Connect(ctx, nil)
	defer conn.Close()
	conn.Handle(ctx, mcp.Sender{}, []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"export","_meta":{
		"io.modelcontextprotocol/protocolVersion":"2026-07-28",
		"io.modelcontextprotocol/clientCapabilities":{"extensions":{"io.modelcontextprotocol/tasks":{}}}}}}`))
	endpoint.DrainTasks(ctx)
	// Output: tool=export task=true outcome=failed error="the disk is full"
}

// A method of your own, and the capability by which clients find it.
func ExampleServer_AddExtension() {
	s := newTracker()
	mcp.Must(s.AddExtension(mcp.Extension{
		Name: "com.example/stats",
		Methods: map[string]mcp.Handler{"stats/get": func(context.Context, *mcp.Request) (mcp.Result, error) {
			stats, err := json.Marshal(map[string]int{"tools": len(s.Tools())})
			return mcp.RawResult(stats), err
		}},
	}))

	result := func(method string) mcpjson.Raw {
		answer, err := s.Handle(context.Background(), []byte(`{"jsonrpc":"2.0","id":1,"method":"`+method+`"}`))
		if err != nil {
			log.Fatal(err)
		}
		return mcpjson.Raw(answer).Get("result")
	}
	fmt.Printf("%s\n", result("server/discover").Get("capabilities").Get("extensions"))
	fmt.Printf("%s\n", result("stats/get").Get("tools"))
	// Output:
	// {"com.example/stats":{}}
	// 2
}

func ExampleServer_Mount() {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(s.Mount("tracker", newTracker()))
	result, err := s.CallTool(context.Background(), nil, "tracker_search", nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: done
}
