package mcpproxy_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpproxy"
)

// answering returns a connector to r, whose answers are those of a function unless it
// returns "".
func (r *remote) answering(answer func(ctx context.Context, req *mcpclient.Request) string) mcpproxy.Connector {
	return func(ctx context.Context, opts *mcpclient.Options) (*mcpclient.Client, error) {
		opts.Interceptors = append(opts.Interceptors, func(next mcpclient.Sender) mcpclient.Sender {
			return func(ctx context.Context, req *mcpclient.Request) (mcpjson.Raw, error) {
				if result := answer(ctx, req); result != "" {
					return mcpjson.Raw(result), nil
				}
				return next(ctx, req)
			}
		})
		return r.connect(ctx, opts)
	}
}

func TestUpstreamThatAnnouncesAChangeWheneverItIsListedIsPaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRemote(handshake)
		r.tool("work", says(""))
		var lists atomic.Int32
		check(t, newGateway().proxy(t, "", mcpproxy.Options{}).Connect(t.Context(), r.answering(func(ctx context.Context, req *mcpclient.Request) string {
			if req.Method == "tools/list" && lists.Add(1) < 1000 {
				_ = r.ToolListChanged(ctx)
			}
			return ""
		})))
		time.Sleep(30 * time.Second)
		if n := lists.Load(); n < 30 || n > 45 {
			t.Errorf("listed %d times in 30 s, want a burst and then one a second", n)
		}
	})
}

func TestListThatCannotBeReadCostsOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(modern), newGateway()
		r.tool("work", says("done"))
		check(t, g.proxy(t, "", mcpproxy.Options{}).Connect(t.Context(), r.answering(func(_ context.Context, req *mcpclient.Request) string {
			return map[string]string{"resources/list": `{"resources":[],"nextCursor":"again"}`}[req.Method]
		})))
		same(t, call(t.Context(), g.client(t, modern, mcpclient.Options{}), "work"), "done")
		contains(t, g.warnings.String(), "listing resources: the pages")
	})
}

func TestRespelledNameGivesWayToTheToolThatHasIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(modern), newGateway()
		r.tool("a_b", says("the right one"))
		check(t, g.proxy(t, "", mcpproxy.Options{}).Connect(t.Context(), r.answering(func(_ context.Context, req *mcpclient.Request) string {
			return map[string]string{"tools/list": `{"tools":[{"name":"a b"},{"name":"a_b"},{"name":"a/b"}]}`}[req.Method]
		})))
		same(t, call(t.Context(), g.client(t, modern, mcpclient.Options{}), "a_b"), "the right one")
	})
}

func TestFeatureThatGivesWayIsWarnedOfOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, g := newRemote(modern), newGateway()
		r.tool("work", says(""))
		check(t, g.proxy(t, "", mcpproxy.Options{}).Connect(t.Context(), r.answering(func(_ context.Context, req *mcpclient.Request) string {
			return map[string]string{
				"tools/list":   `{"tools":[{"name":"a b"},{"name":"a_b"},{"name":"a/b"},{"name":"c d"}]}`,
				"prompts/list": `{"prompts":[{"name":"e f"},{"name":"e/f"}]}`,
			}[req.Method]
		})))
		time.Sleep(3 * time.Minute) // the lists are fetched again meanwhile
		same(t, g.warnings.String(), `the upstream server: these are not offered, as their names are taken or too long: ["a b" "a/b" "e/f"]`)
	})
}

func TestHungUpstreamDoesNotHoldUpAnothersUnlistedResource(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hung, sound, g := newRemote(modern), newRemote(modern), newGateway()
		hung.resource("test://hung", "")
		sound.resource("test://sound", "")
		var hanging atomic.Bool
		check(t, g.proxy(t, "hung", mcpproxy.Options{}).Connect(t.Context(), hung.answering(func(ctx context.Context, req *mcpclient.Request) string {
			if hanging.Load() {
				<-ctx.Done()
			} else if req.Method == "resources/read" {
				return `{"contents":[{"uri":"test://unlisted","text":"hung"}]}`
			}
			return ""
		})))
		check(t, g.proxy(t, "sound", mcpproxy.Options{}).Connect(t.Context(), sound.answering(func(_ context.Context, req *mcpclient.Request) string {
			return map[string]string{"resources/read": `{"contents":[{"uri":"test://unlisted","text":"sound"}]}`}[req.Method]
		})))
		c := g.client(t, modern, mcpclient.Options{})
		for _, want := range []string{"sound", "hung"} {
			hanging.Store(want == "sound")
			time.Sleep(150 * time.Second)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			read, err := c.ReadResource(ctx, "test://unlisted", nil)
			cancel()
			check(t, err)
			same(t, read.Contents[0].Text, want)
		}
	})
}
