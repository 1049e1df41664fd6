package mcpagent_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/http/httptest"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpagent"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func Example() {
	ctx := context.Background()
	// A real program would use mcpclient.Start or Dial, and EndpointFromEnv.
	client, model := weatherClient(ctx), scriptedModel()
	defer client.Close()
	defer model.Close()

	agent, err := mcpagent.New(mcpagent.Options{
		Endpoint: mcpagent.Endpoint{BaseURL: model.URL, Model: "scripted"},
		Servers:  []mcpagent.Server{{Client: client}},
		OnResult: func(call mcpagent.Call, text string, _ bool) { fmt.Printf("%s: %s\n", call.Tool.Name, text) },
	})
	if err != nil {
		log.Fatal(err)
	}
	answer, err := agent.Ask(ctx, "Do I need an umbrella?")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
	// Output:
	// forecast: rain
	// Yes, take one.
}

func weatherClient(ctx context.Context) *mcpclient.Client {
	server := mcp.NewServer(mcp.Options{Name: "weather"})
	mcp.Must(server.AddTool(mcp.Tool{Name: "forecast", Hints: mcp.ToolHints{ReadOnly: true}},
		func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return mcp.TextResult("rain"), nil }))
	near, far := net.Pipe()
	go func() { _ = server.Serve(ctx, far, far) }()
	client, err := mcpclient.Connect(ctx, near, near, nil)
	if err != nil {
		log.Fatal(err)
	}
	return client
}

func scriptedModel() *httptest.Server {
	replies := make(chan http.HandlerFunc, 2)
	replies <- modeltest.Call("forecast {}")
	replies <- modeltest.Say("Yes, take one.")
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (<-replies)(w, r) }))
}

// firstTool stands for another provider: it calls the first tool, and repeats its result.
type firstTool struct{}

func (firstTool) Reply(_ context.Context, req *mcpagent.Request) (*mcpagent.Reply, error) {
	if last := req.Messages[len(req.Messages)-1]; len(last.Calls) > 0 {
		return &mcpagent.Reply{Text: "Expect " + last.Calls[0].Result + "."}, nil
	}
	return &mcpagent.Reply{Calls: []mcpagent.FunctionCall{{Name: req.Functions[0].Name}}}, nil
}

func ExampleModel() {
	ctx := context.Background()
	client := weatherClient(ctx)
	defer client.Close()

	agent, err := mcpagent.New(mcpagent.Options{
		Model:   firstTool{},
		Servers: []mcpagent.Server{{Client: client}},
		OnText:  func(text string) { fmt.Print(text) },
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := agent.Ask(ctx, "What will the weather be?"); err != nil {
		log.Fatal(err)
	}
	// Output: Expect rain.
}
