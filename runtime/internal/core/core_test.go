package core

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/session"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// answering is a Protocol that runs one function, and keeps its log.
type answering struct {
	Protocol
	answer func(*Call)
	log    []string
}

func (a *answering) Answer(c *Call)     { a.answer(c) }
func (a *answering) Log(message string) { a.log = append(a.log, message) }

func newServer(answer func(*Call)) *Server {
	return &Server{Protocol: &answering{answer: answer}, MaxMessageBytes: 16 << 20, MaxDepth: 256, MaxCalls: 1024}
}

func succeed(c *Call, result string) {
	c.Out.Envelope(c.Msg.ID)
	c.Out.B = append(append(append(c.Out.B, `,"result":"`...), result...), '"') // escaping is slow under the race detector
	c.Out.End()
}

// serve serves a message in a session of the revision that has batches.
func serve(ctx context.Context, s *Server, message string) *Call {
	c := &Call{Origin: Origin{Session: session.New()}, In: []byte(message)}
	_ = c.Session.Update(ctx, func(s *session.State) error { s.Revision = wire.Rev20250326; return nil })
	var f Flight
	s.Parse(c)
	f.Begin(ctx, c)
	s.Process(c)
	f.End(c)
	return c
}

func batchOf(methods ...string) string {
	for i, method := range methods {
		methods[i] = fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q}`, i, method)
	}
	return "[" + strings.Join(methods, ",") + "]"
}

func begin(f *Flight, s *session.Session, id string) *Call {
	c := &Call{Origin: Origin{Session: s}, Msg: wire.Message{ID: mcpjson.Raw(id), Method: wire.CallTool}}
	f.Begin(context.Background(), c)
	return c
}

func TestCancellationFindsExactlyItsCalls(t *testing.T) {
	var f Flight
	mine, other := session.New(), session.New()
	early := begin(&f, mine, `"a"`)
	f.Cancel(mine.ID, mcpjson.Raw(`"unknown"`))
	want := map[*Call]bool{
		early: true, begin(&f, mine, `"\u0061"`): true,
		begin(&f, other, `"a"`): false, begin(&f, nil, `"a"`): false, begin(&f, mine, `"1"`): false, begin(&f, mine, ""): false,
	}
	f.Cancel(mine.ID, mcpjson.Raw(`"a"`))
	f.Cancel(mine.ID, mcpjson.Raw(`1`))
	f.Cancel(mine.ID, nil)
	for c, cancelled := range want {
		if c.Ctx.Withdrawn() != cancelled {
			t.Errorf("id %s: cancelled is %v", c.Msg.ID, !cancelled)
		}
	}
	f.CancelSession(mine.ID)
	for c := range want {
		if c.Ctx.Withdrawn() != (c.Session == mine) {
			t.Errorf("id %s after the session's end: cancelled is %v", c.Msg.ID, c.Ctx.Withdrawn())
		}
		f.End(c)
	}
	if len(f.index) > 0 || f.newest != nil {
		t.Errorf("left behind: %v", f.index)
	}
}

func TestCallThatBeginsAfterStopIsCancelled(t *testing.T) {
	var f Flight
	f.Stop()
	if cause := context.Cause(begin(&f, nil, "1").Ctx); !errors.Is(cause, ErrStopped) {
		t.Errorf("the cause is %v", cause)
	}
}

// An id with an escape takes an allocation each time that it is looked at.
func TestCancellationDoesNotLookAtOtherCalls(t *testing.T) {
	var f Flight
	s := session.New()
	for i := range 1000 {
		begin(&f, s, `"\n`+strconv.Itoa(i)+`"`)
	}
	id := mcpjson.Raw(`"\nunknown"`)
	if n := testing.AllocsPerRun(10, func() { f.Cancel(s.ID, id) }); n > 5 {
		t.Errorf("%v allocations for one cancellation", n)
	}
}

func TestLongIDsAreRefusedAndNotRepeated(t *testing.T) {
	s := newServer(func(c *Call) { succeed(c, "ran") })
	long := `"` + strings.Repeat("a", 1<<20) + `"`
	for message, want := range map[string]string{
		`{"jsonrpc":"2.0","method":"m","id":"` + strings.Repeat("a", 4094) + `"}`:                 "ran",
		`{"jsonrpc":"2.0","method":"m","id":"` + strings.Repeat("a", 4095) + `"}`:                 "4096 bytes (Options.MaxIDBytes)",
		`{"jsonrpc":"2.0","method":"m","id":` + strings.Repeat("1", 1<<20) + `}`:                  "MaxIDBytes",
		`{"jsonrpc":"1.0","method":"m","id":` + long + `}`:                                        `must be \"2.0\"`,
		`{"jsonrpc":"2.0","method":"m","id":1,"params":{"_meta":{"progressToken":` + long + `}}}`: `\"progressToken\" is longer`,
	} {
		if out := serve(t.Context(), s, message).Out.B; len(out) > 5000 || !bytes.Contains(out, []byte(want)) {
			t.Errorf("%.60s gave %d bytes, %.200s; want %s", message, len(out), out, want)
		}
	}
}

func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestCancellationWithAHugeIDCostsOnlyItsReading(t *testing.T) {
	message := `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"\n` + strings.Repeat("a", 4<<20) + `"}}`
	if n := allocated(func() { serve(t.Context(), newServer(nil), message) }); n > uint64(len(message))+1<<20 {
		t.Errorf("%d bytes were allocated for a message of %d", n, len(message))
	}
}

func TestBatchAnswerStaysWithinItsBudget(t *testing.T) {
	const size, budget = 1_000_000, 64 << 20
	result, ran := strings.Repeat("x", size), 0
	s := newServer(func(c *Call) { ran++; succeed(c, result) })
	var out []byte
	total := allocated(func() { out = serve(t.Context(), s, batchOf(strings.Fields(strings.Repeat("m ", 1024))...)).Out.B })
	if len(out) > budget+size+1<<20 || total > 3*budget {
		t.Errorf("the answer has %d MiB, and took %d MiB", len(out)>>20, total>>20)
	}
	refusals := bytes.Count(out[max(len(out)-size, 0):], []byte("Options.MaxUnsentBytes"))
	if len(out)/size != ran || ran != budget/size+1 || ran+refusals != 1024 {
		t.Errorf("%d calls ran; the answer has %d results and %d refusals", ran, len(out)/size, refusals)
	}
}

func TestBatchGoesOnAfterAHandlerEndsItsGoroutine(t *testing.T) {
	s := newServer(func(c *Call) {
		if c.Msg.Method == "exit" {
			defer c.Refuse(wire.CodeInternalError, "exited", nil)
			runtime.Goexit()
		}
		succeed(c, "ran")
	})
	const want = `[{"jsonrpc":"2.0","id":0,"error":{"code":-32603,"message":"exited"}},{"jsonrpc":"2.0","id":1,"result":"ran"}]`
	if got := string(serve(t.Context(), s, batchOf("exit", "m")).Out.B); got != want {
		t.Errorf("got %s", got)
	}
}

func TestBackendIsNotBlamedForACallThatHasEnded(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for ctx, want := range map[context.Context]int{ended: 0, t.Context(): 1} {
		s := newServer(func(c *Call) { c.Unavailable = errors.New("i/o timeout") })
		serve(ctx, s, `{"jsonrpc":"2.0","id":1,"method":"m"}`)
		if log := s.Protocol.(*answering).log; len(log) != want {
			t.Errorf("with the context's error %v, logged %q", ctx.Err(), log)
		}
	}
}

func TestSmallCallsDoNotEachKeepALargeBuffer(t *testing.T) {
	buffer, kept := make([]byte, 0, 16<<20), 0
	for range 100 {
		c := &Call{In: buffer}
		c.Reuse()
		defer c.Reset()
		kept += cap(c.In)
	}
	if kept != maxInheritedBytes {
		t.Errorf("calls in flight keep %d MiB", kept>>20)
	}
}

// An emptyBus has no subscriber, and counts what is published.
type emptyBus struct{ published int }

func (b *emptyBus) Publish(context.Context, string, []byte) (bool, error) {
	b.published++
	return false, nil
}

func (*emptyBus) Subscribe(context.Context, string, func([]byte)) {}

func TestBatchOfResponsesWaitsForAnAbsentReplicaOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, bus := newServer(nil), new(emptyBus)
		s.Hub = hub.New(bus)
		responses := make([]string, 1000)
		for i := range responses {
			responses[i] = fmt.Sprintf(`{"jsonrpc":"2.0","id":"%012d.a","result":{}}`, i)
		}
		serve(t.Context(), s, "["+strings.Join(responses, ",")+"]")
		if polls := bus.published - len(responses); polls < 1 || polls > 20 {
			t.Errorf("%d responses took %d operations", len(responses), bus.published)
		}
	})
}
