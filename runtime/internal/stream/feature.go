package stream

import (
	"sync/atomic"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

const (
	// slowCall is where running calls side by side repays handing them over.
	slowCall = 200 * time.Microsecond
	// quickCallsToReset is how many quick calls in a row make a slow feature
	// count as quick again.
	quickCallsToReset = 8
	// timeEvery spares most quick calls the cost of reading the clock.
	timeEvery = 16
	// maxFeatures and maxFeatureKey bound what made-up names can cost.
	maxFeatures   = 4096
	maxFeatureKey = 130
)

// A feature is what a connection has learned of the calls to one tool, prompt
// or method: whether they are slow, and how large their answers are.
type feature struct {
	quickCallsNeeded atomic.Int32
	calls            atomic.Uint32
	// answerSize follows the largest recent answer. It is zero before the first,
	// and stops following once answers are small.
	answerSize atomic.Int64
	share
}

func (f *feature) slow() bool { return f.quickCallsNeeded.Load() > 0 }

func (f *feature) shouldTime() bool { return f.slow() || f.calls.Add(1)%timeEvery == 0 }

func (f *feature) recordTime(took time.Duration) {
	if took > slowCall {
		f.quickCallsNeeded.Store(quickCallsToReset)
	} else if f.slow() {
		f.quickCallsNeeded.Add(-1)
	}
}

// features is used by the reader alone.
type features map[string]*feature

func (fs features) of(m *wire.Message) *feature {
	key := []byte(m.Name)
	if len(key) == 0 {
		key = []byte(m.Method[:min(len(m.Method), maxFeatureKey)])
	}
	key = key[:min(len(key), maxFeatureKey)]
	f := fs[string(key)]
	if f == nil {
		if len(fs) >= maxFeatures {
			clear(fs)
		}
		f = new(feature)
		fs[string(key)] = f
	}
	return f
}
