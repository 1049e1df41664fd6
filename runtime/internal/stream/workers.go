package stream

import (
	"sync/atomic"
	"time"
)

const (
	// checkInterval is how often the monitor checks a busy connection.
	checkInterval = time.Millisecond
	// quietChecksToSleep is how many checks in a row may find nothing new before
	// the monitor stops its timer.
	quietChecksToSleep = 10
	// maxIdleWorkers bounds the workers that are kept for reuse.
	maxIdleWorkers = 64
)

// A step counts the reader's moves. It is odd while the reader is away from
// the input; whoever moves it on from there decides who reads next.
type step = uint64

// workers are the goroutines of a connection. One of them is the reader.
type workers struct {
	read func() // returns when its worker is no longer the reader
	done <-chan struct{}

	step     atomic.Uint64
	awayOn   atomic.Pointer[feature] // nil if the reader is away to write
	takeOver chan struct{}           // idle workers receive from it
	idle     atomic.Int32

	monitorAsleep atomic.Bool
	wakeMonitor   chan struct{}
}

func newWorkers(read func(), done <-chan struct{}) *workers {
	return &workers{read: read, done: done, wakeMonitor: make(chan struct{}, 1), takeOver: make(chan struct{})}
}

// stepAway says that the reader is about to do something that may block.
func (w *workers) stepAway(f *feature) step {
	w.awayOn.Store(f)
	s := w.step.Add(1)
	if w.monitorAsleep.Load() && w.monitorAsleep.Swap(false) {
		select {
		case w.wakeMonitor <- struct{}{}:
		default:
		}
	}
	return s
}

// comeBack reports whether the worker that stepped away is still the reader.
func (w *workers) comeBack(s step) bool { return w.step.CompareAndSwap(s, s+1) }

// handOver makes another worker the reader, unless that step is over.
func (w *workers) handOver(s step) {
	if !w.step.CompareAndSwap(s, s+1) {
		return
	}
	select {
	case w.takeOver <- struct{}{}:
	default:
		go w.work()
	}
}

func (w *workers) work() {
	w.read()
	for w.waitIdle() {
		w.read()
	}
}

// waitIdle reports whether the worker has become the reader again.
func (w *workers) waitIdle() bool {
	defer w.idle.Add(-1)
	if w.idle.Add(1) > maxIdleWorkers {
		return false
	}
	select {
	case <-w.takeOver:
		return true
	case <-w.done:
		return false
	}
}

// trySleep asks for the monitor to be woken when the reader next steps away. It
// reports false if the reader is away, or has moved since the last check.
func (w *workers) trySleep(last step) bool {
	w.monitorAsleep.Store(true)
	return w.step.Load() == last && last%2 == 0
}

// monitor starts the first worker, and until done replaces a reader that stays
// away.
func (w *workers) monitor() {
	go w.work()
	timer := time.NewTimer(checkInterval)
	defer timer.Stop()
	for last, quiet := step(0), quietChecksToSleep; ; {
		var check <-chan time.Time
		if quiet < quietChecksToSleep || !w.trySleep(last) {
			timer.Reset(checkInterval)
			check = timer.C
		}
		select {
		case <-check:
		case <-w.wakeMonitor:
		case <-w.done:
			return
		}
		switch now := w.step.Load(); {
		case now != last:
			last, quiet = now, 0
		case now%2 == 1:
			if f := w.awayOn.Load(); f != nil {
				f.recordTime(checkInterval)
			}
			w.handOver(now)
		default:
			quiet++
		}
	}
}
