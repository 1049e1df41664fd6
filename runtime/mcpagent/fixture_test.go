package mcpagent

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/internal/modeltest"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

// A fixture is an agent, its model, and what the agent has reported.
type fixture struct {
	*Agent
	t                  *testing.T
	model              *modeltest.Model
	shown              strings.Builder
	warnings, attached []string
}

// start returns an agent that talks to a scripted model on loopback.
func start(t *testing.T, opts Options, script ...http.HandlerFunc) *fixture {
	return startWith(t, opts, modeltest.Start(t, script...))
}

func startWith(t *testing.T, opts Options, model *modeltest.Model) *fixture {
	t.Helper()
	f := &fixture{t: t, model: model}
	e := &opts.Endpoint
	if e.Model == "" {
		e.Model = "stand-in"
	}
	// A BaseURL in the options is what follows the model's.
	if e.BaseURL = model.URL + e.BaseURL; model.URL == "" {
		e.BaseURL, e.HTTPClient = "http://model.invalid/v1", &http.Client{Transport: model}
	}
	if e.APIKey == "" {
		e.APIKey = modeltest.Key
	}
	if opts.OnText == nil {
		opts.OnText = func(text string) { f.shown.WriteString(text) }
	}
	opts.Warn = func(err error) { f.warnings = append(f.warnings, err.Error()) }
	opts.OnAttach = func(_, uri string) { f.attached = append(f.attached, uri) }
	var err error
	if f.Agent, err = New(opts); err != nil {
		t.Fatal(err)
	}
	return f
}

// onEachAPI runs a test with an endpoint of each API.
func onEachAPI(t *testing.T, test func(t *testing.T, e Endpoint)) {
	for _, api := range []API{ChatCompletions, Responses} {
		t.Run(string(api), func(t *testing.T) { test(t, Endpoint{API: api}) })
	}
}

func (f *fixture) ask(question string) string {
	f.t.Helper()
	f.attached = nil
	answer, err := f.Ask(f.t.Context(), question)
	if err != nil {
		f.t.Fatal(err)
	}
	return answer
}

func (f *fixture) fail(question, want string) error {
	f.t.Helper()
	_, err := f.Ask(f.t.Context(), question)
	if err == nil || !strings.Contains(err.Error(), want) {
		f.t.Fatalf("got error %v, want %q", err, want)
	}
	return err
}

func (f *fixture) warned(want string) {
	f.t.Helper()
	if all := strings.Join(f.warnings, "\n"); !strings.Contains(all, want) {
		f.t.Errorf("no warning has %q in:\n%s", want, all)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func connect(t *testing.T, servers ...*mcp.Server) (all []Server) {
	for _, s := range servers {
		all = append(all, Server{Client: mcptest.Connect(t, s, nil)})
	}
	return all
}

func addTool(s *mcp.Server, name string, readOnly bool, run mcp.ToolHandler) {
	tool := mcp.Tool{Name: name, Hints: mcp.ToolHints{ReadOnly: readOnly}, InputSchema: mcpjson.Raw(`{"type":"object"}`)}
	mcp.Must(s.AddTool(tool, run))
}

func returning(result *mcp.ToolResult, err error) mcp.ToolHandler {
	return func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return result, err }
}

// toolServer has echo and fail, which are read-only, and write.
func toolServer() *mcp.Server {
	s := mcp.NewServer(mcp.Options{Name: "kit", Instructions: "Echo before you write."})
	addTool(s, "echo", true, func(_ context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
		return mcp.TextResult(string(req.Arguments)), nil
	})
	addTool(s, "fail", true, returning(nil, errors.New("the disk is full")))
	addTool(s, "write", false, returning(mcp.TextResult("written"), nil))
	return s
}
