package main

import (
	"fmt"
	"time"

	"github.com/mcpgen/mcpgen/interop/bench/internal/drive"
	"github.com/mcpgen/mcpgen/interop/bench/internal/workload"
)

const (
	mib             = 1 << 20
	callsInFlight   = 64
	httpConnections = 16
)

// A comparison is a measure taken of every server. Less is better.
type comparison struct {
	key, title string
	format     func(float64) string
	sample     func(*lab, *server) (float64, error) // 0 for a server that it does not apply to
}

func comparisons(revision string) []comparison {
	add, search, echo := workload.Add(), workload.Search(), workload.Echo(mib)
	onStdio := func(w workload.Workload, revision string, window int, of func(cost) float64) func(*lab, *server) (float64, error) {
		return func(l *lab, s *server) (float64, error) {
			c, err := l.stdioCost(s, w, revision, window)
			return of(c), err
		}
	}
	onHTTP := func(w workload.Workload) func(*lab, *server) (float64, error) {
		return func(l *lab, s *server) (float64, error) {
			c, err := l.httpCost(s, w, revision, httpConnections)
			return c.cpu, err
		}
	}
	cpu := func(c cost) float64 { return c.cpu }
	peak := func(c cost) float64 { return c.peak }
	const inFlight = ", CPU per call, 64 in flight, "
	return []comparison{
		{"add-handshake", "stdio `add`" + inFlight + drive.Handshake, seconds, onStdio(add, drive.Handshake, callsInFlight, cpu)},
		{"add-modern", "stdio `add`" + inFlight + drive.Modern, seconds, onStdio(add, drive.Modern, callsInFlight, cpu)},
		{"search-handshake", "stdio `search`" + inFlight + drive.Handshake, seconds, onStdio(search, drive.Handshake, callsInFlight, cpu)},
		{"search-modern", "stdio `search`" + inFlight + drive.Modern, seconds, onStdio(search, drive.Modern, callsInFlight, cpu)},
		{"echo", "stdio `echo` of 1 MiB, CPU per call, " + revision, seconds, onStdio(echo, revision, 1, cpu)},
		{"latency", "stdio `search`, median latency, one at a time, " + revision, seconds,
			func(l *lab, s *server) (float64, error) { return l.latency(s, search, revision) }},
		{"http-add", "HTTP `add`, CPU per call, 16 connections, " + revision, seconds, onHTTP(add)},
		{"http-search", "HTTP `search`, CPU per call, 16 connections, " + revision, seconds, onHTTP(search)},
		{"http-guarded", "The same, mcpgen alone with JWTs, a rate limit, logs and metrics", seconds,
			against(onHTTP(search), func(l *lab) (cost, error) { return l.guardedCost(search, revision) })},
		{"client", "The client's CPU per stdio `search`, 64 in flight, " + revision, seconds, clientCPU(revision, callsInFlight)},
		{"client-alone", "The client's CPU per stdio `search`, one at a time, " + revision, seconds, clientCPU(revision, 1)},
		{"gateway", "`mcpgen serve`'s CPU per stdio `search` passed on, 64 in flight, " + revision, seconds,
			against(onStdio(search, revision, callsInFlight, cpu), func(l *lab) (cost, error) { return l.gatewayCost(search, revision) })},
		{"start", "Start to the first tool list, " + revision, seconds,
			func(l *lab, s *server) (float64, error) { return l.startUp(s, revision) }},
		{"memory", "Peak memory under `search` load, " + revision, size, onStdio(search, revision, callsInFlight, peak)},
	}
}

// against samples a job that only mcpgen does, beside a plainer one of the peers'.
func against(peers func(*lab, *server) (float64, error), job func(*lab) (cost, error)) func(*lab, *server) (float64, error) {
	return func(l *lab, s *server) (float64, error) {
		switch {
		case s.peer:
			return peers(l, s)
		case s == ours:
			c, err := job(l)
			return c.cpu, err
		}
		return 0, nil
	}
}

// A cost is what a load took of a server.
type cost struct {
	cpu  float64 // seconds per call
	peak float64 // resident bytes
}

// spans returns the warm-up, in which each case is first answered, and the sample.
func (l *lab) spans(w workload.Workload) (warmUp, sample drive.Span) {
	return drive.Span{Time: l.sample / 5, Calls: len(w.Cases)}, drive.Span{Time: l.sample, Calls: len(w.Cases)}
}

// charge warms a server up, and then reads its CPU clock around a load, which
// returns how many calls it made.
func (l *lab) charge(ses *session, w workload.Workload, load func(drive.Span) (int, error)) (cost, error) {
	warmUp, sample := l.spans(w)
	if _, err := load(warmUp); err != nil {
		return cost{}, err
	}
	before, err := ses.CPU()
	if err != nil {
		return cost{}, err
	}
	calls, err := load(sample)
	if err != nil {
		return cost{}, err
	}
	total, err := ses.spent()
	return cost{cpu: (total.cpu - before.Seconds()) / float64(calls), peak: total.peak}, err
}

// spent returns the cost of the server's whole life so far.
func (s *session) spent() (cost, error) {
	cpu, err := s.CPU()
	if err != nil {
		return cost{}, err
	}
	_, peak, err := s.Memory()
	return cost{cpu.Seconds(), peak}, err
}

func (l *lab) stdioCost(s *server, w workload.Workload, revision string, window int, args ...string) (cost, error) {
	ses, err := l.overStdio(s, revision, args...)
	if err != nil {
		return cost{}, err
	}
	defer ses.Stop()
	return l.chargeStream(ses, w, window)
}

func (l *lab) chargeStream(ses *session, w workload.Workload, window int) (cost, error) {
	calls := ses.clients[0].Prepare(w)
	return l.charge(ses, w, func(span drive.Span) (int, error) {
		if window > 1 {
			return calls.InFlight(window, span)
		}
		latencies, err := calls.InTurn(span)
		return len(latencies), err
	})
}

func (l *lab) httpCost(s *server, w workload.Workload, revision string, connections int) (cost, error) {
	ses, err := l.overHTTP(s, revision, connections)
	if err != nil {
		return cost{}, err
	}
	defer ses.Stop()
	return l.chargeConnections(ses, w)
}

func (l *lab) chargeConnections(ses *session, w workload.Workload) (cost, error) {
	var calls []*drive.Calls
	for _, c := range ses.clients {
		calls = append(calls, c.Prepare(w))
	}
	return l.charge(ses, w, func(span drive.Span) (int, error) { return drive.Together(calls, span) })
}

func (l *lab) latency(s *server, w workload.Workload, revision string) (float64, error) {
	ses, err := l.overStdio(s, revision)
	if err != nil {
		return 0, err
	}
	defer ses.Stop()
	calls := ses.clients[0].Prepare(w)
	warmUp, sample := l.spans(w)
	if _, err := calls.InTurn(warmUp); err != nil {
		return 0, err
	}
	latencies, err := calls.InTurn(sample)
	if err != nil {
		return 0, err
	}
	return median(latencies).Seconds(), nil
}

// startUp is the median time from exec, through the opening request, to the list.
func (l *lab) startUp(s *server, revision string) (float64, error) {
	var times []time.Duration
	for began := time.Now(); len(times) == 0 || len(times) < 21 && time.Since(began) < 2*l.sample; {
		start := time.Now()
		ses, err := l.overStdio(s, revision)
		if err != nil {
			return 0, err
		}
		err = ses.requireTools(0)
		times = append(times, time.Since(start))
		ses.Stop()
		if err != nil {
			return 0, err
		}
	}
	return median(times).Seconds(), nil
}

// requireTools lists the tools, which are add, search, echo and the fillers.
func (s *session) requireTools(fillers int) error {
	tools, err := s.clients[0].Tools()
	if err == nil && len(tools) != 3+fillers {
		err = fmt.Errorf("listed %d tools, want %d", len(tools), 3+fillers)
	}
	return err
}
