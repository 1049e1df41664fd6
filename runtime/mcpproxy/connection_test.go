package mcpproxy_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpproxy"
)

// heard returns the changes that have reached a subscription.
func heard(t *testing.T, s *mcpclient.Subscription) string {
	var changes []string
	synctest.Wait()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for {
		change, err := s.Next(ctx)
		if err != nil {
			slices.Sort(changes)
			return strings.Join(changes, "; ")
		}
		changes = append(changes, strings.TrimSpace(string(change.Kind)+" "+change.URI))
	}
}

func subscribe(t *testing.T, c *mcpclient.Client, f mcpclient.Filter) *mcpclient.Subscription {
	t.Helper()
	s, err := c.Subscribe(t.Context(), f)
	check(t, err)
	return s
}

func TestChangesOfListsAndResourcesPassThrough(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		r := newRemote(upstream)
		r.tool("old", says(""))
		r.resource("test://a", "")
		r.resource("test://b", "")
		c := through(t, r, caller, mcpclient.Options{})
		s := subscribe(t, c, mcpclient.Filter{Tools: true, Prompts: true, URIs: []string{"test://a"}})

		r.tool("new", says(""))
		r.RemoveTool("old")
		same(t, heard(t, s), "tools/list_changed")
		same(t, toolNames(t, c), "new")

		check(t, r.EditTool("new", func(tool *mcp.Tool) { tool.Description = "Edited." }))
		same(t, heard(t, s), "tools/list_changed")
		tools, err := mcpclient.Collect(c.Tools(t.Context()))
		check(t, err)
		same(t, tools[0].Description, "Edited.")

		time.Sleep(10 * time.Minute)
		same(t, heard(t, s), "") // a refresh that finds nothing announces nothing
		check(t, errors.Join(r.ResourceChanged(t.Context(), "test://a"), r.ResourceChanged(t.Context(), "test://b")))
		same(t, heard(t, s), "resources/updated test://a")
	})
}

func TestCallersShareOneSubscriptionUntilTheLastLeaves(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(handshake), newGateway()
		r.resource("test://a", "")
		var requests record
		r.Use(func(next mcp.Handler) mcp.Handler {
			return func(ctx context.Context, req *mcp.Request) (mcp.Result, error) {
				if strings.HasSuffix(req.Method, "subscribe") {
					requests.add(req.Method)
				}
				return next(ctx, req)
			}
		})
		check(t, g.proxy(t, "", mcpproxy.Options{MaxSubscriptions: 1}).Connect(t.Context(), r.connect))
		filter := mcpclient.Filter{URIs: []string{"test://a"}}
		c := g.client(t, handshake, mcpclient.Options{})
		first, second := subscribe(t, c, filter), subscribe(t, g.client(t, modern, mcpclient.Options{}), filter)
		_, err := c.Subscribe(t.Context(), mcpclient.Filter{URIs: []string{"test://b"}})
		contains(t, err.Error(), "MaxSubscriptions")

		first.Close()
		time.Sleep(5 * time.Minute)
		same(t, requests.String(), "resources/subscribe")
		second.Close()
		time.Sleep(5 * time.Minute)
		same(t, requests.String(), "resources/subscribe; resources/unsubscribe")
	})
}

func TestUnannouncedChangesAreFoundByRefresh(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRemote(modern)
		var grown atomic.Bool
		mcp.Must(r.AddResource(mcp.Resource{URI: "test://{id}", List: func(context.Context) ([]mcp.Resource, error) {
			if grown.Load() {
				return []mcp.Resource{{URI: "test://1"}}, nil
			}
			return nil, nil
		}}, func(context.Context, *mcp.Request) (*mcp.ResourceResult, error) { return nil, nil }))
		s := subscribe(t, through(t, r, modern, mcpclient.Options{}), mcpclient.Filter{Resources: true})
		grown.Store(true)
		time.Sleep(time.Minute)
		same(t, heard(t, s), "resources/list_changed")
	})
}

func TestDeadUpstreamCostsOnlyItsOwnFeaturesAndIsReconnected(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		frail, sound, g := newRemote(upstream), newRemote(upstream), newGateway()
		var runs atomic.Int32
		frail.tool("hello", says("frail"))
		frail.tool("crash", func(context.Context) (string, error) {
			runs.Add(1)
			frail.refusing.Store(true)
			frail.cut()
			return "", nil
		})
		frail.resource("test://a", "")
		sound.tool("hello", says("sound"))
		g.mount(t, "frail", frail)
		g.mount(t, "sound", sound)
		c := g.client(t, caller, mcpclient.Options{})
		s := subscribe(t, c, mcpclient.Filter{URIs: []string{"test://a"}})

		same(t, call(t.Context(), c, "frail_crash"), `failed: the server "frail" did not answer, and may have done part of the work`)
		time.Sleep(time.Hour)
		same(t, call(t.Context(), c, "frail_hello"), `failed: the server "frail" is not available; try again later`)
		same(t, call(t.Context(), c, "sound_hello"), "sound")
		same(t, toolNames(t, c), "frail_hello frail_crash sound_hello")
		same(t, strings.Count(g.warnings.String(), "cannot connect"), 1)

		frail.refusing.Store(false)
		time.Sleep(11 * time.Second)
		same(t, call(t.Context(), c, "frail_hello"), "frail")
		same(t, runs.Load(), 1)
		same(t, heard(t, s), "resources/updated test://a") // it may have changed meanwhile
		check(t, frail.ResourceChanged(t.Context(), "test://a"))
		same(t, heard(t, s), "resources/updated test://a")
	})
}

func TestUpstreamThatIsDownAtTheStartJoinsLaterUnderTheSelection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(modern), newGateway()
		r.tool("read", says(""))
		r.tool("erase", says(""))
		r.refusing.Store(true)
		if g.proxy(t, "late", mcpproxy.Options{}).Connect(t.Context(), r.connect) == nil {
			t.Fatal("connected to a server that refuses")
		}
		g.Options.Toolsets, g.Options.ExcludeTools = []string{"late"}, []string{"other_erase"}
		_, err := g.Start()
		contains(t, err.Error(), `no tool matches "other_erase"`)

		g.Options.ExcludeTools = []string{"late_erase"}
		c := g.client(t, modern, mcpclient.Options{})
		same(t, toolNames(t, c), "")
		r.refusing.Store(false)
		time.Sleep(time.Second)
		same(t, toolNames(t, c), "late_read")
	})
}

func TestSwapLetsCallsFinishOnTheOldUpstream(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		old, next, g := newRemote(upstream), newRemote(upstream), newGateway()
		finish := make(chan struct{})
		old.tool("work", func(context.Context) (string, error) { <-finish; return "old", nil })
		next.tool("work", says("new"))
		p := g.mount(t, "", old)
		c := g.client(t, caller, mcpclient.Options{})
		s := subscribe(t, c, mcpclient.Filter{Tools: true, Prompts: true})

		inFlight := make(chan string)
		go func() { inFlight <- call(t.Context(), c, "work") }()
		synctest.Wait()
		check(t, p.Connect(t.Context(), next.connect))
		same(t, heard(t, s), "prompts/list_changed; tools/list_changed")
		same(t, call(t.Context(), c, "work"), "new")
		same(t, old.open.Load(), 1)

		close(finish)
		same(t, <-inFlight, "old")
		synctest.Wait()
		same(t, old.open.Load(), 0)

		old.refusing.Store(true)
		if p.Connect(t.Context(), old.connect) == nil {
			t.Fatal("connected to a server that refuses")
		}
		same(t, call(t.Context(), c, "work"), "new")
	})
}

func TestSuspendKeepsTheListsAndFailsCallsWithItsReason(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(modern), newGateway()
		g.Options.MaskErrors = true
		r.tool("work", says("done"))
		p := g.mount(t, "", r)
		c := g.client(t, handshake, mcpclient.Options{})

		p.Suspend(errors.New("main.go:3: undefined: x"))
		time.Sleep(time.Hour)
		same(t, r.open.Load(), 0)
		same(t, toolNames(t, c), "work")
		same(t, call(t.Context(), c, "work"), "failed: main.go:3: undefined: x")

		check(t, p.Connect(t.Context(), r.connect))
		same(t, call(t.Context(), c, "work"), "done")

		check(t, p.Close())
		same(t, toolNames(t, c), "")
		same(t, errors.Is(p.Connect(t.Context(), r.connect), mcpclient.ErrClosed), true)
		synctest.Wait()
		same(t, r.open.Load(), 0)
	})
}

func TestHoldClosesTheUpstreamAndKeepsCallsForTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		old, next, g := newRemote(modern), newRemote(modern), newGateway()
		old.tool("work", says("old"))
		next.tool("work", says("next"))
		p := g.mount(t, "", old)
		c := g.client(t, handshake, mcpclient.Options{})

		p.Hold()
		answer := make(chan string)
		go func() { answer <- call(t.Context(), c, "work") }()
		time.Sleep(time.Minute)
		same(t, old.open.Load(), 0)
		check(t, p.Connect(t.Context(), next.connect))
		same(t, <-answer, "next")
	})
}

func TestIdentifyDescribesTheServerAsItsLatestUpstream(t *testing.T) {
	eachPairing(t, func(t *testing.T, caller, upstream string) {
		g := newGateway()
		p := g.proxy(t, "", mcpproxy.Options{Identify: true})
		// The server starts between the two connections.
		for _, name := range []string{"first", "second"} {
			r := newRemote(upstream)
			r.Options.Name, r.Options.Instructions = name, "Use "+name+"."
			check(t, p.Connect(t.Context(), r.connect))
			info := g.client(t, caller, mcpclient.Options{}).Server()
			same(t, info.Name+": "+info.Instructions, name+": Use "+name+".")
		}
	})
}

func TestNewRefusesBadArguments(t *testing.T) {
	g := newGateway()
	g.proxy(t, "taken", mcpproxy.Options{})
	for prefix, want := range map[string]string{"taken": "already taken", "a b": "ASCII letters", "a{": "cannot mount"} {
		if _, err := mcpproxy.New(g.Server, prefix, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", prefix, err, want)
		}
	}
	if _, err := mcpproxy.New(g.Server, "", &mcpproxy.Options{MaxWaiting: -1}); err == nil {
		t.Error("a negative limit was accepted")
	}
}
