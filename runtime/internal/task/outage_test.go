package task

import (
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store/storetest"
)

// logOf returns a function that gives what a manager has logged so far.
func logOf(m *Manager) func() []string {
	var mu sync.Mutex
	var lines []string
	m.Log = func(line string) {
		mu.Lock()
		defer mu.Unlock()
		lines = append(lines, line)
	}
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return lines
	}
}

func TestResultsOfAnOutageSurviveReadersThatAreBackFirst(t *testing.T) {
	for _, outage := range []time.Duration{11 * time.Second, 17 * time.Second, 10 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			shared := new(storetest.Service)
			runner, link := replica(shared)
			other, _ := replica(shared)
			log := logOf(runner)
			var ids []string
			for range 20 {
				ids = append(ids, startAs(t, runner, "ada", yielding(1<<20, time.Second)))
			}
			long, running := start(t, runner, outage+time.Minute)
			shared.Down.Store(true)
			link.Down.Store(true)
			time.Sleep(outage)

			shared.Down.Store(false)
			time.AfterFunc(3*time.Second, func() { link.Down.Store(false) }) // the runner is slow to reconnect
			var readers sync.WaitGroup
			for _, id := range append(ids, long) {
				readers.Go(func() {
					for back := time.Now(); time.Since(back) < 4*time.Second; time.Sleep(250 * time.Millisecond) {
						if r, err := other.Get(t.Context(), id, "ada"); err != nil || r.finished() {
							return
						}
					}
				})
			}
			readers.Wait()
			time.Sleep(time.Second)
			for _, id := range ids {
				expect(t, other, id, 0, completed)
			}
			if expect(t, other, long, 30*time.Second, working); !running.Load() {
				t.Error("the long task was cancelled")
			}
			expect(t, other, long, 30*time.Second, completed)

			seconds := int64(outage.Seconds()) + 70
			if sent, operations := link.Sent.Load(), link.Operations.Load(); sent > 21<<20 || operations > 21*seconds {
				t.Errorf("20 MiB of results took %d bytes in %d operations", sent, operations)
			}
			if lines := log(); len(lines) == 0 || int64(len(lines)) > seconds/10 || !strings.Contains(lines[0], "connection refused") {
				t.Errorf("logged %d lines: %.1q", len(lines), lines)
			}
		})
	}
}

func TestSecondOutageRenewsTheTimeToClearADoubt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		runner, link := replica(shared)
		other, _ := replica(shared)
		id, _ := start(t, runner, time.Second)
		link.Down.Store(true)
		expect(t, other, id, 11*time.Second, working)
		shared.Down.Store(true)
		time.Sleep(20 * time.Second)
		if _, err := other.Get(t.Context(), id, "ada"); err == nil {
			t.Fatal("the backend is not down")
		}
		shared.Down.Store(false)
		time.AfterFunc(2*time.Second, func() { link.Down.Store(false) })
		expect(t, other, id, 0, completed)
	})
}

func TestResultThatDoesNotFitFailsItsTaskWithASmallRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		shared.MaxValue.Store(1 << 10)
		runner, link := replica(shared)
		other, _ := replica(shared)
		log := logOf(runner)
		id := startAs(t, runner, "ada", yielding(12<<20, 0))
		for range runner.Lease / time.Second {
			expect(t, other, id, time.Second, working)
		}
		r := expect(t, other, id, 5*time.Second, failed)
		if want := "could not store its result of 12582914 bytes"; !strings.Contains(r.message, want) {
			t.Errorf("the task says %q, want %q", r.message, want)
		}
		time.Sleep(time.Hour)
		if sent := link.Sent.Load(); sent>>20 != maxRefusals*12 {
			t.Errorf("sent %d MiB", sent>>20)
		}
		if lines := log(); len(lines) != 2 || !strings.Contains(lines[1], `"job" has failed`) || !strings.Contains(lines[1], "out of memory") {
			t.Errorf("logged %q", lines)
		}
	})
}

func TestResultIsStoredIfRoomIsMadeInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		shared.MaxValue.Store(1 << 10)
		m, _ := replica(shared)
		id := startAs(t, m, "ada", yielding(1<<20, 0))
		expect(t, m, id, 10*time.Second, working)
		shared.MaxValue.Store(0)
		expect(t, m, id, 10*time.Second, completed)
	})
}

// snapshot returns a function that undoes the writes to a task since now, as a
// failover to a Redis replica that lags does.
func snapshot(t *testing.T, shared *storetest.Service, id string, existed bool) (rollBack func()) {
	var earlier []byte
	if existed {
		earlier, _ = shared.Load(t.Context(), kind, id)
	}
	return func() {
		now, _ := shared.Load(t.Context(), kind, id)
		if swapped, _ := shared.Swap(t.Context(), kind, id, now, earlier, time.Hour); !swapped {
			t.Fatal("there is no record")
		}
	}
}

func TestRunnerPutsBackWhatAFailoverLoses(t *testing.T) {
	for name, test := range map[string]struct {
		existed, cancel bool
		work, wait      time.Duration
		want            string
	}{
		"the result":         {existed: true, work: time.Second, want: completed},
		"the cancellation":   {existed: true, cancel: true, work: time.Minute, want: cancelled},
		"a finished task":    {work: time.Second, want: completed},
		"a task that runs":   {work: time.Minute, want: working},
		"a result, unpolled": {existed: true, work: time.Second, wait: 10 * time.Minute, want: completed},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				shared := new(storetest.Service)
				runner, _ := replica(shared)
				other, _ := replica(shared)
				id, _ := start(t, runner, test.work)
				rollBack := snapshot(t, shared, id, test.existed)
				if test.cancel {
					_ = other.Cancel(t.Context(), expect(t, other, id, 0, working))
				}
				time.Sleep(31 * time.Second)
				rollBack()
				expect(t, other, id, test.wait, test.want)

				time.Sleep(10 * time.Minute)
				if left := len(runner.allRunners()); left > 0 || runner.Hub.IsOpen(id) {
					t.Errorf("%d runners are left", left)
				}
			})
		})
	}
}

func TestUnknownTaskCostsFewOperations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, link := replica(new(storetest.Service))
		for id, most := range map[string]int64{
			"unheard of": 1,
			newID("AAAAAAAAAAAA.B", time.Now().Add(-time.Second)): 1,
			newID("AAAAAAAAAAAA.B", time.Now().Add(time.Hour)):    12,
		} {
			link.Operations.Store(0)
			if _, err := m.Get(t.Context(), id, "ada"); !errors.Is(err, ErrNotFound) || link.Operations.Load() > most {
				t.Errorf("%q gave %v in %d operations", id, err, link.Operations.Load())
			}
		}
	})
}
