package session

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/hub"
	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/internal/store/storetest"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
)

func newTable(s store.Store, limit int) *Table {
	return &Table{Store: s, Idle: 30 * time.Minute, Limit: limit}
}

func initialize(t *testing.T, table *Table, owner string) (*Session, error) {
	s := New()
	s.state.Store(&State{Revision: wire.LatestHandshake, Capabilities: []byte("{}"), ClientInfo: []byte("{}")})
	return s, table.Save(t.Context(), s, owner)
}

func mustInitialize(t *testing.T, table *Table, owner string) *Session {
	t.Helper()
	s, err := initialize(t, table, owner)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// open initializes a session and uses it once.
func open(t *testing.T, table *Table, owner string) *Session {
	t.Helper()
	s := mustInitialize(t, table, owner)
	lives(t, s, true)
	return s
}

func lives(t *testing.T, s *Session, want bool) {
	t.Helper()
	if err := s.Refresh(t.Context()); want && err != nil || !want && !errors.Is(err, ErrNotFound) {
		t.Fatalf("using the session gave %v; want it alive: %t", err, want)
	}
}

func refused(t *testing.T, table *Table, owner string) {
	t.Helper()
	if _, err := initialize(t, table, owner); err == nil || !strings.Contains(err.Error(), "MaxSessions") {
		t.Fatalf("got %v, want a refusal", err)
	}
}

func TestFloodOfInitializeDisplacesOnlyItself(t *testing.T) {
	for _, owners := range [][2]string{{"", ""}, {"token", "token"}, {"ada", "flood"}} {
		link := new(storetest.Service).Link()
		table := newTable(link, 1000)
		used, first := open(t, table, owners[0]), mustInitialize(t, table, owners[1])
		for range 3000 {
			mustInitialize(t, table, owners[1])
		}
		link.Operations.Store(0)
		newcomer := mustInitialize(t, table, owners[0])
		if n := link.Operations.Load(); n > 12 {
			t.Errorf("getting in took %d operations", n)
		}
		for range 500 {
			mustInitialize(t, table, owners[1])
		}
		lives(t, used, true)
		lives(t, newcomer, true)
		lives(t, first, false)
		if n, _, _ := link.Count(t.Context(), kind); n != 1000 {
			t.Errorf("there are %d sessions", n)
		}
	}
}

func TestCallerWithEverySessionInUseLeavesRoomForOthers(t *testing.T) {
	table := newTable(new(store.Memory), 1000)
	first := open(t, table, "flood")
	for range 999 {
		open(t, table, "flood")
	}
	refused(t, table, "flood")
	a, b := mustInitialize(t, table, "ada"), mustInitialize(t, table, "bob")
	refused(t, table, "flood") // though there are now unused sessions
	for _, s := range []*Session{first, a, b} {
		lives(t, s, true)
	}
}

func TestFullTableEndsTheSessionThatHasBeenIdleLongest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newTable(new(store.Memory), 3)
		streaming, oldest := open(t, table, ""), open(t, table, "")
		time.Sleep(time.Second)
		idle := open(t, table, "")
		for range 5 {
			refused(t, table, "")
			time.Sleep(time.Minute)
			lives(t, streaming, true)
		}
		open(t, table, "")
		lives(t, oldest, false)
		lives(t, idle, true)
		refused(t, table, "")
	})
}

func TestHoldingsFollowTheSessions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newTable(new(store.Memory), 10)
		kept := open(t, table, "ada")
		open(t, table, "ada")
		if err := table.Delete(t.Context(), mustInitialize(t, table, "ada")); err != nil {
			t.Fatal(err)
		}
		for _, want := range []int{2, 2, 1, 1} {
			held, _, _ := table.holdings("ada").Count(t.Context())
			if fresh, _, _ := table.fresh().Count(t.Context()); held != want || fresh != 0 {
				t.Errorf("the caller holds %d, %d of them fresh; want %d and 0", held, fresh, want)
			}
			time.Sleep(20 * time.Minute)
			lives(t, kept, true)
		}
	})
}

func TestLargeSessionsStayWithinTheBudgetAndLeaveRoomForSmallOnes(t *testing.T) {
	memory := new(store.Memory)
	table := newTable(memory, 1000)
	table.MaxBytes = 1 << 20
	grow := func(size int) error {
		return open(t, table, "").Update(t.Context(), func(s *State) error {
			s.Subscriptions = []string{strings.Repeat("x", size)}
			return nil
		})
	}
	for i := range 100 {
		if err := grow(60 << 10); (err != nil) != (i >= 17) || err != nil && !strings.Contains(err.Error(), "MaxSessionBytes") {
			t.Fatalf("session %d gave %v", i, err)
		}
	}
	if err := grow(1000); err != nil || memory.Bytes(kind) > 1<<20+100*200 {
		t.Errorf("got %v, with %d bytes stored", err, memory.Bytes(kind))
	}
}

func TestReplicaCatchesUpWithWhatItMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		here, there := shared.Link(), shared.Link()
		table, other, ours, theirs := newTable(here, 10), newTable(there, 10), hub.New(here), hub.New(there)
		s, ended, lost := open(t, other, ""), open(t, other, ""), open(t, other, "")
		cancel := func(id string) {
			if err := s.Cancel(t.Context(), theirs, id); err != nil {
				t.Fatal(err)
			}
		}
		for i := range 1000 { // before the calls below begin
			cancel(strconv.Itoa(i))
		}
		if value, _ := shared.Load(t.Context(), kind, s.ID); len(value) > 3<<10 {
			t.Errorf("the record has grown to %d bytes", len(value))
		}
		for _, s := range []*Session{s, ended, lost} {
			calling, _ := table.Load(t.Context(), s.ID, "")
			table.Track(calling)
		}
		var heard []string
		ours.Observe(hub.Everyone, func(e hub.Event) {
			heard = append(heard, map[string]string{s.ID: "s", ended.ID: "ended", lost.ID: "lost"}[e.Session]+" "+string(e.Kind)+e.Subject)
		})

		here.Unsubscribe()
		cancel(`"a"`)
		cancel("7")
		_ = other.Delete(t.Context(), ended)
		value, _ := shared.Load(t.Context(), kind, lost.ID)
		_, _ = shared.Swap(t.Context(), kind, lost.ID, value, nil, 0)
		here.Down.Store(true)
		time.AfterFunc(time.Minute, func() { here.Down.Store(false) })
		table.CatchUp(ours)
		if slices.Sort(heard); !slices.Equal(heard, []string{"ended end", `s cancel"a"`, "s cancel7"}) {
			t.Errorf("heard %q", heard)
		}
	})
}

// These records are frozen: every release must read them.
func TestRecordsOfFormat1AreRead(t *testing.T) {
	const stored = `{"v":1,"used":946684800000,"owner":"ada","revision":"2025-06-18","capabilities":{"roots":{}},"client":{"name":"c","version":"1"},"logLevel":"error","subscriptions":["a://b"]`
	synctest.Test(t, func(t *testing.T) { // its clock starts in 2000
		table := newTable(new(store.Memory), 10)
		load := func(id, record string) (*Session, error) {
			_, _ = table.Store.Create(t.Context(), "session", id, []byte(record), time.Hour, 10)
			return table.Load(t.Context(), id, "ada")
		}
		for id, record := range map[string]string{
			"first": stored + `}`,
			"whole": stored + `,"lists":["t","","p"],"fresh":true,"cancellations":3,"cancelled":["7","\"a\""]}`,
		} {
			s, err := load(id, record)
			if err != nil {
				t.Fatal(err)
			}
			if got := string(encode(s.State(), "ada", decode([]byte(record)).fresh)); got != record {
				t.Errorf("got  %s\nwant %s", got, record)
			}
		}
		if _, err := load("new", `{"v":2}`); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "newer release") {
			t.Errorf("a later format gave %v", err)
		}
	})
}
