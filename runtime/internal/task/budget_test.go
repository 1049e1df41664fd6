package task

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/store/storetest"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func liveBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestResultsInMemoryStayWithinTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size, budget = 16 << 10, 4 << 20 // in the ratio of 1 MiB to the default
		m := alone()
		m.MaxBytes = budget
		before := liveBytes()
		others := startAs(t, m, "bob", yielding(size, 0))
		var ids []string
		for range 2000 {
			ids = append(ids, startAs(t, m, "ada", yielding(size, 0)))
			synctest.Wait()
		}
		const perTask = 2 << 10 // what is left of a task whose result is gone
		if stored, live := m.Store.(*store.Memory).Bytes(kind), liveBytes()-before; max(stored, live) > budget*5/4+2000*perTask {
			t.Errorf("the records have %d bytes, and the heap has grown by %d", stored, live)
		}
		for _, id := range ids[2000-250:] {
			expect(t, m, id, 0, completed)
		}
		if _, err := m.Get(t.Context(), ids[2000-257], "ada"); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "4 MiB for tasks (Options.MaxTaskBytes)") {
			t.Errorf("an old task gave %v", err)
		}
		if r, err := m.Get(t.Context(), others, "bob"); err != nil || len(r.result) < size {
			t.Errorf("another caller's older result gave %v", err)
		}

		expect(t, m, startAs(t, m, "ada", yielding(2*budget, 0)), 0, completed)
		time.Sleep(m.TTL + time.Second)
		if synctest.Wait(); m.outcomes.total != 0 || len(m.outcomes.accounts)+len(m.inputs.held) != 0 {
			t.Errorf("%d bytes are still counted after every task has expired", m.outcomes.total)
		}
	})
}

func TestResultsHeldForABackendStayWithinTheBudget(t *testing.T) {
	for _, down := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			m, link := replica(new(storetest.Service))
			m.MaxBytes = 4<<20 + 100
			var ids []string
			for i := range 40 {
				ids = append(ids, startAs(t, m, "ada", yielding(1<<20, time.Duration(i+1)*time.Second)))
			}
			link.Down.Store(down)
			time.Sleep(50 * time.Second)
			synctest.Wait()
			held := 0
			for _, r := range m.allRunners() {
				held += r.outcome.size()
			}
			if held>>20 != 4 {
				t.Errorf("with the backend down (%t), the runners hold %d bytes", down, held)
			}
			link.Down.Store(false)
			expect(t, m, ids[39], 2*time.Second, completed)
			if !down {
				expect(t, m, ids[0], 0, completed)
			} else if r := expect(t, m, ids[0], 0, failed); !strings.Contains(r.message, "MaxTaskBytes") {
				t.Errorf("the oldest task says %q", r.message)
			}
		})
	}
}

// fill starts an owner's tasks until one is refused, for the limit with that name.
func fill(t *testing.T, m *Manager, owner string, callBytes int, work Work, limit string) (started int) {
	t.Helper()
	for ; ; started++ {
		if err := m.Start(t.Context(), &Record{Owner: owner, CallBytes: callBytes}, work); err != nil {
			if _, full := errors.AsType[FullError](err); !full || !strings.Contains(err.Error(), limit) {
				t.Fatalf("got %v, want a refusal that names %s", err, limit)
			}
			return started
		}
	}
}

func TestOneCallerGetsTheWholeLimitAndOthersStillGetIn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := alone()
		first := startAs(t, m, "ada", yielding(0, 0))
		ada := 1 + fill(t, m, "ada", 0, yielding(0, 0), "Options.MaxTasks")
		if bob := fill(t, m, "bob", 0, yielding(0, 0), "Options.MaxTasks"); ada != 10_000 || bob != 1250 {
			t.Errorf("the callers got %d and %d tasks", ada, bob)
		}
		startAs(t, m, "eve", yielding(0, 0))
		expect(t, m, first, 0, completed)
	})
}

func TestCallsOfRunningTasksStayWithinTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, work := alone(), yielding(0, time.Minute)
		for range 2 {
			ada := fill(t, m, "ada", 16<<20, work, "Options.MaxTaskBytes")
			if bob := fill(t, m, "bob", 16<<20, work, "Options.MaxTaskBytes"); ada != 16 || bob != 2 {
				t.Errorf("the callers got %d and %d tasks", ada, bob)
			}
			if err := m.Start(t.Context(), &Record{Owner: "ada", CallBytes: 500}, work); err != nil {
				t.Errorf("a small call gave %v", err)
			}
			time.Sleep(2 * time.Minute)
		}
	})
}

func TestAnswersCountAgainstTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := alone()
		m.MaxBytes = 1 << 20
		ask := func(ctx context.Context, r *Runner) (_, _ mcpjson.Raw) {
			_, _ = r.Ask(ctx, map[string]mcpjson.Raw{"k": mcpjson.Raw("{}")})
			return yielding(0, time.Minute)(ctx, r)
		}
		answer := mcpjson.Raw(`{"k":"` + strings.Repeat("x", 900<<10) + `"}`)
		for _, want := range []string{working, failed} {
			id := startAs(t, m, "ada", ask)
			if err := m.Answer(t.Context(), expect(t, m, id, 0, inputRequired), answer); err != nil {
				t.Fatal(err)
			}
			expect(t, m, id, 0, want)
		}
		time.Sleep(2 * time.Minute)
	})
}

func TestStatusMessagesAreMergedAndCut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, link := replica(new(storetest.Service))
		id := startAs(t, m, "ada", func(ctx context.Context, r *Runner) (_, _ mcpjson.Raw) {
			for message, i := strings.Repeat("x", 1<<20), 0; i < 1000; i++ {
				r.SetStatus(message)
			}
			return yielding(0, time.Minute)(ctx, r)
		})
		expect(t, m, id, 2*time.Minute, completed)
		if sent := link.Sent.Load(); sent > 256<<10 {
			t.Errorf("sent %d bytes", sent)
		}
	})
}
