package replicas

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A site is two workers behind nginx, under a light and steady load of tasks and
// of calls in a session.
type site struct {
	a, b, nginx *daemon
	stopLoad    func()

	// What the load has met so far.
	accepted, completed, calls, refusals atomic.Int32
	// flawless makes every refusal a failure.
	flawless bool

	mu    sync.Mutex
	tasks map[task]string // the labels of those accepted
}

func newWorker(t *testing.T, binary, redisURL string) *daemon {
	t.Helper()
	d := newDaemon(t, binary)
	d.args = []string{"--http", d.addr, "--redis", redisURL}
	return d.start(t)
}

func newSite(t *testing.T, a, b *daemon) *site {
	t.Helper()
	return &site{a: a, b: b, nginx: startNginx(t, a.addr, b.addr), tasks: map[task]string{}}
}

func startSite(t *testing.T, binary, redisURL string) *site {
	t.Helper()
	s := newSite(t, newWorker(t, binary, redisURL), newWorker(t, binary, redisURL))
	s.startLoad(t)
	return s
}

func job(label string, millis, bytes int) object {
	return tool("job", object{"label": label, "millis": millis, "bytes": bytes})
}

// startLoad returns once some tasks have completed.
func (s *site) startLoad(t *testing.T) {
	t.Helper()
	var in session
	eventually(t, "a session opens", func() bool {
		in = session(initialize().send(t, s.nginx.url()).header.Get("Mcp-Session-Id"))
		return in != ""
	})
	ctx, stop := context.WithCancel(t.Context())
	var wg sync.WaitGroup
	s.stopLoad = func() { stop(); wg.Wait() }
	t.Cleanup(s.stopLoad)
	every := func(period time.Duration, f func(i int)) {
		wg.Go(func() {
			for i := 0; ctx.Err() == nil; i++ {
				f(i)
				time.Sleep(period)
			}
		})
	}
	every(200*time.Millisecond, func(i int) {
		label := fmt.Sprint("task-", i)
		if id, ok := s.startJob(t, s.nginx.url(), label, []int{0, 300, 3000}[i%3]); ok {
			wg.Go(func() { s.follow(t, s.nginx.url(), id, label) })
		}
	})
	every(50*time.Millisecond, func(i int) {
		label := fmt.Sprint("call-", i)
		if r, ok := s.send(t, s.nginx.url(), in.request("tools/call", job(label, 10, 0))); ok {
			if s.calls.Add(1); !strings.Contains(string(r.body), "done "+label+".") {
				t.Errorf("%s got %s", label, r.body)
			}
		}
	})
	s.progress(t)
}

// send reports false for a refusal. Only a 503 may be one.
func (s *site) send(t *testing.T, url string, m message) (reply, bool) {
	r := m.exchange(t.Context(), url)
	if r.status != http.StatusOK && t.Context().Err() == nil {
		if s.refusals.Add(1); s.flawless || r.status != http.StatusServiceUnavailable {
			t.Errorf("%v got status %d: %.300s", m.body["method"], r.status, r.body)
		}
	}
	return r, r.status == http.StatusOK
}

func (s *site) startJob(t *testing.T, url, label string, millis int) (task, bool) {
	r, ok := s.send(t, url, withTasks("tools/call", job(label, millis, 0)))
	if !ok {
		return "", false
	}
	id, _ := r.body.Get("result").Get("taskId").Text()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks[task(id)] = label
	s.accepted.Add(1)
	return task(id), true
}

// follow polls a task, which must be working until it has its result.
func (s *site) follow(t *testing.T, url string, id task, label string) {
	for began := time.Now(); t.Context().Err() == nil; time.Sleep(250 * time.Millisecond) {
		switch r, ok := s.send(t, url, id.request("tasks/get")); {
		case ok && strings.Contains(string(r.body), "done "+label+"."):
			s.completed.Add(1)
			return
		case ok && !strings.Contains(string(r.body), `"status":"working"`) || time.Since(began) > 2*patience:
			t.Errorf("%s is lost: %.500s", label, r.body)
			return
		}
	}
}

// progress waits until more tasks have been accepted, more have completed, and
// more calls have been answered.
func (s *site) progress(t *testing.T) {
	t.Helper()
	accepted, completed, calls := s.accepted.Load()+6, s.completed.Load()+6, s.calls.Load()+6
	eventually(t, "the load makes progress", func() bool {
		return s.accepted.Load() >= accepted && s.completed.Load() >= completed && s.calls.Load() >= calls
	})
}

// count returns how often the workers have printed some text.
func (s *site) count(text string) int { return strings.Count(s.a.printed()+s.b.printed(), text) }

// verify ends the load. Both workers must have the result of every task that was
// accepted, even if it was read before, and no handler may have run twice.
func (s *site) verify(t *testing.T) {
	t.Helper()
	s.stopLoad()
	var wg sync.WaitGroup
	readers := make(chan struct{}, 16)
	for id, label := range s.tasks {
		readers <- struct{}{}
		wg.Go(func() {
			s.follow(t, s.a.url(), id, label)
			s.follow(t, s.b.url(), id, label)
			<-readers
		})
	}
	wg.Wait()

	runs := map[string]int{}
	for line := range strings.Lines(s.a.printed() + s.b.printed()) {
		if label, ok := strings.CutPrefix(strings.TrimSpace(line), "started "); ok {
			if runs[label]++; runs[label] > 1 {
				t.Errorf("%s ran again", label)
			}
		}
	}
	for _, label := range s.tasks {
		if runs[label] == 0 {
			t.Errorf("the run of %s was not seen", label)
		}
	}
	t.Logf("%d tasks and %d calls were served, and %d requests refused", len(s.tasks), s.calls.Load(), s.refusals.Load())
}

// requireCancellationsCross checks the bus, in both directions.
func (s *site) requireCancellationsCross(t *testing.T) {
	t.Helper()
	for i, pair := range [][2]*daemon{{s.a, s.b}, {s.b, s.a}} {
		in, label := openSession(t, pair[0].url()), fmt.Sprint("endless-", i)
		go in.request("tools/call", job(label, 3_600_000, 0)).exchange(t.Context(), pair[0].url())
		eventually(t, "the call starts", func() bool { return s.count("started "+label) > 0 })
		in.post(object{"method": "notifications/cancelled", "params": object{"requestId": requestID}}).send(t, pair[1].url()).is(t, http.StatusAccepted)
		eventually(t, "the call is cancelled", func() bool { return s.count("cancelled "+label) > 0 })
	}
}
