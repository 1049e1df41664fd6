package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"example.com/calls/calculator"
	"example.com/calls/conformance"
	"example.com/calls/everything"
	"example.com/calls/filesystem"
	"example.com/calls/library"
	"example.com/calls/lineproto"
	"example.com/calls/news"
	"example.com/calls/orders"
	"example.com/calls/tracker"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

//go:embed servers.json
var serversJSON []byte

var servers struct {
	Commands       map[string][]string
	Library, Files string
}

func init() { mcp.Must(json.Unmarshal(serversJSON, &servers)) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t *testing.T, name string, opts *mcpclient.Options) *mcpclient.Client {
	command := servers.Commands[name]
	c := must(mcpclient.Start(t.Context(), mcpclient.Command{Path: command[0], Args: command[1:]}, opts))
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func contains(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("no %q in %q", want, got)
	}
}

// failure returns the text of a tool's failure.
func failure[T any](_ T, err error) string {
	if e, ok := errors.AsType[*mcpclient.ToolError](err); ok {
		return e.Result.Text()
	}
	panic(fmt.Sprint("want a ToolError, got ", err))
}

func TestEverything(t *testing.T) {
	ctx, c := t.Context(), everything.New(start(t, "everything", &mcpclient.Options{
		Sample: func(_ context.Context, req mcp.SampleRequest) (*mcp.SampleResult, error) {
			return &mcp.SampleResult{Model: "parrot", Content: req.Messages[0].Content}, nil
		},
	}))
	contains(t, must(c.GetSum(ctx, everything.GetSumArgs{A: 2, B: 0.5})).Text(), "2.5")
	weather := must(c.GetStructuredContent(ctx, everything.GetStructuredContentArgs{Location: everything.GetStructuredContentLocationChicago}))
	equal(t, *weather, everything.GetStructuredContentResult{Temperature: 36, Conditions: "Light rain / drizzle", Humidity: 82})
	contains(t, failure(c.GetStructuredContent(ctx, everything.GetStructuredContentArgs{Location: "Oslo"})), "location")
	contains(t, must(c.TriggerSamplingRequest(ctx, everything.TriggerSamplingRequestArgs{Prompt: "hi"})).Text(), "parrot")

	var steps []float64
	following := c.WithOptions(&mcpclient.CallOptions{Progress: func(p mcpclient.Progress) { steps = append(steps, p.Done) }})
	must(following.TriggerLongRunningOperation(ctx, everything.TriggerLongRunningOperationArgs{Duration: new(0.02), Steps: new(2.0)}))
	equal(t, steps, []float64{1, 2})

	contains(t, must(c.ReadDynamicTextResource(ctx, everything.ReadDynamicTextResourceArgs{ResourceID: "7"})).Contents[0].Text, "Resource 7")
	contains(t, must(c.ArgsPrompt(ctx, everything.ArgsPromptArgs{City: "Oslo"})).Messages[0].Content.Text, "Oslo")
}

func TestFilesystem(t *testing.T) {
	ctx, c := t.Context(), filesystem.New(start(t, "filesystem", nil))
	path := filepath.Join(servers.Files, "笔记.png")
	must(c.WriteFile(ctx, filesystem.WriteFileArgs{Path: path, Content: "one\ntwo\n"}))
	must(c.EditFile(ctx, filesystem.EditFileArgs{Path: path, Edits: []filesystem.EditFileEdit{{OldText: "one", NewText: "uno"}}}))
	equal(t, must(c.ReadTextFile(ctx, filesystem.ReadTextFileArgs{Path: path, Head: new(1.0)})).Content, "uno")
	equal(t, must(c.ReadMediaFile(ctx, filesystem.ReadMediaFileArgs{Path: path})).Content, []filesystem.ReadMediaFileResultContentItem{
		filesystem.ReadMediaFileResultContentItemWithData{Type: "image", Data: "dW5vCnR3bwo=", MIMEType: "image/png"},
	})
	contains(t, failure(c.ReadTextFile(ctx, filesystem.ReadTextFileArgs{Path: path + "x"})), "ENOENT")
}

func TestGoSDK(t *testing.T) {
	conn := must(mcpclient.Dial(t.Context(), servers.Library, nil))
	defer conn.Close()
	ctx, c := t.Context(), library.New(conn)
	sent := library.ShelveArgs{
		Title: "Njála", Authors: []library.Author{{Name: "Unknown"}, {Name: "Cook", Born: new(int64(1932))}},
		Copies: map[string]int64{"main": 2}, Pages: new(int64(384)),
	}
	equal(t, library.ShelveArgs(*must(c.Shelve(ctx, sent))), sent)
	contains(t, failure(c.Shelve(ctx, library.ShelveArgs{})), "a book needs a title")
	equal(t, must(c.ReadBook(ctx, library.ReadBookArgs{Title: "a b/c"})).Contents[0].Text, "books://a%20b%2Fc")
	equal(t, must(c.ReviewPrompt(ctx, library.ReviewPromptArgs{Title: "Njála"})).Messages[0].Content.Text, "Njála")
}

func TestCalculator(t *testing.T) {
	for _, revision := range []string{"2024-11-05", "2025-11-25", "2026-07-28"} {
		ctx, c := t.Context(), calculator.New(start(t, "calculator", &mcpclient.Options{Protocol: revision}))
		equal(t, must(c.Add(ctx, calculator.AddArgs{A: 2, B: 3})), 5)
		contains(t, failure(c.Divide(ctx, calculator.DivideArgs{A: 1})), "zero")
		contains(t, must(c.ReadConstant(ctx, calculator.ReadConstantArgs{Name: "pi"})).Contents[0].Text, "3.14")
	}
}

func TestConformance(t *testing.T) {
	ctx, c := t.Context(), conformance.New(start(t, "conformance", &mcpclient.Options{
		Ask: func(context.Context, mcpclient.Form) (any, error) {
			return map[string]any{"name": "李雷", "confirm": true}, nil
		},
	}))
	// It runs as a task, and asks twice.
	equal(t, must(c.MultiInput(ctx)), []conformance.MultiInputResultItem{{Name: "李雷", Confirm: true}, {Name: "李雷", Confirm: true}})
	contains(t, string(must(c.ReadPixel(ctx)).Contents[0].Blob), "\x89PNG")
}

func TestLineproto(t *testing.T) {
	c := lineproto.New(mcptest.Connect(t, NewMCPServer(), nil))
	equal(t, must(c.Add(t.Context(), lineproto.AddArgs{A: 2, B: 3})), 5)
}

func TestNews(t *testing.T) {
	ctx, c := t.Context(), news.New(start(t, "news", nil))
	text := must(c.ReadNews(ctx, news.ReadNewsArgs{Industry: "新能源"})).Contents[0].Text
	contains(t, text, "海上风电")
	must(c.SaveText(ctx, news.SaveTextArgs{Name: "digest.md", Text: text}))
	equal(t, string(must(os.ReadFile(filepath.Join(servers.Files, "digest.md")))), text)
}

func TestOrders(t *testing.T) {
	ctx, c := t.Context(), orders.New(start(t, "orders", nil))
	order := must(c.PlaceOrder(ctx, orders.PlaceOrderArgs{Sku: "mug", Quantity: new(int64(2))}))
	equal(t, *order, orders.Order{ID: 1, Sku: "mug", Quantity: 2, Cents: 2400, Status: orders.OrderStatusPlaced})
	equal(t, must(c.ListOrders(ctx, orders.ListOrdersArgs{})), []orders.Order{*order})
}

func TestTracker(t *testing.T) {
	ctx, c := t.Context(), tracker.New(start(t, "tracker", nil))
	issue := must(c.CreateIssue(ctx, tracker.CreateIssueArgs{Title: "Fix the door", Priority: new(tracker.PriorityHigh)}))
	issue = must(c.UpdateIssue(ctx, tracker.UpdateIssueArgs{ID: issue.ID, Changes: []tracker.Change{tracker.ChangeMove{Status: tracker.StatusClosed}}}))
	equal(t, issue.Status, tracker.StatusClosed)
	found := must(c.SearchIssues(ctx, tracker.SearchIssuesArgs{Filter: &tracker.Filter{Not: &tracker.Filter{Status: new(tracker.StatusOpen)}}}))
	equal(t, found.Issues, []tracker.Issue{*issue})
}
