package mcpclient_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
)

func within[T int | int32 | time.Duration](t *testing.T, what string, got, least, most T) {
	t.Helper()
	if got < least || got > most {
		t.Errorf("%s: got %v, want %v to %v", what, got, least, most)
	}
}

// allocated returns the bytes that the whole process allocates while f runs.
func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// held returns the bytes of the heap that are in use.
func held() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties sync.Pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// array returns a JSON array of n items, in which # stands for the index.
func array(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return "[" + strings.Join(items, ",") + "]"
}
