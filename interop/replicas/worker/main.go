// Worker is the server that the tests of outages put under load. It also builds
// against the previous release.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpredis"
)

// job works for "millis", and returns its "label" followed by "bytes" of padding.
// It prints its start and its end, so that a test can count the runs.
func job(ctx context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
	label, _ := req.Arguments.Get("label").Text()
	millis, _ := req.Arguments.Get("millis").Int()
	bytes, _ := req.Arguments.Get("bytes").Int()
	fmt.Fprintln(os.Stderr, "started", label)
	select {
	case <-time.After(time.Duration(millis) * time.Millisecond):
		fmt.Fprintln(os.Stderr, "finished", label)
		return mcp.TextResult("done " + label + "." + strings.Repeat("x", int(bytes))), nil
	case <-ctx.Done():
		fmt.Fprintln(os.Stderr, "cancelled", label)
		return nil, ctx.Err()
	}
}

func main() {
	s := mcp.NewServer(mcp.Options{Name: "worker"})
	mcp.Must(s.AddTool(mcp.Tool{Name: "job", InputSchema: mcpjson.Raw(`{"type":"object"}`), Task: mcp.TaskOptional}, job))
	url := flag.String("redis", "", "the `url` of Redis")
	mcphttp.Main(s, nil, func() (err error) {
		s.Options.Backend, err = mcpredis.New(*url, &mcpredis.Options{Timeout: 10 * time.Second}) // a busy machine is no outage
		return err
	})
}
