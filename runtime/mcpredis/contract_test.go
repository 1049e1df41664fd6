package mcpredis_test

import (
	"bytes"
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpredis"
)

// contract is what mcp.Backend promises. a and b are two replicas' views of
// one empty backend.
var contract = map[string]func(t *testing.T, a, b mcp.Backend){
	"records are shared, byte for byte":         recordsAreShared,
	"Swap needs the current value":              swapNeedsTheCurrentValue,
	"the limit counts live records of one kind": limitCountsLiveRecords,
	"Swap replaces the time to live":            swapReplacesTimeToLive,
	"racing creators cannot pass the limit":     racingCreators,
	"racing writers lose no update":             racingWriters,
	"messages reach every subscriber in order":  messagesArriveInOrder,
	"a subscription ends with its context":      subscriptionEnds,
	"Count finds the next record to expire":     countFindsTheNextToExpire,
	"one caller cannot shut out the others":     othersStillGetIn,
}

func TestMemoryKeepsTheContract(t *testing.T) {
	for name, test := range contract {
		t.Run(name, func(t *testing.T) {
			memory := new(store.Memory)
			test(t, memory, memory)
		})
	}
}

func TestRedisKeepsTheContract(t *testing.T) { keepsTheContract(t, "redis://"+startRedis(t)) }

func keepsTheContract(t *testing.T, url string) {
	for name, test := range contract {
		t.Run(name, func(t *testing.T) {
			opts := &mcpredis.Options{Prefix: name, Timeout: patience}
			test(t, open(t, url, opts), open(t, url, opts))
		})
	}
}

var one, two = []byte("one"), []byte("two")

func load(t *testing.T, b mcp.Backend, kind, id string) []byte {
	t.Helper()
	value, err := b.Load(t.Context(), kind, id)
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func holds(t *testing.T, b mcp.Backend, kind, id string, want []byte) {
	t.Helper()
	if got := load(t, b, kind, id); !bytes.Equal(got, want) || (got == nil) != (want == nil) {
		t.Fatalf("%s %q holds %.40q (nil: %t), want %.40q", kind, id, got, got == nil, want)
	}
}

func recordsAreShared(t *testing.T, a, b mcp.Backend) {
	for id, value := range map[string][]byte{
		"plain": one, "": two, "empty": {}, "}:* \r\n日本": []byte("\x00\xff\r\n"), "large": bytes.Repeat(one, 1<<20),
	} {
		holds(t, b, "task", id, nil)
		given := bytes.Clone(value)
		is(t, true)(a.Create(t.Context(), "task", id, given, time.Hour, 10))
		clear(given)
		holds(t, b, "task", id, value)
		holds(t, b, "session", id, nil)
	}
}

func swapNeedsTheCurrentValue(t *testing.T, a, b mcp.Backend) {
	ctx := t.Context()
	is(t, false)(b.Swap(ctx, "task", "x", nil, one, time.Hour))
	is(t, true)(a.Create(ctx, "task", "x", one, time.Hour, 1))
	is(t, false)(b.Swap(ctx, "task", "x", two, two, time.Hour))
	is(t, false)(b.Swap(ctx, "task", "x", two, nil, 0))
	holds(t, a, "task", "x", one)
	is(t, true)(b.Swap(ctx, "task", "x", one, []byte{}, time.Hour))
	holds(t, a, "task", "x", []byte{})
	is(t, true)(b.Swap(ctx, "task", "x", []byte{}, nil, time.Hour))
	is(t, false)(b.Swap(ctx, "task", "x", []byte{}, two, time.Hour))
	holds(t, a, "task", "x", nil)
}

func limitCountsLiveRecords(t *testing.T, a, b mcp.Backend) {
	ctx := t.Context()
	is(t, true)(a.Create(ctx, "task", "kept", one, time.Hour, 2))
	is(t, true)(a.Create(ctx, "task", "deleted", one, time.Hour, 2))
	is(t, false)(b.Create(ctx, "task", "refused", one, time.Hour, 2))
	holds(t, b, "task", "refused", nil)
	is(t, true)(b.Create(ctx, "session", "other kind", one, time.Hour, 1))

	is(t, true)(b.Swap(ctx, "task", "deleted", one, nil, 0))
	is(t, true)(b.Create(ctx, "task", "brief", one, time.Microsecond, 2))
	eventually(t, "the expired record makes room", func() bool {
		created, err := a.Create(ctx, "task", "last", one, time.Hour, 2)
		return created && err == nil
	})
	is(t, false)(b.Create(ctx, "task", "refused", one, time.Hour, 2))
}

func swapReplacesTimeToLive(t *testing.T, a, b mcp.Backend) {
	ctx := t.Context()
	const brief = time.Second
	is(t, true)(a.Create(ctx, "task", "extended", one, brief, 2))
	is(t, true)(b.Swap(ctx, "task", "extended", one, two, time.Hour))
	is(t, true)(a.Create(ctx, "task", "shortened", one, time.Hour, 2))
	is(t, true)(b.Swap(ctx, "task", "shortened", one, two, brief))
	eventually(t, "the shortened record expires", func() bool { return load(t, a, "task", "shortened") == nil })
	is(t, false)(a.Swap(ctx, "task", "shortened", two, one, time.Hour))
	holds(t, a, "task", "extended", two)
	is(t, false)(a.Create(ctx, "task", "refused", one, time.Hour, 1))
}

// race calls f 100 times at once, on each backend in turn.
func race(t *testing.T, a, b mcp.Backend, f func(i int, on mcp.Backend) error) {
	var wg sync.WaitGroup
	for i := range 100 {
		wg.Go(func() {
			if err := f(i, []mcp.Backend{a, b}[i%2]); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
}

func racingCreators(t *testing.T, a, b mcp.Backend) {
	var count atomic.Int32
	race(t, a, b, func(i int, on mcp.Backend) error {
		created, err := on.Create(t.Context(), "task", strconv.Itoa(i), one, time.Hour, 7)
		if created {
			count.Add(1)
		}
		return err
	})
	if count.Load() != 7 {
		t.Errorf("%d records were created under a limit of 7", count.Load())
	}
}

func racingWriters(t *testing.T, a, b mcp.Backend) {
	is(t, true)(a.Create(t.Context(), "task", "tally", []byte{0}, time.Hour, 1))
	race(t, a, b, func(_ int, on mcp.Backend) error {
		return store.Update(t.Context(), on, "task", "tally", func(old []byte) ([]byte, time.Duration, error) {
			return []byte{old[0] + 1}, time.Hour, nil
		})
	})
	holds(t, b, "task", "tally", []byte{100})
}

func messagesArriveInOrder(t *testing.T, a, b mcp.Backend) {
	ctx := t.Context()
	is(t, false)(a.Publish(ctx, "news", one))
	here, there, other := newInbox(), newInbox(), newInbox()
	a.Subscribe(ctx, "news", here.deliver)
	b.Subscribe(ctx, "news", there.deliver)
	b.Subscribe(ctx, "news*", other.deliver)
	text := func(i int) string { return "\x00\xff\r\n" + strconv.Itoa(i) }
	for i := range 200 {
		message := []byte(text(i))
		is(t, true)(a.Publish(ctx, "news", message))
		clear(message)
	}
	for i := range 200 {
		here.expect(t, text(i))
		there.expect(t, text(i))
	}
	is(t, true)(a.Publish(ctx, "news*", two))
	other.expect(t, "two")
}

func subscriptionEnds(t *testing.T, a, b mcp.Backend) {
	ctx, cancel := context.WithCancel(t.Context())
	in := newInbox()
	b.Subscribe(ctx, "news", in.deliver)
	is(t, true)(a.Publish(ctx, "news", one))
	in.expect(t, "one")
	cancel()
	eventually(t, "nobody listens", func() bool {
		heard, err := a.Publish(t.Context(), "news", two)
		return !heard && err == nil
	})
	if len(in) > 0 {
		t.Errorf("delivered %q after the end", <-in)
	}
}

func countFindsTheNextToExpire(t *testing.T, a, b mcp.Backend) {
	counts := func(want int, wantNext string) bool {
		n, next, err := b.(store.Counter).Count(t.Context(), "task")
		must(t, err)
		return n == want && next == wantNext
	}
	eventually(t, "nothing is counted", func() bool { return counts(0, "") })
	for id, ttl := range map[string]time.Duration{"brief": time.Millisecond, "soon": time.Hour, "late": 2 * time.Hour} {
		is(t, true)(a.Create(t.Context(), "task", id, one, ttl, 9))
	}
	eventually(t, "the unexpired are counted", func() bool { return counts(2, "soon") })
	is(t, true)(a.Swap(t.Context(), "task", "soon", one, one, 3*time.Hour))
	if !counts(2, "late") {
		t.Error("a renewed record is still the next to expire")
	}
}

func othersStillGetIn(t *testing.T, a, b mcp.Backend) {
	admit := func(on mcp.Backend, owner string, i int) (bool, error) {
		id := owner + strconv.Itoa(i)
		return store.Admit(t.Context(), store.Holdings(on, "task", owner), id, time.Hour, 40, func(limit int) (bool, error) {
			return on.Create(t.Context(), "task", id, one, time.Hour, limit)
		})
	}
	for _, owner := range []string{"first", "second"} {
		race(t, a, b, func(i int, on mcp.Backend) error {
			_, err := admit(on, owner, i)
			return err
		})
		if held, _, _ := store.Holdings(a, "task", owner).Count(t.Context()); owner == "first" && held != 40 || owner == "second" && held > 5 {
			t.Errorf("the %s caller to flood a table of 40 holds %d", owner, held)
		}
	}
	is(t, true)(admit(b, "third", 0))

	var last *session.Session
	for i := range 30 {
		last = session.New()
		must(t, last.Update(t.Context(), func(s *session.State) error {
			s.Revision, s.Capabilities, s.ClientInfo = wire.LatestHandshake, []byte("{}"), []byte("{}")
			return nil
		}))
		table := &session.Table{Store: []mcp.Backend{a, b}[i%2], Idle: time.Hour, Limit: 10}
		must(t, table.Save(t.Context(), last, "flood"))
	}
	if n, _, _ := a.(store.Counter).Count(t.Context(), "session"); n != 10 || last.Refresh(t.Context()) != nil {
		t.Errorf("30 unused sessions in a table of 10 left %d, or not the last", n)
	}
}
