package mcphttp_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/internal/store"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcphttp"
)

// A failingBackend calls before, then fails as a socket does that is given up on.
type failingBackend struct {
	store.Memory
	before func()
}

func (b *failingBackend) Load(context.Context, string, string) ([]byte, error) {
	b.before()
	return nil, errors.New("i/o timeout")
}

func (b *failingBackend) Create(ctx context.Context, _, _ string, _ []byte, _ time.Duration, _ int) (bool, error) {
	_, err := b.Load(ctx, "", "")
	return false, err
}

func TestBackendIsNotBlamedWhenTheClientDisconnects(t *testing.T) {
	for _, c := range []struct{ method, body, header string }{
		{http.MethodPost, helloBody, "X-Note: 1"},
		{http.MethodPost, pingBody, "Mcp-Session-Id: a"},
		{http.MethodGet, "", "Mcp-Session-Id: a"},
		{http.MethodDelete, "", "Mcp-Session-Id: a"},
	} {
		for _, disconnects := range []bool{true, false} {
			var log strings.Builder
			connection, drop := context.WithCancel(t.Context())
			defer drop()
			backend := &failingBackend{before: func() {}}
			if disconnects {
				backend.before = drop
			}
			h, err := mcphttp.New(mcp.NewServer(mcp.Options{Backend: backend, StateKey: make([]byte, 32), ErrorLog: &log}), nil)
			if err != nil {
				t.Fatal(err)
			}
			h.ServeHTTP(httptest.NewRecorder(), newRequest(connection, c.method, "http://localhost/mcp", c.body, c.header))
			if strings.Contains(log.String(), "the backend failed") == disconnects {
				t.Errorf("%+v, disconnecting %v: logged %q", c, disconnects, log.String())
			}
		}
	}
}
