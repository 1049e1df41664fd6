package mcp

import (
	"testing"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

func TestCallersWhoShareATokenAreOnePartyOnlyOnOneMachine(t *testing.T) {
	party := func(subject, address string) string {
		return (&relayedRun{from: core.Origin{Caller: &core.Caller{Subject: subject}, Address: address}}).Party()
	}
	first := party("static", "192.0.2.1:1000")
	if party("static", "192.0.2.1:2000") != first {
		t.Error("two connections of one caller are two parties")
	}
	if party("static", "192.0.2.2:1000") == first || party("other", "192.0.2.1:1000") == first {
		t.Error("two callers are one party")
	}
}
