package task

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/store/storetest"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func replica(shared *storetest.Service) (*Manager, *storetest.Link) {
	l := shared.Link()
	return &Manager{Store: l, Hub: hub.New(l), TTL: time.Hour, Lease: 15 * time.Second, Limit: 100}, l
}

func alone() *Manager {
	memory := new(store.Memory)
	return &Manager{Store: memory, Hub: hub.New(memory), TTL: time.Hour, Lease: 15 * time.Second, Limit: 10_000}
}

// yielding returns work that ends after that long, with a result of about that size.
func yielding(size int, after time.Duration) Work {
	return func(ctx context.Context, _ *Runner) (_, _ mcpjson.Raw) {
		select {
		case <-time.After(after):
		case <-ctx.Done():
		}
		result := bytes.Repeat([]byte{'x'}, size+2)
		result[0], result[size+1] = '"', '"'
		return result, nil
	}
}

func startAs(t *testing.T, m *Manager, owner string, work Work) (id string) {
	t.Helper()
	record := &Record{Owner: owner, Tool: "job"}
	if err := m.Start(t.Context(), record, work); err != nil {
		t.Fatal(err)
	}
	return record.ID
}

// start starts a task that works for that long.
func start(t *testing.T, m *Manager, work time.Duration) (id string, running *atomic.Bool) {
	running = new(atomic.Bool)
	running.Store(true)
	return startAs(t, m, "ada", func(ctx context.Context, r *Runner) (_, _ mcpjson.Raw) {
		defer running.Store(false)
		return yielding(0, work)(ctx, r)
	}), running
}

func expect(t *testing.T, m *Manager, id string, after time.Duration, status string) *Record {
	t.Helper()
	time.Sleep(after)
	synctest.Wait()
	r, err := m.Get(t.Context(), id, "ada")
	if err != nil {
		t.Fatalf("got %v, want the task %s", err, status)
	}
	if r.status != status {
		t.Fatalf("the task is %s (%s), want it %s", r.status, r.message, status)
	}
	return r
}

func TestLapsedLeaseFailsTheTaskAndStopsItsRunner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		runner, link := replica(shared)
		other, _ := replica(shared)
		id, running := start(t, runner, 10*time.Minute)
		expect(t, other, id, time.Minute, working)
		if _, err := other.Get(t.Context(), id, "eve"); !errors.Is(err, ErrNotFound) {
			t.Errorf("another caller got %v", err)
		}
		link.Down.Store(true)
		expect(t, other, id, runner.Lease*2/3, working)
		expect(t, other, id, runner.Lease/3, failed)
		link.Down.Store(false)
		if expect(t, other, id, 10*time.Second, failed); running.Load() {
			t.Error("the work goes on")
		}
	})
}

func TestLateReaderFindsADeadReplicasTaskFailed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		runner, link := replica(shared)
		other, _ := replica(shared)
		id, _ := start(t, runner, time.Hour)
		link.Down.Store(true)
		expect(t, other, id, 10*time.Minute, failed)
		time.Sleep(time.Hour)
	})
}

func TestWorkThatEndsItsGoroutineFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := alone()
		expect(t, m, startAs(t, m, "ada", func(context.Context, *Runner) (_, _ mcpjson.Raw) { runtime.Goexit(); return nil, nil }), 0, failed)
	})
}

func TestCancellationReachesARunnerAsSoonAsItListensAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		runner, link := replica(shared)
		other, _ := replica(shared)
		id, running := start(t, runner, time.Hour)
		link.Unsubscribe()
		if err := other.Cancel(t.Context(), expect(t, other, id, 0, working)); err != nil {
			t.Fatal(err)
		}
		link.Resubscribe()
		if synctest.Wait(); running.Load() {
			t.Error("the work goes on")
		}
	})
}

func TestDrainFailsWhatItCannotWaitFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, _ := replica(new(storetest.Service))
		quick, _ := start(t, m, time.Second)
		slow, _ := start(t, m, time.Minute)
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
		defer cancel()
		m.Drain(ctx)
		expect(t, m, quick, 0, completed)
		expect(t, m, slow, 0, failed)
	})
}

// These records are frozen: every release must read them.
func TestRecordsOfFormat1AreRead(t *testing.T) {
	const (
		stored = `{"v":1,"owner":"ada","tool":"job","scopes":["s"],"runner":"r.x","message":"m","created":946684800000,"updated":946684801000,"expires":946688400000,"lease":946684815000,`
		shown  = `"statusMessage":"m","createdAt":"2000-01-01T00:00:00.000Z","lastUpdatedAt":"2000-01-01T00:00:01.000Z","ttlMs":3600000,"pollIntervalMs":500,`
	)
	synctest.Test(t, func(t *testing.T) { // its clock starts in 2000
		shared := new(storetest.Service)
		m, link := replica(shared)
		get := func(id, record string) (*Record, error) {
			if _, err := link.Create(t.Context(), "task", id, []byte(record), time.Hour, 10); err != nil {
				t.Fatal(err)
			}
			return m.Get(t.Context(), id, "ada")
		}
		for status, rest := range map[string][2]string{
			"input_required": {`"requests":{"k":{"method":"roots/list"}},"responses":{"j":{}}`, `"inputRequests":{"k":{"method":"roots/list"}}`},
			"completed":      {`"requests":{},"responses":{},"result":{"content":[]}`, `"result":{"content":[]}`},
			"failed":         {`"requests":{},"responses":{},"error":{"code":1}`, `"error":{"code":1}`},
		} {
			r, err := get(status, stored+`"status":"`+status+`",`+rest[0]+`}`)
			if err != nil {
				t.Fatal(err)
			}
			var b wire.Builder
			r.Write(&b)
			if want := `"taskId":"` + status + `","status":"` + status + `",` + shown + rest[1]; string(b.B) != want || r.Scopes[0] != "s" {
				t.Errorf("got  %s\nwant %s", b.B, want)
			}
		}
		const whole = `{"v":1,"owner":"ada","tool":"job","scopes":["s"],"runner":"r.x","status":"completed","message":"m","created":946684800000,"updated":946684801000,` +
			`"expires":946688400000,"lease":946684815000,"doubted":946684811000,"requests":{},"responses":{"j":{}},"dropped":true}`
		if got := string(decode("id", []byte(whole)).encode()); got != whole {
			t.Errorf("got  %s\nwant %s", got, whole)
		}
		if _, err := get("new", `{"v":2}`); err == nil || !strings.Contains(err.Error(), "newer release") {
			t.Errorf("a later format gave %v", err)
		}
	})
}
