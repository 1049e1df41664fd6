package dev

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestARequestWaitsForTheBuildOfTheLastSave(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate()
		outcome := make(chan error, 1)
		go func() { outcome <- g.await(t.Context(), true) }()

		outdated := g.begin(t.Context())
		g.changed()
		g.settle(outdated, nil)
		if synctest.Wait(); outdated.Err() == nil || len(outcome) > 0 {
			t.Fatal("a build that a save has overtaken must be cancelled, and let no request in")
		}

		broken := errors.New("broken")
		g.settle(g.begin(t.Context()), broken)
		if err := <-outcome; !errors.Is(err, broken) {
			t.Errorf("got %v", err)
		}
		if err := g.await(t.Context(), false); !errors.Is(err, broken) || len(g.wake) > 0 {
			t.Errorf("got %v; a list must not start a build", err)
		}

		go func() { outcome <- g.await(t.Context(), true) }()
		g.awaitChange(t.Context(), quietTime)
		g.close()
		if err := <-outcome; err == nil || errors.Is(err, broken) {
			t.Errorf("got %v; a call must start a build, and hear that it will not end", err)
		}
	})
}

func TestABurstOfWritesMakesOneBuild(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began := newGate(), time.Now()
		go func() {
			for range 10 {
				time.Sleep(time.Second)
				g.changed()
			}
		}()
		if g.awaitChange(t.Context(), 2*time.Second); time.Since(began) != 12*time.Second {
			t.Errorf("the build began after %v", time.Since(began))
		}
	})
}

func TestASlowStartIsReportedAndLeftToFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began, told := newGate(), time.Now(), false
		build, answer := g.begin(t.Context()), make(chan error)
		go func() {
			g.settle(build, g.duringStart(build, func() error { return <-answer }, func() { told = true }))
		}()
		for range 2 {
			if err := g.await(t.Context(), true); !errors.Is(err, errStarting) || !told || time.Since(began) != startPatience {
				t.Errorf("got %v after %v", err, time.Since(began))
			}
		}
		answer <- nil
		synctest.Wait()
		if err := g.await(t.Context(), true); err != nil || build.Err() != nil {
			t.Errorf("got %v, and the start's context has %v", err, build.Err())
		}
	})
}
