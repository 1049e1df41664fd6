package pausable

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestOverlappingPausesStopEveryTimeoutAbove(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, cause := time.Now(), errors.New("too slow")
		outer, cancel := WithTimeout(t.Context(), 10*time.Second, cause)
		defer cancel()
		inner, cancel := WithTimeout(outer, 3*time.Second, cause)
		defer cancel()

		time.Sleep(time.Second)
		first, second := Pause(context.WithoutCancel(inner)), Pause(Inherit(t.Context(), inner))
		time.Sleep(time.Minute)
		first()
		if _, ok := inner.Deadline(); ok {
			t.Error("there is a deadline during a pause")
		}
		time.Sleep(time.Minute)
		second()

		for i, ctx := range []context.Context{inner, outer} {
			want := began.Add(2*time.Minute + []time.Duration{3 * time.Second, 10 * time.Second}[i])
			deadline, _ := ctx.Deadline()
			<-ctx.Done()
			if !time.Now().Equal(want) || !deadline.Equal(want) || !errors.Is(ctx.Err(), context.DeadlineExceeded) || !errors.Is(context.Cause(ctx), cause) {
				t.Errorf("ended at %v with %v, and promised %v; want %v", time.Now(), ctx.Err(), deadline, want)
			}
		}
	})
}

func TestCancellingWorksDuringAPause(t *testing.T) {
	ctx, cancel := WithTimeout(t.Context(), time.Hour, context.DeadlineExceeded)
	resume := Pause(ctx)
	cancel()
	resume()
	if !errors.Is(ctx.Err(), context.Canceled) {
		t.Errorf("got %v", ctx.Err())
	}
}
