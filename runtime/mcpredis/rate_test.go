package mcpredis_test

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcprate"
	"github.com/mcpgen/mcpgen/runtime/mcpredis"
)

func TestReplicasShareARateLimit(t *testing.T) {
	t.Run("single", func(t *testing.T) { shareARateLimit(t, "redis://"+startRedis(t)) })
	t.Run("cluster", func(t *testing.T) { shareARateLimit(t, "redis+cluster://"+startCluster(t, "", "", "")[0]) })
}

func limitedReplica(t *testing.T, url string, log *strings.Builder) *mcp.Server {
	s := mcp.NewServer(mcp.Options{Backend: open(t, url, &mcpredis.Options{Timeout: patience}), StateKey: make([]byte, 32), ErrorLog: log})
	tool := mcp.Tool{Name: "t", Hooks: []mcp.Hook{mcprate.Limit(mcprate.Rate{Count: 7, Per: 24 * time.Hour})}}
	must(t, s.AddTool(tool, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return nil, nil }))
	return s
}

// allowedCalls makes 20 calls at once, spread over the replicas.
func allowedCalls(t *testing.T, subject string, replicas ...*mcp.Server) int32 {
	var allowed atomic.Int32
	var wg sync.WaitGroup
	for i := range 20 {
		wg.Go(func() {
			if result, err := replicas[i%len(replicas)].CallTool(t.Context(), &mcp.Caller{Subject: subject}, "t", nil); err != nil {
				t.Error(err)
			} else if !result.IsError {
				allowed.Add(1)
			}
		})
	}
	wg.Wait()
	return allowed.Load()
}

func shareARateLimit(t *testing.T, url string) {
	a, b := limitedReplica(t, url, new(strings.Builder)), limitedReplica(t, url, new(strings.Builder))
	for caller := range 10 { // enough to reach every shard
		if n := allowedCalls(t, strconv.Itoa(caller), a, b); n != 7 {
			t.Errorf("caller %d was allowed %d calls", caller, n)
		}
	}
}

func TestRateLimitHoldsLocallyWhileRedisIsDown(t *testing.T) {
	var log strings.Builder
	link := newLink(t, startRedis(t))
	link.down.Store(true)
	if n := allowedCalls(t, "ann", limitedReplica(t, link.url, &log)); n != 7 || strings.Count(log.String(), "counted by this replica alone") != 1 {
		t.Errorf("%d calls were allowed, and the log has %s", n, &log)
	}
}

func TestBucketRefillsAndLeavesNothingBehind(t *testing.T) {
	addr := startRedis(t)
	b := open(t, "redis://"+addr, &mcpredis.Options{Timeout: patience})
	take := func(key string, per time.Duration) time.Duration {
		wait, err := b.Take(t.Context(), key, 1, per)
		must(t, err)
		return wait
	}
	for range 2 {
		eventually(t, "there is a token", func() bool { return take("quick", 20*time.Millisecond) == 0 })
	}
	eventually(t, "the key expires", func() bool { return admin(t, addr).DBSize(t.Context()).Val() == 0 })
	if first, second := take("slow", time.Hour), take("slow", time.Hour); first != 0 || second < 50*time.Minute || second > time.Hour {
		t.Errorf("the waits are %v and %v", first, second)
	}
}
