package hub

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store/storetest"
)

func TestLetterWaitsForAReplicaThatSubscribesAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := new(storetest.Service)
		from, to := shared.Link(), shared.Link()
		sender, receiver := New(from), New(to)
		address, letters := receiver.NewAddress(), 0
		receiver.Open(address, func([]byte) bool { letters++; return true })
		letter := make([]byte, 1<<20)

		to.Unsubscribe()
		time.AfterFunc(3*time.Second, to.Resubscribe)
		if heard, err := sender.Send(t.Context(), address, letter); !heard || err != nil || letters != 1 {
			t.Errorf("got %v, %v and %d letters, want one letter", heard, err, letters)
		}
		to.Unsubscribe()
		if heard, err := sender.Send(t.Context(), address, letter); heard || !errors.Is(err, ErrUnheard) {
			t.Errorf("a replica that stays away gave %v, %v", heard, err)
		}
		if sent, operations := from.Sent.Load(), from.Operations.Load(); sent > 4<<20 || operations > 25 {
			t.Errorf("two letters of 1 MiB took %d bytes in %d operations", sent, operations)
		}
	})
}

func TestClientCannotBroadcastALargeSubject(t *testing.T) {
	link := new(storetest.Service).Link()
	err := New(link).Announce(t.Context(), Event{Kind: Unsubscribed, Session: "s", Subject: strings.Repeat("x", 1<<20)})
	if err != nil || link.Sent.Load() > 0 {
		t.Errorf("got %v, with %d bytes sent", err, link.Sent.Load())
	}
}
