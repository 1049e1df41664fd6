package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

// TestMain lets the test binary act as the client that the suite runs, and as
// a peer's server on standard input and output.
func TestMain(m *testing.M) {
	var err error
	switch scenario := os.Getenv("MCP_CONFORMANCE_SCENARIO"); {
	case strings.HasPrefix(scenario, "sep-2640-"):
		err = useSkills(context.Background(), os.Args[len(os.Args)-1], scenario)
	case scenario != "":
		err = exercise(context.Background(), os.Args[len(os.Args)-1])
	case os.Getenv("PEER") != "":
		err = peers[os.Getenv("PEER")].stdio()
	default:
		m.Run()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// runSuite runs scenarios side by side, with this binary as the client.
func runSuite(t *testing.T, args ...string) judge.Report {
	return judge.RunSuite(t, "client", append(args, "--command", self(t), "--timeout", "300000")...)
}

func TestConformanceScenarios(t *testing.T) {
	reports := map[string]judge.Report{
		"2025-03-26": runSuite(t, "--spec-version", "2025-03-26", "--suite", "backcompat"),
		"2025-06-18": runSuite(t, "--spec-version", "2025-06-18", "--suite", "auth"),
	}
	for _, revision := range judge.Revisions {
		t.Run(revision, func(t *testing.T) {
			report := runSuite(t, "--requirements", revision)
			// It measures how long the client waits, so its verdict is from a run alone.
			if _, ok := report["sse-retry"]; ok {
				report["sse-retry"] = runSuite(t, "--spec-version", revision, "--scenario", "sse-retry")["sse-retry"]
			}
			report.Require(t, judge.Scenarios(t, "client", revision), "auth/*")
			reports[revision] = report
		})
	}
	requireSignIns(t, reports)
}

type toolCall struct {
	Name      string
	Arguments any
}

// exercise uses all that a server offers. It is told neither the scenario nor
// the revision: only credentials, and the calls where the suite dictates them.
func exercise(ctx context.Context, url string) error {
	var given struct {
		credentials
		ToolCalls []toolCall
	}
	if text := os.Getenv("MCP_CONFORMANCE_CONTEXT"); text != "" {
		if err := json.Unmarshal([]byte(text), &given); err != nil {
			return err
		}
	}
	signIn, err := given.transport(url)
	if err != nil {
		return err
	}
	c, err := mcpclient.Dial(ctx, url, &mcpclient.Options{
		HTTPClient:   signIn.Client(),
		ProbeTimeout: time.Minute, // the mocks share one busy process
		Ask:          func(context.Context, mcpclient.Form) (any, error) { return nil, nil },
		Roots:        func(context.Context) ([]mcp.Root, error) { return nil, nil },
		Sample:       sample,
	})
	if err != nil {
		return err
	}
	defer c.Close()

	tools, err := mcpclient.Collect(c.Tools(ctx))
	if err != nil {
		return err
	}
	if given.ToolCalls == nil {
		given.ToolCalls = callsOf(tools)
	}
	for _, call := range given.ToolCalls {
		_, err := c.CallTool(ctx, call.Name, call.Arguments, nil)
		if _, refused := errors.AsType[*mcp.Error](err); err != nil && !refused {
			return err
		}
	}

	for r, err := range c.Resources(ctx) {
		if err == nil {
			_, err = c.ReadResource(ctx, r.URI, nil)
		}
		if err != nil {
			return err
		}
	}
	for p, err := range c.Prompts(ctx) {
		if err == nil {
			_, err = c.GetPrompt(ctx, p.Name, nil, nil)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// callsOf makes up a call of each tool. One whose argument is a schema gets the
// first tool's, to show that it came through whole.
func callsOf(tools []mcp.Tool) (calls []toolCall) {
	for _, tool := range tools {
		args := map[string]any{}
		for name, property := range tool.InputSchema.Get("properties").Members() {
			switch kind, _ := property.Get("type").Text(); {
			case name == "schema":
				args[name] = tools[0].InputSchema
			case kind == "number":
				args[name] = 2
			case kind == "string":
				args[name] = "text"
			}
		}
		calls = append(calls, toolCall{tool.Name, args})
	}
	return calls
}
