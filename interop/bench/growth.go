package main

import (
	"errors"
	"os"
	"strconv"
	"time"

	"github.com/mcpgen/mcpgen/interop/bench/internal/drive"
	"github.com/mcpgen/mcpgen/interop/bench/internal/workload"
)

// An experiment is on mcpgen alone. Its sample has a change for each figure.
type experiment struct {
	key     string
	once    bool // it is long
	figures []figure
	sample  func(*lab) ([]change, error)
}

type figure struct {
	title  string
	format func(float64) string
}

type change struct{ from, to float64 }

func experiments(revision string) []experiment {
	return []experiment{
		{"growth-tools", false, []figure{
			{"1,000 to 10,000 tools: CPU to start and list them", seconds},
			{"1,000 to 10,000 tools: peak memory", size},
		}, func(l *lab) ([]change, error) {
			return grow(1000, 10000, func(n int) (cost, error) { return l.listCost(n, revision) })
		}},
		{"growth-lookup", false, []figure{
			{"3 to 10,003 tools: CPU per `add`", seconds},
		}, func(l *lab) ([]change, error) {
			changes, err := grow(0, 10000, func(n int) (cost, error) {
				return l.stdioCost(ours, workload.Add(), revision, callsInFlight, "-fillers", strconv.Itoa(n))
			})
			return changes[:1], err
		}},
		{"growth-payload", false, []figure{
			{"1 to 10 MiB of `echo`: CPU per call", seconds},
			{"1 to 10 MiB of `echo`: peak memory", size},
		}, func(l *lab) ([]change, error) {
			return grow(mib, 10*mib, func(n int) (cost, error) { return l.stdioCost(ours, workload.Echo(n), revision, 1) })
		}},
		{"growth-connections", false, []figure{
			{"50 to 500 HTTP connections: CPU for one `add` on each", seconds},
			{"50 to 500 HTTP connections: peak memory", size},
		}, func(l *lab) ([]change, error) {
			return grow(50, 500, func(n int) (cost, error) {
				c, err := l.httpCost(ours, workload.Add(), revision, n)
				c.cpu *= float64(n)
				return c, err
			})
		}},
		{"growth-flat", true, []figure{
			{"Memory, before and after a million more calls of `add` (one run)", size},
		}, func(l *lab) ([]change, error) { return l.memoryOverManyCalls(revision) }},
		{"growth-release", true, []figure{
			{"Memory, at a 10 MiB `echo` and after 5 s of small calls (one run)", size},
		}, func(l *lab) ([]change, error) { return l.memoryAfterLargeCall(revision) }},
	}
}

// grow returns the changes in CPU and in memory between two sizes of a job.
func grow(small, large int, job func(int) (cost, error)) ([]change, error) {
	from, errFrom := job(small)
	to, errTo := job(large)
	return []change{{from.cpu, to.cpu}, {from.peak, to.peak}}, errors.Join(errFrom, errTo)
}

func (l *lab) listCost(fillers int, revision string) (cost, error) {
	ses, err := l.overStdio(ours, revision, "-fillers", strconv.Itoa(fillers))
	if err != nil {
		return cost{}, err
	}
	defer ses.Stop()
	if err := ses.requireTools(fillers); err != nil {
		return cost{}, err
	}
	return ses.spent()
}

func (l *lab) memoryOverManyCalls(revision string) ([]change, error) {
	ses, err := l.overStdio(ours, revision)
	if err != nil {
		return nil, err
	}
	defer ses.Stop()
	calls := ses.clients[0].Prepare(workload.Add())
	var resident [2]float64
	// The first calls bring the heap to its working size.
	for i, n := range []int{200_000, 1_000_000} {
		if _, err := calls.InFlight(callsInFlight, drive.Span{Calls: n}); err != nil {
			return nil, err
		}
		if resident[i], _, err = ses.Memory(); err != nil {
			return nil, err
		}
	}
	return []change{{resident[0], resident[1]}}, nil
}

func (l *lab) memoryAfterLargeCall(revision string) ([]change, error) {
	ses, err := l.overStdio(ours, revision)
	if err != nil {
		return nil, err
	}
	defer ses.Stop()
	client := ses.clients[0]
	if _, err := client.Prepare(workload.Echo(10 * mib)).InTurn(drive.Span{Calls: 1}); err != nil {
		return nil, err
	}
	if _, err := client.Prepare(workload.Add()).InTurn(drive.Span{Time: 5 * time.Second}); err != nil {
		return nil, err
	}
	now, peak, err := ses.Memory()
	return []change{{peak, now}}, err
}

func (l *lab) calculatorSize() (float64, error) {
	binary, err := l.build("examples/calculator", "-trimpath")
	if err != nil {
		return 0, err
	}
	info, err := os.Stat(binary)
	if err != nil {
		return 0, err
	}
	return float64(info.Size()), nil
}
