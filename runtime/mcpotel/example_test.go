package mcpotel_test

import (
	"context"
	"fmt"
	"log"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpotel"
)

func ExampleSetup() {
	s, opts := mcp.NewServer(mcp.Options{Name: "shop"}), new(mcphttp.Options)
	mcphttp.Main(s, opts, mcpotel.Setup(s, opts))
}

func ExampleInstrument() {
	recorder := tracetest.NewSpanRecorder()
	s := mcp.NewServer(mcp.Options{})
	mcpotel.Instrument(s, &mcpotel.Options{TracerProvider: sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(recorder))})
	mcp.Must(s.AddTool(mcp.Tool{Name: "greet"}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult("hello"), nil
	}))

	if _, err := s.CallTool(context.Background(), nil, "greet", nil); err != nil {
		log.Fatal(err)
	}
	fmt.Println(recorder.Ended()[0].Name())
	// Output: tools/call greet
}
