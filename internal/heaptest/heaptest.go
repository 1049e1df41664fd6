// Package heaptest serves the tests that measure the heap.
package heaptest

import (
	"runtime/debug"
	"slices"
	"testing"
)

// NeedRealAllocator skips a test under the race detector, whose allocator pads
// small objects and makes copies that a real program does not.
func NeedRealAllocator(t testing.TB) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("sizes on the heap differ under the race detector; a run without it measures them")
	}
}
