package stream

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

// tools are methods that tests can steer and count.
type tools struct {
	release         chan struct{}
	started, result atomic.Int64 // calls; bytes returned or decoded
}

func (s *tools) methods() map[string]func(*core.Call) string {
	s.release = make(chan struct{})
	block := func(c *core.Call) string {
		s.started.Add(1)
		select {
		case <-s.release:
			return "released"
		case <-c.Ctx.Done():
			return "cancelled"
		}
	}
	exit := func(*core.Call) string { runtime.Goexit(); return "" }
	large := func(size int) func(*core.Call) string {
		result := strings.Repeat("x", size)
		return func(c *core.Call) string {
			if c.Ctx.Err() != nil {
				return "cancelled"
			}
			time.Sleep(20 * time.Millisecond)
			s.result.Add(int64(size))
			return result
		}
	}
	return map[string]func(*core.Call) string{
		"quick": func(*core.Call) string { return "quick" },
		"block": block, "exit": exit, wire.SetLevel: exit,
		"megabyte": large(1_000_000), "medium": large(60_000),
		"swell": func(c *core.Call) string {
			for range 100 {
				if !c.Reserve(1 << 20) {
					return ""
				}
				s.result.Add(1 << 20)
			}
			return block(c)
		},
		"wait": func(c *core.Call) string {
			if _, err := c.Wait(); err != nil {
				return err.Error()
			}
			defer c.Peer.Resume()
			return block(c)
		},
	}
}

func maxCalls(n int) func(*core.Server) { return func(s *core.Server) { s.MaxCalls = n } }

func TestAnswersToPipelinedCallsLeaveInOneWrite(t *testing.T) {
	connect(t, nil, new(tools).methods, func(c *client) {
		c.send("quick", 100)
		c.expect(100, "quick")
		if n := c.writes.Load(); n != 1 {
			c.t.Errorf("%d writes", n)
		}
	})
}

func TestReaderThatStaysAwayIsReplacedOnceForEachFeature(t *testing.T) {
	s := new(tools)
	connect(t, nil, s.methods, func(c *client) {
		start := time.Now()
		c.send("block", 50)
		c.send("quick", 1)
		c.expect(1, "quick")
		// Only the first blocked call waits for the monitor.
		if took := time.Since(start); took > 3*checkInterval {
			c.t.Errorf("the quick call waited %v on the bubble's clock", took)
		}
		close(s.release)
		c.expect(50, "released")
	})
}

func TestSlowFeatureCountsAsQuickAgain(t *testing.T) {
	var f feature
	f.recordTime(time.Second)
	for range quickCallsToReset {
		if !f.slow() {
			t.Fatal("quick too soon")
		}
		f.recordTime(time.Microsecond)
	}
	if f.slow() {
		t.Error("still slow")
	}
}

func TestMadeUpNamesCostBoundedMemory(t *testing.T) {
	fs := features{}
	for i := range 3 * maxFeatures {
		fs.of(&wire.Message{Method: string(rune('a'+i)) + strings.Repeat("x", 1000)})
	}
	for key := range fs {
		if len(fs) > maxFeatures || len(key) > maxFeatureKey {
			t.Fatalf("%d features, and a key of %d bytes", len(fs), len(key))
		}
	}
}

func TestHandlerThatEndsItsGoroutineIsAnswered(t *testing.T) {
	for _, method := range []string{"exit", wire.SetLevel} {
		connect(t, maxCalls(1), new(tools).methods, func(c *client) {
			c.send(method, 1)
			c.expect(1, "internal error")
			c.send(method, 5) // more than could run if each kept its place
			c.expect(5, "internal error")
			c.send("quick", 1)
			c.expect(1, "quick")
			c.in.Close()
			start := time.Now()
			if err := <-c.served; err != nil || time.Since(start) > 0 {
				c.t.Errorf("Serve returned %v after %v", err, time.Since(start))
			}
		})
	}
}

func TestQueuedRequestCanBeCancelled(t *testing.T) {
	s := new(tools)
	connect(t, maxCalls(1), s.methods, func(c *client) {
		c.send("block", 2)
		c.cancel(2)
		time.Sleep(time.Second)
		close(s.release)
		c.send("quick", 1)
		if ids := c.expect(2, ""); ids[2] || s.started.Load() != 1 {
			c.t.Errorf("answered %v, and ran %d", ids, s.started.Load())
		}
	})
}

func TestRequestsThatWaitOnTheClientAreCountedApart(t *testing.T) {
	s := new(tools)
	connect(t, maxCalls(2), s.methods, func(c *client) {
		c.send("wait", 2)
		time.Sleep(time.Second)
		c.send("wait", 1)
		c.expect(1, "too many requests are waiting")
		c.send("quick", 1)
		c.expect(1, "quick")
		close(s.release)
		c.expect(2, "released")
	})
}

func TestFailedWriteEndsTheConnectionAndItsCalls(t *testing.T) {
	connect(t, nil, new(tools).methods, func(c *client) {
		c.unread.Close()
		c.send("block", 1)
		c.send("quick", 1)
		if err := <-c.served; !errors.Is(err, io.ErrClosedPipe) {
			c.t.Errorf("Serve returned %v", err)
		}
	})
}

func TestClientThatStopsReadingIsHeldToTheBudget(t *testing.T) {
	const budget = 64 << 20
	for _, method := range []string{"megabyte", "medium"} {
		for _, warm := range []bool{false, true} {
			s := new(tools)
			connect(t, nil, s.methods, func(c *client) {
				if warm {
					c.send(method, 1)
					c.expect(1, "x")
					s.result.Store(0)
				}
				c.send(method, 3000)
				time.Sleep(time.Minute)
				if held := s.result.Load(); held > budget || held < budget/2 {
					c.t.Errorf("%s, warm %v: %d MiB of answers are held", method, warm, held>>20)
				}
			})
		}
	}
}

func TestNoAnswerIsLostToTheBudget(t *testing.T) {
	for _, budget := range []int{1, 3 << 20} { // less than one answer, and a few
		s := new(tools)
		connect(t, func(s *core.Server) { s.MaxUnsentBytes = budget }, s.methods, func(c *client) {
			c.send("megabyte", 20)
			time.Sleep(time.Minute)
			if held := s.result.Load(); held > int64(max(budget, 1_000_000)) {
				c.t.Errorf("%d bytes are held under a budget of %d", held, budget)
			}
			c.cancel(20)
			time.Sleep(time.Second)
			c.expect(19, "xxx")
		})
	}
}

func TestSlowCallsOfUnknownSizeAllComeToRun(t *testing.T) {
	s := new(tools)
	connect(t, nil, s.methods, func(c *client) {
		c.send("block", 1000)
		c.send("quick", 1)
		c.expect(1, "quick")
		time.Sleep(5 * guessPeriod)
		if synctest.Wait(); s.started.Load() != 1000 {
			c.t.Errorf("%d calls run", s.started.Load())
		}
	})
}

func TestCallsWaitForRoomToDecodeTheirArguments(t *testing.T) {
	s := new(tools)
	connect(t, nil, s.methods, func(c *client) {
		c.send("swell", 20)
		c.send("quick", 1)
		c.expect(1, "quick")
		time.Sleep(time.Minute)
		if held := s.result.Load() >> 20; held > 128+100 || s.started.Load() == 0 {
			c.t.Errorf("%d MiB of arguments are held, and %d calls run", held, s.started.Load())
		}
		close(s.release)
		c.expect(20, "released")
	})
}
