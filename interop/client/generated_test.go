package client

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/internal/scratch"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
)

// The clients are generated in a new module, whose tests then call each server.
func TestGeneratedClientsCallRealServers(t *testing.T) {
	dir := t.TempDir()
	files, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	library := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return sdkLibrary() }, nil))
	t.Cleanup(library.Close)
	commands := map[string][]string{
		"everything":  judge.Node(t, judge.Script(t, judge.Everything), "stdio").Args,
		"filesystem":  judge.Node(t, judge.Script(t, judge.Filesystem), files).Args,
		"calculator":  {judge.Build(t, "examples/calculator")},
		"conformance": {judge.Build(t, "examples/conformance")},
		"news":        {judge.Build(t, "examples/news"), "--dir", files},
		"orders":      {judge.Build(t, "examples/orders"), "--database", filepath.Join(files, "orders.db")},
		"tracker":     {judge.Build(t, "examples/tracker")},
	}
	servers, err := json.Marshal(args{"commands": commands, "library": library.URL, "files": files})
	check(t, err)
	read := func(name string) string {
		text, err := os.ReadFile(judge.Path(name))
		check(t, err)
		return string(text)
	}
	check(t, scratch.Module(dir, "example.com/calls"))
	check(t, scratch.WriteFiles(dir, map[string]string{
		"servers.json":  string(servers),
		"calls_test.go": read("interop/client/testdata/calls_test.go"),
		// This example's program speaks a protocol of its own, so its server is called in memory.
		"tools.go":   read("examples/lineproto/tools.go"),
		"mcp_gen.go": read("examples/lineproto/mcp_gen.go"),
	}))

	run := func(program string, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s %q: %v\n%s", program, args, err, out)
		}
	}
	mcpgen := judge.Build(t, "cmd/mcpgen")
	generate := func(name string, server ...string) {
		t.Helper()
		run(mcpgen, append([]string{"client", "--fail-on-warning", "-o", name}, server...)...)
	}
	generate("lineproto", ".")
	generate("library", "--url", library.URL)
	for name, command := range commands {
		generate(name, append([]string{"--"}, command...)...)
	}
	run("go", "test", "-count=1", "-vet=off", ".")
}

// sdkLibrary has the schemas that the official SDK infers from Go types.
func sdkLibrary() *sdk.Server {
	type author struct {
		Name string `json:"name" jsonschema:"As printed."`
		Born *int   `json:"born"`
	}
	type book struct {
		Title   string         `json:"title"`
		Authors []author       `json:"authors"`
		Copies  map[string]int `json:"copies,omitempty"`
		Pages   uint16         `json:"pages,omitempty"`
	}
	s := sdk.NewServer(&sdk.Implementation{Name: "library"}, &sdk.ServerOptions{PageSize: 1})
	sdk.AddTool(s, &sdk.Tool{Name: "shelve"}, func(_ context.Context, _ *sdk.CallToolRequest, b book) (*sdk.CallToolResult, book, error) {
		if b.Title == "" {
			return nil, b, errors.New("a book needs a title")
		}
		return nil, b, nil
	})
	s.AddResourceTemplate(&sdk.ResourceTemplate{URITemplate: "books://{title}", Name: "book"}, func(_ context.Context, req *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: req.Params.URI, Text: req.Params.URI}}}, nil
	})
	s.AddPrompt(&sdk.Prompt{Name: "review", Arguments: []*sdk.PromptArgument{{Name: "title", Required: true}}}, func(_ context.Context, req *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: req.Params.Arguments["title"]}}}}, nil
	})
	return s
}
