package replicas

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestKillingAReplicaUnderLoadLosesOnlyItsCallsInFlight(t *testing.T) {
	c := startCluster(t)
	const workers, callsPerPhase = 8, 500
	var answered, lost atomic.Int32
	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	defer wg.Wait()
	defer stop()
	for worker := range workers {
		request := modern
		if worker%2 == 0 {
			request = openSession(t, c.a.URL).request
		}
		wg.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				name := fmt.Sprint(worker, "-", i)
				r, err := request("tools/call", tool("greet", object{"name": name})).try(t.Context(), c.url)
				if err != nil {
					t.Error(err)
					return
				}
				got, err := r.read()
				switch _ = r.close(); {
				case r.status == http.StatusBadGateway:
					lost.Add(1)
				case err == nil && strings.Contains(got, "Hello, "+name+"!"):
					answered.Add(1)
				default:
					t.Errorf("call %s got %d %s (error: %v)", name, r.status, got, err)
					return
				}
			}
		})
	}
	phase := func() {
		t.Helper()
		goal := answered.Load() + callsPerPhase
		eventually(t, "more calls are answered", func() bool { return answered.Load() >= goal })
	}

	phase()
	c.requireBothServed(t)
	if lost.Load() > 0 {
		t.Errorf("%d calls were lost before the kill", lost.Load())
	}
	c.a.Kill()
	phase()
	lostAtKill := lost.Load()
	phase()
	// A worker can lose its call in flight, and one more on a connection that was
	// made while the system was still tearing the process down.
	if t.Logf("%d calls answered, %d lost", answered.Load(), lost.Load()); lostAtKill > 2*workers || lost.Load() > lostAtKill {
		t.Errorf("lost %d calls at the kill, and %d later", lostAtKill, lost.Load()-lostAtKill)
	}
}

// The default lease is 15 s, so this takes a little longer.
func TestDeadReplicasTasksFailAndTheRestRemain(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	finished := startTask(t, c.a.URL, "slow_compute", object{"seconds": 0, "label": "early"})
	result := finished.await(t, c.a.URL, "Finished early")
	asking := startTask(t, c.a.URL, "confirm_delete", object{"filename": "draft.txt"})
	asking.await(t, c.a.URL, "input_required")
	_, query := openSSE(t, c.a.URL)
	outlasting := startTask(t, c.b.URL, "slow_compute", object{"seconds": 17, "label": "long"})
	// Were this started again, it would complete before its lease ran out.
	running := startTask(t, c.a.URL, "slow_compute", object{"seconds": 8})

	c.a.Kill()
	replacement := c.startReplica(t)
	initialize().send(t, sseURL(replacement.URL)+query).is(t, http.StatusNotFound)
	failure := running.await(t, replacement.URL, `"status":"failed"`)
	asking.await(t, c.b.URL, `"status":"failed"`)
	outlasting.await(t, replacement.URL, "Finished long")
	for _, url := range []string{c.url, replacement.URL} {
		running.await(t, url, string(failure))
		finished.await(t, url, string(result))
	}
}

func requireUnavailable(t *testing.T, c *cluster, url string, m message) {
	t.Helper()
	r := m.send(t, url).is(t, http.StatusServiceUnavailable)
	if got := string(r.next(t, "unavailable; try again later")); r.header.Get("Retry-After") == "" || strings.Contains(got, c.redis.addr) {
		t.Errorf("got %v %s, want Retry-After and no address", r.header, got)
	}
}

// restartRedis returns once both replicas have subscribed again.
func (c *cluster) restartRedis(t *testing.T) {
	t.Helper()
	c.redis.start(t)
	c.awaitSubscribers(t)
}

func (c *cluster) awaitSubscribers(t *testing.T) {
	t.Helper()
	eventually(t, "the replicas subscribe again", func() bool {
		return strings.Contains(c.redis.ask(t, "PING"), "PONG") && strings.Count(c.redis.ask(t, "CLIENT LIST TYPE pubsub"), " sub=1 ") == 4
	})
}

func TestRedisOutageSparesPlainCallsAndHeals(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	s, changes := openSession(t, c.a.URL), listen(t, c.a.URL)
	stream, query := openSSE(t, c.a.URL)
	finished := startTask(t, c.a.URL, "slow_compute", object{"seconds": 0, "label": "early"})
	result := finished.await(t, c.b.URL, "Finished early")
	running := startTask(t, c.a.URL, "slow_compute", object{"seconds": 1, "label": "meanwhile"})

	c.redis.kill()
	plainRequests(t, c.url)
	requireUnavailable(t, c, c.url, initialize())
	requireUnavailable(t, c, c.url, s.request("ping", object{}))
	requireUnavailable(t, c, c.url, s.bare(http.MethodGet))
	requireUnavailable(t, c, c.url, finished.request("tasks/get"))
	requireUnavailable(t, c, c.url, withTasks("tools/call", tool("slow_compute", object{"seconds": 0})))
	requireUnavailable(t, c, sseURL(c.b.URL)+query, initialize())
	session("").bare(http.MethodGet).send(t, "http://"+c.nginx.addr+"/healthz").is(t, http.StatusOK)
	modern("tools/call", tool("test_trigger_tool_change", nil)).send(t, c.a.URL).next(t, "unavailable")
	changes.next(t, "tools/list_changed")
	// The task ends while this plain call runs, with nowhere to record its result.
	modern("tools/call", tool("slow_compute", object{"seconds": 1.1})).send(t, c.url).next(t, "Finished")

	c.restartRedis(t)
	changes.next(t, "tools/list_changed") // all that may have been missed
	changes.next(t, watched)
	announce(t, c.b.URL, "touch_watched_resource")
	changes.next(t, watched)
	s.request("ping", object{}).send(t, c.b.URL).next(t, `"result"`)
	initialize().send(t, sseURL(c.b.URL)+query).is(t, http.StatusAccepted)
	stream.next(t, "serverInfo")
	finished.await(t, c.b.URL, string(result))
	running.await(t, c.b.URL, "Finished meanwhile")
	answerCrosses(t, c.a.URL, c.b.URL)
	taskCrosses(t, c.a.URL, c.b.URL)
}

func TestRedisThatComesBackEmptyEndsSessionsButNotTheTasksOfLiveReplicas(t *testing.T) {
	c := startCluster(t)
	s, id := openSession(t, c.url), startTask(t, c.a.URL, "slow_compute", object{"seconds": 3600})
	gone := c.startReplica(t)
	orphan := startTask(t, gone.URL, "slow_compute", object{"seconds": 3600})
	gone.Kill()
	c.redis.kill()
	check(t, os.RemoveAll(c.redis.dir))
	check(t, os.Mkdir(c.redis.dir, 0o700))
	c.restartRedis(t)

	s.request("ping", object{}).send(t, c.url).is(t, http.StatusNotFound)
	id.request("tasks/get").send(t, c.b.URL).next(t, `"status":"working"`)
	orphan.request("tasks/get").send(t, c.url).next(t, "expired or is unknown")
	answerCrosses(t, c.a.URL, c.b.URL)
	taskCrosses(t, c.a.URL, c.b.URL)
}

func TestReplicasMayStartBeforeRedis(t *testing.T) {
	c := newCluster(t)
	c.serve(t)
	plainRequests(t, c.url)
	requireUnavailable(t, c, c.url, initialize())
	c.restartRedis(t)
	answerCrosses(t, c.a.URL, c.b.URL)
	cancellationCrosses(t, c.a.URL, c.b.URL)
}
