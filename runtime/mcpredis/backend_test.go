package mcpredis_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/mcpgen/mcpgen/internal/testport"
	"github.com/mcpgen/mcpgen/runtime/mcpredis"
)

type noise struct{ lines atomic.Int32 }

func (n *noise) Printf(_ context.Context, format string, args ...any) {
	if strings.HasPrefix(format, "sentinel: ") {
		return // it reports each master and sentinel that it finds
	}
	n.lines.Add(1)
	fmt.Printf("go-redis logged: "+format+"\n", args...)
}

// TestMain fails if any fault in any test makes go-redis log.
func TestMain(m *testing.M) {
	var logged noise
	redis.SetLogger(&logged)
	if status := m.Run(); status != 0 || logged.lines.Load() > 0 {
		os.Exit(1)
	}
}

func TestBadURLsAreRefusedWithoutTheirPassword(t *testing.T) {
	for url, want := range map[string]string{
		"":                                                    "must look like",
		"localhost:6379":                                      "must look like",
		"redis:s3cret@db":                                     "must look like",
		"http://:s3cret@db":                                   "must look like",
		"redis://:s3cret@db:port":                             "must look like",
		"redis://:s3cret@db/first":                            "must look like",
		"redis://:s3cret%@db":                                 "percent-encode",
		"redis://:s3cret/x@db":                                "percent-encode",
		"redis://:1/s3cret@db":                                "percent-encode",
		"redis://:1#s3cret@db":                                "percent-encode",
		"redis://:1?s3cret@db":                                "percent-encode",
		"redis://db?password=s3cret":                          "option after ?",
		"redis://:s3cret@db?pool_size=several":                "option after ?",
		"redis+ring://:s3cret@db":                             "must look like",
		"unix+cluster://:s3cret@db":                           "must look like",
		"redis+sentinel://:s3cret@a,b":                        "must look like",
		"redis+sentinel://:s3cret@a,,b/main":                  "must look like",
		"redis+sentinel://:s3cret@a,b:port/main":              "must look like",
		"redis+sentinel://:s3cret@a/main/first":               "must look like",
		"redis+sentinel://:1/s3cret@a/main":                   "percent-encode",
		"redis+sentinel://a/main?sentinel_password=s3cret%":   "option after ?",
		"redis+sentinel://:s3cret@a/main?route_randomly=true": "reads from replicas",
		"redis+cluster://:s3cret@a,b?read_only=true":          "reads from replicas",
		"redis+cluster://:s3cret@a,b/1":                       "only database 0",
		"redis+cluster://:s3cret@":                            "must look like",
		"redis+cluster://a?password=s3cret":                   "option after ?",
	} {
		_, err := mcpredis.New(url, nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("New(%q) = %v, want an error with %q and no password", url, err, want)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, opts := range map[string]mcpredis.Options{"Prefix": {Prefix: "a:{task}"}, "Timeout": {Timeout: -1}} {
		if _, err := mcpredis.New("redis://db", &opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

// failures runs each operation, and returns the errors that all must give.
func failures(t *testing.T, b *mcpredis.Backend) []error {
	t.Helper()
	errs := make([]error, 4)
	_, errs[0] = b.Create(t.Context(), "task", "x", one, time.Hour, 1)
	_, errs[1] = b.Load(t.Context(), "task", "x")
	_, errs[2] = b.Swap(t.Context(), "task", "x", one, two, time.Hour)
	_, errs[3] = b.Publish(t.Context(), "news", one)
	for i, err := range errs {
		if err == nil {
			t.Fatalf("operation %d succeeded", i)
		}
	}
	return errs
}

func TestPasswordsWorkAndStayOutOfErrors(t *testing.T) {
	addr := startRedis(t, "requirepass s3cret/#")
	is(t, true)(open(t, "redis://:s3cret%2F%23@"+addr+"\r\n", nil).Create(t.Context(), "task", "x", one, time.Hour, 1))
	for _, err := range failures(t, open(t, "redis://:s3cret@"+addr, nil)) {
		if text := err.Error(); !strings.Contains(text, "WRONGPASS") || strings.Contains(text, "s3cret") {
			t.Errorf("got %q, want the cause and no password", text)
		}
	}
}

func TestOperationsFailWhenRedisIsAbsentOrSilent(t *testing.T) {
	absent, silent := "127.0.0.1:"+testport.Reserve(t), listen(t)
	for addr, cause := range map[string]string{absent: "refused", silent.Addr().String(): ""} {
		b := open(t, "redis://:s3cret@"+addr, &mcpredis.Options{Timeout: 200 * time.Millisecond})
		b.Subscribe(t.Context(), "news", func([]byte) { t.Error("something was delivered") })
		for _, err := range failures(t, b) {
			if text := err.Error(); !strings.Contains(text, addr) || !strings.Contains(text, cause) || strings.Contains(text, "s3cret") {
				t.Errorf("got %q, want the address, %q and no password", text, cause)
			}
		}
	}
}

func TestPrefixesAndDatabasesKeepServersApart(t *testing.T) {
	url := "redis://" + startRedis(t)
	ours := open(t, url, nil)
	is(t, true)(ours.Create(t.Context(), "task", "x", one, time.Hour, 1))
	ours.Subscribe(t.Context(), "news", func([]byte) {})
	for _, theirs := range []*mcpredis.Backend{open(t, url, &mcpredis.Options{Prefix: "other"}), open(t, url+"/1", nil)} {
		holds(t, theirs, "task", "x", nil)
		is(t, true)(theirs.Create(t.Context(), "task", "x", two, time.Hour, 1))
		is(t, false)(theirs.Publish(t.Context(), "news", one))
	}
	holds(t, ours, "task", "x", one)
}

func TestExpiredRecordsLeaveNothingBehind(t *testing.T) {
	addr := startRedis(t)
	b, raw := open(t, "redis://"+addr, nil), redis.NewClient(&redis.Options{Addr: addr})
	defer raw.Close()
	is(t, true)(b.Create(t.Context(), "session", "brief", one, time.Millisecond, 9))
	is(t, true)(b.Create(t.Context(), "task", "kept", one, time.Hour, 9))
	is(t, true)(b.Create(t.Context(), "task", "brief", one, time.Millisecond, 9))
	eventually(t, "only the kept record and its index entry are left", func() bool {
		is(t, true)(b.Swap(t.Context(), "task", "kept", one, one, time.Hour))
		return len(raw.Keys(t.Context(), "*").Val()) == 2 && raw.ZCard(t.Context(), "mcp:{task}").Val() == 1
	})
}

func TestFullRedisRefusesOnlyWhatNeedsRoom(t *testing.T) {
	addr := startRedis(t)
	b, ctx := open(t, "redis://"+addr, nil), t.Context()
	large, larger := bytes.Repeat(one, 10_000), bytes.Repeat(two, 10_001)
	is(t, true)(b.Create(ctx, "task", "x", larger, time.Hour, 9))
	must(t, admin(t, addr).ConfigSet(ctx, "maxmemory", "1").Err())
	refused := func(_ bool, err error) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), "OOM") {
			t.Fatalf("got %v, want Redis's OOM error", err)
		}
	}
	refused(b.Create(ctx, "task", "y", one, time.Hour, 9))
	is(t, true)(b.Swap(ctx, "task", "x", larger, large, time.Hour))
	refused(b.Swap(ctx, "task", "x", large, larger, time.Hour))
	is(t, true)(b.Swap(ctx, "task", "x", large, one, time.Hour))
	is(t, true)(b.Swap(ctx, "task", "x", one, large[:2000], time.Hour))
	holds(t, b, "task", "x", large[:2000])
}

func TestReadWhoseReplyIsLostIsRepeated(t *testing.T) {
	link := newLink(t, startRedis(t))
	b := open(t, link.url, nil)
	is(t, true)(b.Create(t.Context(), "task", "x", one, time.Hour, 1))
	link.cutNextReply.Store(true)
	if holds(t, b, "task", "x", one); link.cutNextReply.Load() {
		t.Error("no reply was cut")
	}
}

// A retry would find its own write, and report a conflict or a full table.
func TestWriteWhoseReplyIsLostIsAnErrorNotAConflict(t *testing.T) {
	link := newLink(t, startRedis(t))
	lostReplyIsAnError(t, link, open(t, link.url+"?max_retries=5", nil))
}

func lostReplyIsAnError(t *testing.T, link *link, b *mcpredis.Backend) {
	ctx := t.Context()
	is(t, true)(b.Create(ctx, "warm", "up", one, time.Hour, 1))
	is(t, true)(b.Swap(ctx, "warm", "up", one, two, time.Hour))

	link.cutNextReply.Store(true)
	if created, err := b.Create(ctx, "task", "x", one, time.Hour, 1); err == nil {
		t.Errorf("Create = %v, want an error", created)
	}
	holds(t, b, "task", "x", one)
	link.cutNextReply.Store(true)
	if swapped, err := b.Swap(ctx, "task", "x", one, two, time.Hour); err == nil {
		t.Errorf("Swap = %v, want an error", swapped)
	}
	holds(t, b, "task", "x", two)
}

func TestSubscriptionRecoversAndReportsTheGap(t *testing.T) {
	addr := startRedis(t)
	link, sender, in := newLink(t, addr), open(t, "redis://"+addr, nil), newInbox()
	recovers := func(from string) {
		t.Helper()
		in.expect(t, gap)
		is(t, true)(sender.Publish(t.Context(), "news", []byte(from)))
		in.expect(t, from)
	}

	link.down.Store(true)
	open(t, link.url, &mcpredis.Options{Timeout: 500 * time.Millisecond}).Subscribe(t.Context(), "news", in.deliver)
	link.down.Store(false)
	recovers("being down at the start")
	link.cutNextReply.Store(true)
	recovers("a closed connection")
	link.era.Add(1)
	recovers("a silent connection")
}

func TestPingsKeepAnIdleSubscription(t *testing.T) {
	addr := startRedis(t)
	b, in := open(t, "redis://"+addr, &mcpredis.Options{Timeout: 500 * time.Millisecond}), newInbox()
	raw := redis.NewClient(&redis.Options{Addr: addr})
	defer raw.Close()
	b.Subscribe(t.Context(), "news", in.deliver)
	eventually(t, "three pings have come", func() bool {
		var pings int
		_, _ = fmt.Sscanf(raw.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_ping"), "calls=%d", &pings)
		return pings >= 3
	})
	is(t, true)(b.Publish(t.Context(), "news", one))
	in.expect(t, "one")
}

func TestCloseEndsSubscriptionsAndOperations(t *testing.T) {
	url := "redis://" + startRedis(t)
	b, other := open(t, url, nil), open(t, url, nil)
	b.Subscribe(t.Context(), "news", func([]byte) {})
	is(t, true)(other.Publish(t.Context(), "news", one))
	if err := b.Close(); err != nil {
		t.Fatal(err)
	}
	failures(t, b)
	eventually(t, "nobody listens", func() bool {
		heard, err := other.Publish(t.Context(), "news", one)
		return !heard && err == nil
	})
}

func TestUserConfinedToThePrefixCanDoEverything(t *testing.T) {
	url := "redis://notes:s3cret@" + startRedis(t, "user default off", "user notes on >s3cret ~notes:* &notes:* +@all -@dangerous") + "/2"
	b := open(t, url, &mcpredis.Options{Prefix: "notes"})
	swapNeedsTheCurrentValue(t, b, b)
	messagesArriveInOrder(t, b, b)
	failures(t, open(t, url, nil))
}
