//go:build race

package task

import (
	"runtime"
	"testing"
)

// The timers of a synctest bubble share one context in the race detector, which
// crashes when two threads fire due timers at once (go.dev/issue/78156). It finds
// races by their missing order, so it does that on one thread too.
func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(1)
	m.Run()
}
