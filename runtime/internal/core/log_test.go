package core

import (
	"context"
	"errors"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
)

type logCounter struct {
	Protocol
	lines int
}

func (l *logCounter) Log(string) { l.lines++ }

func TestBackendIsNotBlamedForACancelledRequest(t *testing.T) {
	log, timeout := new(logCounter), errors.New("i/o timeout")
	s := &Server{Protocol: log}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	s.LogUnavailable(store.Unavailable(cancelled, timeout))
	if log.lines != 0 {
		t.Error("a cancellation was logged")
	}
	s.LogUnavailable(store.Unavailable(t.Context(), timeout))
	if log.lines != 1 {
		t.Error("a failure was not logged")
	}
}
