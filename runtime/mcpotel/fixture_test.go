package mcpotel_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/baggage"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpotel"
)

const patience = time.Minute // only a broken test waits this long

// TestMain lets the test binary stand in for a server's program.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_SERVER") != "" {
		s, _ := newServer()
		opts := new(mcphttp.Options)
		mcphttp.Main(s, opts, mcpotel.Setup(s, opts))
	}
	m.Run()
}

// newServer has a tool for each way in which a run can end. The channel tells that
// "hang" has started.
func newServer() (*mcp.Server, chan struct{}) {
	s, started := mcp.NewServer(mcp.Options{Name: "shop", Version: "1.2.3"}), make(chan struct{}, 1)
	add := func(tool mcp.Tool, f func(context.Context) (string, error)) {
		mcp.Must(s.AddTool(tool, func(ctx context.Context, _ *mcp.Request) (*mcp.ToolResult, error) {
			text, err := f(ctx)
			return mcp.TextResult(text), err
		}))
	}
	wait := func(ctx context.Context) (string, error) {
		<-ctx.Done()
		return "", ctx.Err()
	}
	fail := func(context.Context) (string, error) { return "", errors.New("the password is hunter2") }
	add(mcp.Tool{Name: "ok"}, func(context.Context) (string, error) { return "", nil })
	add(mcp.Tool{Name: "export", Task: mcp.TaskRequired}, func(ctx context.Context) (string, error) {
		_, span := otel.Tracer("shop").Start(ctx, "query")
		span.End()
		return baggage.FromContext(ctx).Member("tenant").Value(), nil
	})
	add(mcp.Tool{Name: "fail"}, fail)
	add(mcp.Tool{Name: "task", Task: mcp.TaskRequired}, fail)
	add(mcp.Tool{Name: "ask"}, func(ctx context.Context) (string, error) { return "", mcp.Confirm(ctx, "k", "Sure?") })
	add(mcp.Tool{Name: "panic"}, func(context.Context) (string, error) { panic("hunter2") })
	add(mcp.Tool{Name: "slow", Timeout: time.Millisecond}, wait)
	add(mcp.Tool{Name: "hang"}, func(ctx context.Context) (string, error) {
		started <- struct{}{}
		return wait(ctx)
	})
	mcp.Must(s.AddPrompt(mcp.Prompt{Name: "plan"}, func(context.Context, *mcp.Request) (*mcp.PromptResult, error) { return nil, nil }))
	return s, started
}

func receive[T any](t *testing.T, c <-chan T) T {
	t.Helper()
	select {
	case v := <-c:
		return v
	case <-time.After(patience):
		t.Fatal("waited in vain")
		panic("unreachable")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
