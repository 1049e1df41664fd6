package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/runtime/mcpagent"
)

// connect starts the servers side by side. Those that fail cost a warning, unless
// all do. With an error, it still returns those that must be closed.
func (f *chatFlags) connect(ctx context.Context, specs []servers.Spec, t *terminal.Terminal) ([]mcpagent.Server, error) {
	connected, errs := make([]mcpagent.Server, len(specs)), make([]error, len(specs))
	var wg sync.WaitGroup
	for i, spec := range specs {
		// A child could print the key. One that needs it gets it from its "env".
		spec.Command.Env = append([]string{"OPENAI_API_KEY="}, spec.Command.Env...)
		wg.Go(func() {
			client, err := f.servers.Connect(ctx, spec, t)
			if err != nil {
				errs[i] = fmt.Errorf("server %s: %w", spec.Name, err)
				return
			}
			connected[i] = mcpagent.Server{Name: spec.Name, Client: client}
		})
	}
	wg.Wait()
	useOwnNames(connected, specs)
	connected = slices.DeleteFunc(connected, func(s mcpagent.Server) bool { return s.Client == nil })
	if len(connected) == 0 || ctx.Err() != nil {
		return connected, errors.Join(errs...)
	}
	for _, err := range errs {
		if err != nil {
			t.Notef("warning: going on without %v", explain(err))
		}
	}
	return connected, nil
}

// useOwnNames calls the servers that the user has not named what they call
// themselves, which says more than "go", "npx" or "localhost". None gets the
// name of another, since approvals go by name.
func useOwnNames(connected []mcpagent.Server, specs []servers.Spec) {
	taken := map[string]bool{}
	for _, spec := range specs {
		if spec.Configured {
			taken[spec.Name] = true
		}
	}
	for i, s := range connected {
		if s.Client == nil || specs[i].Configured {
			continue
		}
		stem := cmp.Or(terminal.Line(s.Client.Server().Name), s.Name)
		name := stem
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s-%d", stem, n)
		}
		connected[i].Name, taken[name] = name, true
	}
}

func closeServers(all []mcpagent.Server, t *terminal.Terminal) {
	var wg sync.WaitGroup
	for _, s := range all {
		wg.Go(func() {
			if err := s.Client.Close(); err != nil {
				t.Notef("warning: server %s: %v", s.Name, err)
			}
		})
	}
	wg.Wait()
}
