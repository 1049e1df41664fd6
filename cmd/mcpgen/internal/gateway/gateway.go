// Package gateway is the work of "mcpgen serve": it mounts the servers that a command
// line names, its upstreams, in one server.
package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/servers"
	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/terminal"
	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpproxy"
)

// startWait is how long after the start a slow upstream may hold up those that are
// connected. Hosts give a server as little as 10 s.
const startWait = 7 * time.Second

// A Gateway is a set of upstreams.
type Gateway struct {
	flags     *servers.Flags
	report    reporter
	upstreams []*upstream

	mu         sync.Mutex // orders Close after the mounting, which a signal may interrupt
	connecting sync.WaitGroup
}

type upstream struct {
	spec    servers.Spec
	prefix  string // "" if it is the only one
	proxy   *mcpproxy.Proxy
	failure error // of the first attempt to connect
}

// New asks t for the inputs that the servers need. Nothing is asked afterwards, since
// callers would have to wait for the answer.
func New(ctx context.Context, specs []servers.Spec, flags *servers.Flags, t *terminal.Terminal) (*Gateway, error) {
	g := &Gateway{flags: flags, report: reporter{term: terminal.New(strings.NewReader(""), t)}}
	for i, prefix := range prefixes(specs) {
		spec, err := specs[i].Fill(ctx, t)
		if err == nil && spec.URL == "" {
			spec.Command, err = asChild(spec.Command)
		}
		if err != nil {
			return nil, fmt.Errorf("server %s: %w", specs[i].Name, err)
		}
		g.upstreams = append(g.upstreams, &upstream{spec: spec, prefix: prefix})
	}
	return g, nil
}

// Open mounts the upstreams in s, which has not started, and connects to them side by
// side. It fails if all of them do. The others join when they can be reached.
func (g *Gateway) Open(ctx context.Context, s *mcp.Server) error {
	g.report.logger = s.Options.Logger
	tried := make(chan *upstream, len(g.upstreams))
	if err := g.mount(ctx, s, tried); err != nil {
		return err
	}

	var (
		failures []error
		late     <-chan time.Time // nil until one is connected
		deadline = time.After(startWait)
		pending  = slices.Clone(g.upstreams)
	)
	for waiting := true; waiting && len(pending) > 0; {
		select {
		case u := <-tried:
			pending = slices.DeleteFunc(pending, func(other *upstream) bool { return other == u })
			if u.failure != nil {
				failures = append(failures, u.failure)
			} else {
				late = deadline
			}
		case <-late:
			waiting = false
		}
	}
	if late == nil || ctx.Err() != nil {
		return errors.Join(failures...)
	}
	for _, u := range pending {
		failures = append(failures, fmt.Errorf("server %s, which is still connecting", u.spec.Name))
	}
	for _, err := range failures {
		g.goOnWithout(err)
	}
	g.connecting.Go(func() {
		for range pending {
			if u := <-tried; u.failure != nil && ctx.Err() == nil {
				g.goOnWithout(u.failure)
			}
		}
	})
	s.Options.Instructions = g.instructions()
	return nil
}

func (g *Gateway) goOnWithout(err error) {
	g.report.warn(fmt.Errorf("for now, going on without %w", err))
}

// mount starts to connect to each upstream, and sends it to tried when that attempt ends.
func (g *Gateway) mount(ctx context.Context, s *mcp.Server, tried chan<- *upstream) error {
	roots, err := g.flags.Roots(ctx)
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, u := range g.upstreams {
		u.proxy, err = mcpproxy.New(s, u.prefix, &mcpproxy.Options{Roots: roots, Identify: len(g.upstreams) == 1, Warn: g.report.warn})
		if err != nil {
			return err
		}
		g.connecting.Go(func() {
			if err := u.proxy.Connect(ctx, g.connector(u)); err != nil {
				u.failure = fmt.Errorf("server %s: %w", u.spec.Name, err)
			}
			tried <- u
		})
	}
	return nil
}

func (g *Gateway) connector(u *upstream) mcpproxy.Connector {
	return func(ctx context.Context, opts *mcpclient.Options) (*mcpclient.Client, error) {
		spec := u.spec
		spec.Command.Stderr = &lineWriter{line: func(text string) { g.report.output(u, text) }}
		if g.flags.Verbose() {
			opts.Log = func(entry mcpclient.LogEntry) { g.report.output(u, string(entry.Level)+": "+string(entry.Data)) }
		}
		return g.flags.Relay(ctx, spec, g.report.term, opts)
	}
}

// instructions joins those of several upstreams, which know nothing of the prefixes.
func (g *Gateway) instructions() string {
	var parts []string
	for _, u := range g.upstreams {
		if text := strings.TrimSpace(u.proxy.Server().Instructions); text != "" && u.prefix != "" {
			parts = append(parts, fmt.Sprintf("For the tools and prompts whose names start with %s_:\n\n%s", u.prefix, text))
		}
	}
	return strings.Join(parts, "\n\n")
}

// Close ends every connection, and returns when the upstreams' processes are gone.
func (g *Gateway) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	var closing sync.WaitGroup
	for _, u := range g.upstreams {
		if u.proxy == nil {
			continue
		}
		closing.Go(func() {
			if err := u.proxy.Close(); err != nil {
				g.report.warn(fmt.Errorf("server %s: %w", u.spec.Name, err))
			}
		})
	}
	closing.Wait()
	g.connecting.Wait()
}

// prefixes returns a distinct one for each of several servers, in the characters that
// every model's API takes in a tool's name. A name that needs no change is kept.
func prefixes(specs []servers.Spec) []string {
	all := make([]string, len(specs))
	if len(specs) == 1 {
		return all
	}
	taken := map[string]bool{}
	for i, spec := range specs {
		if spec.Configured && stem(spec.Name) == spec.Name {
			all[i], taken[spec.Name] = spec.Name, true
		}
	}
	for i, spec := range specs {
		for n, name := 2, stem(spec.Name); all[i] == ""; n++ {
			if !taken[name] {
				all[i], taken[name] = name, true
			}
			name = fmt.Sprintf("%s-%d", stem(spec.Name), n)
		}
	}
	return all
}

func stem(name string) string {
	const longest = 64 // leaves as much for a tool's own name
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || names.IllegalRune(r) })
	name = strings.Join(words, "_")
	return cmp.Or(name[:min(len(name), longest)], "server")
}
