package e2e

import (
	"context"
	"fmt"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// listen connects a client that is told of changes to the lists.
func (f *fixture) listen() *sdk.ClientSession {
	f.client.ToolListChangedHandler = func(context.Context, *sdk.ToolListChangedRequest) {}
	f.client.PromptListChangedHandler = func(context.Context, *sdk.PromptListChangedRequest) {}
	f.client.ResourceListChangedHandler = func(context.Context, *sdk.ResourceListChangedRequest) {}
	c := f.connect("ann")
	if f.revision == modern {
		f.await(f.received, "acknowledged")
	}
	return c
}

// awaitList waits for the notification after which a list is as wanted.
func (f *fixture) awaitList(kind string, c *sdk.ClientSession, list func(*sdk.ClientSession) string, want string) {
	f.Helper()
	for f.await(f.received, kind+"/list_changed"); list(c) != want; {
		f.await(f.received, kind+"/list_changed")
	}
}

func TestLaterChangesReachClients(t *testing.T) {
	each(t, func(f *fixture) {
		c := f.listen()
		f.must(f.server.ToolListChanged(f.Context()))
		f.await(f.received, "tools/list_changed")

		f.tool("late", func(context.Context) (string, error) { return "late", nil })
		f.awaitList("tools", c, f.tools, "book late native quote")
		equal(f, f.call(c, "late", `{}`), "late")
		f.server.RemoveTool("quote")
		f.awaitList("tools", c, f.tools, "book late native")
		f.contains(f.call(c, "price", `{}`), "error: ")

		f.server.RemovePrompt("plan")
		f.awaitList("prompts", c, f.prompts, "native")

		f.server.RemoveResource("travel://tickets/{id}")
		f.awaitList("resources", c, f.templates, "native://many/{id}")
		f.contains(f.read(c, "travel://tickets/1"), "not found")
		f.resource(mcp.Resource{URI: "travel://tickets/{id}"})
		f.awaitList("resources", c, f.templates, "native://many/{id} travel://tickets/{id}")
		equal(f, f.read(c, "travel://tickets/1"), "travel://tickets/1")
	})
}

func TestALaterClashLeavesTheNativeFeature(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h, false, legacy)
		c := f.listen()
		f.tool("native", func(context.Context) (string, error) { return "ours", nil })
		f.await(f.errorLog, `the tool "native" cannot be attached`)
		f.server.RemoveTool("native")
		f.server.RemoveTool("book")
		f.awaitList("tools", c, f.tools, "native quote")
		equal(f, f.call(c, "native", `{}`), "native")
		equal(f, len(f.errorLog), 0)
	})
}

func (f *fixture) subscribe(c *sdk.ClientSession, uri string) {
	f.Helper()
	f.must(c.Subscribe(f.Context(), &sdk.SubscribeParams{URI: uri}))
	if f.revision == modern {
		f.await(f.received, "acknowledged")
	}
}

func TestUpdatesReachOnlyThoseWhoMayKnow(t *testing.T) {
	each(t, func(f *fixture) {
		f.resource(mcp.Resource{URI: "travel://secret"})
		judged := make(lines, 10)
		f.server.UseFilter(func(_ context.Context, feature *mcp.Feature) bool {
			judged <- feature.Name
			return feature.Name != "travel://secret"
		})
		c := f.connect("ann")
		f.subscribe(c, "travel://secret")
		f.subscribe(c, "travel://tickets/1")
		f.await(judged, "tickets")

		f.must(f.server.ResourceChanged(f.Context(), "travel://secret"))
		f.await(judged, "secret")
		f.must(f.server.ResourceChanged(f.Context(), "travel://tickets/2"))
		f.must(f.server.ResourceChanged(f.Context(), "travel://tickets/1"))
		update := f.await(f.received, "resources/updated")
		f.contains(update, `"travel://tickets/1"`)
		if f.revision == modern {
			f.contains(update, "subscriptionId")
		}
	})
}

func TestASubscriptionEndsWithItsSessionOrOnRequest(t *testing.T) {
	each(t, func(f *fixture) {
		ended := make(lines, 10)
		// For a change, a filter's context is the subscription's own.
		watching := make(chan bool, 1)
		f.server.UseFilter(func(ctx context.Context, _ *mcp.Feature) bool {
			select {
			case <-watching:
				context.AfterFunc(ctx, func() { ended <- "ended" })
			default:
			}
			return true
		})
		c := f.connect("ann")
		for _, end := range []func() error{
			func() error { return c.Unsubscribe(f.Context(), &sdk.UnsubscribeParams{URI: "travel://tickets/1"}) },
			c.Close,
		} {
			f.subscribe(c, "travel://tickets/1")
			watching <- true
			f.must(f.server.ResourceChanged(f.Context(), "travel://tickets/1"))
			f.await(f.received, "resources/updated")
			equal(f, len(ended), 0)
			f.must(end())
			f.await(ended, "ended")
		}
	})
}

func TestASubscriptionNeedsTheResourcesScopes(t *testing.T) {
	eachHost(t, func(t *testing.T, h host) {
		f := newFixture(t, h, true, legacy)
		f.resource(mcp.Resource{URI: "travel://accounts", Scopes: []string{"refunds"}})
		err := f.connect("ann").Subscribe(f.Context(), &sdk.SubscribeParams{URI: "travel://accounts"})
		if f.isMCPGo() {
			f.await(f.errorLog, "insufficient scope")
		} else {
			f.contains(fmt.Sprint(err), "insufficient scope")
		}
	})
}
