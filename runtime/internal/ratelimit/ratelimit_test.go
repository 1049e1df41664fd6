package ratelimit

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

func TestMemoryIsBoundedAndGivenBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, server := New(1, time.Minute), new(core.Server)
		l.Take(t.Context(), server, "busy")
		for i := range maxKeys + 1000 {
			l.Take(t.Context(), server, strconv.Itoa(i))
			if i%1000 == 0 && l.Take(t.Context(), server, "busy") == 0 {
				t.Fatalf("after %d other keys, one that is in use was forgotten", i)
			}
		}
		if n := len(l.local.byKey); n != maxKeys {
			t.Errorf("%d keys are kept", n)
		}
		time.Sleep(time.Minute + time.Second)
		if l.Take(t.Context(), server, "new"); len(l.local.byKey) != 1 {
			t.Errorf("%d keys are kept after a quiet period", len(l.local.byKey))
		}
	})
}

func TestSenderIsTheCallerOrTheMachine(t *testing.T) {
	for address, want := range map[string]string{
		"192.0.2.1:80": "192.0.2.1", "192.0.2.1": "192.0.2.1", "[::ffff:192.0.2.1]:80": "192.0.2.1",
		"[2001:db8::1:2:3]:80": "2001:db8::/64", "[fe80::1%eth0]:80": "fe80::/64", "@": "@", "": "",
	} {
		if got := Sender(&core.Origin{Address: address}); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
	if got := Sender(&core.Origin{Address: "192.0.2.1:80", Caller: &core.Caller{Issuer: "i", Subject: "s"}}); got != `"i""s"` {
		t.Errorf("got %s", got)
	}
}
