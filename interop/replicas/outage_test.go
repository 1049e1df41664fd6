package replicas

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestNoResultIsLostUnderLoad(t *testing.T) {
	worker := build(t, "interop/replicas/worker")
	// These mostly wait, so they all run at once, whatever -parallel says.
	var wg sync.WaitGroup
	for name, test := range map[string]func(t *testing.T, worker string){
		"Sentinel failover": sentinelFailover,
		"Cluster failover":  clusterFailover,
		"outage of 30 s":    longOutage,
		"full Redis":        fullRedis,
		"rolling restart":   rollingRestart,
	} {
		wg.Go(func() { t.Run(name, func(t *testing.T) { test(t, worker) }) })
	}
	wg.Wait()
}

func longOutage(t *testing.T, worker string) {
	redis := newRedis(t, "--appendonly", "yes").start(t)
	s := startSite(t, worker, "redis://"+redis.addr)
	var wg sync.WaitGroup
	for i := range 20 { // the last few are still running when Redis returns
		label, runner, reader := fmt.Sprint("spanning-", i), s.a, s.b
		if id, ok := s.startJob(t, runner.url(), label, 2000*(i+1)); ok {
			wg.Go(func() { s.follow(t, reader.url(), id, label) })
		}
	}
	t.Cleanup(wg.Wait)

	redis.kill()
	time.Sleep(30 * time.Second) // the outage itself: two leases
	redis.start(t)
	s.progress(t)
	wg.Wait()
	s.requireCancellationsCross(t)
	s.verify(t)
	if s.refusals.Load() == 0 || s.count("tasks cannot be written to the backend") == 0 {
		t.Error("the outage was not met, or not logged")
	}
}

func fullRedis(t *testing.T, worker string) {
	const resultBytes, received = 12 << 20, "total_net_input_bytes:"
	redis := newRedis(t).start(t)
	s := startSite(t, worker, "redis://"+redis.addr)

	redis.order(t, fmt.Sprint("CONFIG SET maxmemory ", redis.number(t, "INFO memory", "used_memory:")+resultBytes/2))
	before := redis.number(t, "INFO stats", received)
	large := startTask(t, s.a.url(), "job", object{"label": "large", "bytes": resultBytes})
	eventually(t, "the refusal is logged", func() bool { return s.count("does not take the state") > 0 })
	s.progress(t)
	large.await(t, s.b.url(), "could not store its result")
	s.progress(t)
	if times := (redis.number(t, "INFO stats", received) - before) / resultBytes; times > 5 {
		t.Errorf("the result was sent %d times", times)
	}
	if s.count(`"job" has failed, as the backend does not take its result`) != 1 {
		t.Error("the failure was not logged once")
	}

	// With no room at all, only new tasks are refused.
	id, ok := s.startJob(t, s.a.url(), "last", 2000)
	if !ok {
		t.Fatal("a task is refused, though there is room")
	}
	redis.order(t, "CONFIG SET maxmemory 1")
	calls := s.calls.Load()
	id.await(t, s.b.url(), "done last.")
	if _, ok := s.startJob(t, s.a.url(), "too many", 0); ok || s.count("OOM") == 0 {
		t.Error("a full Redis took a new task, or the cause was not logged")
	}
	eventually(t, "the session goes on", func() bool { return s.calls.Load() > calls+5 })
	redis.order(t, "CONFIG SET maxmemory 0")
	s.progress(t)
	s.verify(t)
}

func rollingRestart(t *testing.T, worker string) {
	url := "redis://" + newRedis(t).start(t).addr
	s := newSite(t, newWorker(t, worker, url), newWorker(t, worker, url))
	s.flawless = true
	s.startLoad(t)
	for range 3 {
		for _, replica := range []*daemon{s.a, s.b} {
			served := strings.Count(replica.printed(), "started ")
			eventually(t, "the replica serves", func() bool { return strings.Count(replica.printed(), "started ") > served+5 })
			replica.stop(t)
			replica.start(t)
		}
	}
	s.progress(t)
	s.verify(t)
}
