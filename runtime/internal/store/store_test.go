package store_test

import (
	"context"
	"errors"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/store/storetest"
)

// fill adds an owner's records until one is refused, and returns how many it added.
func fill(t *testing.T, s store.Store, owner string, limit int) (n int) {
	for ; ; n++ {
		id := owner + strconv.Itoa(n)
		created, err := store.Admit(t.Context(), store.Holdings(s, "thing", owner), id, time.Hour, limit, func(limit int) (bool, error) {
			return s.Create(t.Context(), "thing", id, nil, time.Hour, limit)
		})
		if err != nil {
			t.Fatal(err)
		}
		if !created {
			return n
		}
	}
}

func TestEachGreedyCallerLeavesHalfOfTheReserve(t *testing.T) {
	memory := new(store.Memory)
	for i, want := range []int{1024, 128, 64, 32, 16} {
		owner := "caller " + strconv.Itoa(i) + "/"
		got := fill(t, memory, owner, 1024)
		if held, _, _ := store.Holdings(memory, "thing", owner).Count(t.Context()); got != want || held != want {
			t.Errorf("%s got %d records and is said to hold %d, want %d", owner, got, held, want)
		}
	}
	if got := fill(t, memory, "", 1024); got != 0 {
		t.Errorf("callers without a name got %d of the reserve", got)
	}
}

func TestBackendThatCannotCountKeepsThePlainLimit(t *testing.T) {
	link := new(storetest.Service).Link()
	plain := struct{ store.Store }{link}
	if ada, bob := fill(t, plain, "ada", 10), fill(t, plain, "bob", 10); ada != 10 || bob != 0 || link.Operations.Load() != 12 {
		t.Errorf("got %d and %d records in %d operations, want 10 and 0 in 12", ada, bob, link.Operations.Load())
	}
}

func TestAllowanceDoesNotOverflow(t *testing.T) {
	if got := store.Allowance(math.MaxInt, 0); got != math.MaxInt {
		t.Errorf("got %d", got)
	}
}

type contested struct{ store.Store }

func (contested) Swap(context.Context, string, string, []byte, []byte, time.Duration) (bool, error) {
	return false, nil
}

func TestUpdateGivesUpOnEndlessConflicts(t *testing.T) {
	link := new(storetest.Service).Link()
	err := store.Update(t.Context(), contested{link}, "thing", "x", func([]byte) ([]byte, time.Duration, error) { return []byte{1}, time.Hour, nil })
	if _, ok := errors.AsType[*store.UnavailableError](err); !ok || link.Operations.Load() > 1000 {
		t.Errorf("got %v after %d reads", err, link.Operations.Load())
	}
}

func TestCancelledOperationIsNotBlamedOnTheBackend(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := store.Update(ctx, new(storetest.Service).Link(), "thing", "x", func([]byte) ([]byte, time.Duration, error) {
		cancel()
		return []byte{1}, time.Hour, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the cause is %v", errors.Unwrap(err))
	}
}
