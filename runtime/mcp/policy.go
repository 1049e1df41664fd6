package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
)

// A policy is what a server applies to each of its features, also where that
// server is mounted in another. It is replaced, never changed in place.
type policy struct {
	filters  []catalog.Filter[*Feature]
	personal bool // one of the filters is a user's
	hooks    []Hook

	// From the options, once they are settled.
	settled bool
	strict  bool
	ignored []string
}

func (s *Server) changePolicy(change func(*policy)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var next policy
	if p := s.policy.Load(); p != nil {
		next = *p
	}
	change(&next)
	s.policy.Store(&next)
}

func (s *Server) settled() bool {
	p := s.policy.Load()
	return p != nil && p.settled
}

// settle turns the options of a server, and of those mounted in it, into policy.
// It must precede any request for their features.
func (s *Server) settle() error {
	mounting.Lock()
	defer mounting.Unlock()
	return s.settleLocked()
}

func (s *Server) settleLocked() error {
	if s.settled() {
		return nil
	}
	if err := cmp.Or(s.checkToolsets(), s.checkTools()); err != nil {
		return err
	}
	for _, child := range s.children() {
		if err := child.settleLocked(); err != nil {
			return err
		}
	}
	s.changePolicy(func(p *policy) {
		p.settled, p.strict = true, s.Options.Strict
		p.ignored = slices.Clone(s.Options.IgnoreArguments)
		p.filters = append(s.Options.filters(), p.filters...)
		p.hooks = append(s.Options.hooks(), p.hooks...)
	})
	return nil
}

func (s *Server) checkToolsets() error {
	if len(s.Options.Toolsets) == 0 {
		return nil
	}
	known := map[string]bool{}
	for e := range s.entries() {
		known[e.Toolset] = true
	}
	delete(known, "")
	for _, name := range s.Options.Toolsets {
		if len(known) == 0 {
			return fmt.Errorf("unknown toolset %q: this server has no toolsets", name)
		}
		if !known[name] {
			return fmt.Errorf("unknown toolset %q: the toolsets are %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	return nil
}

// strict reports whether the arguments of a tool may not be repaired.
func (e *entry) strict() bool {
	return e.Tool.Strict || e.server.policy.Load().strict || e.inner != nil && e.inner.strict()
}

// ignores reports whether a server that offers a tool drops that argument.
func (e *entry) ignores(name string) bool {
	return slices.Contains(e.server.policy.Load().ignored, name) || e.inner != nil && e.inner.ignores(name)
}

func (e *entry) ignoresAny() bool {
	return len(e.server.policy.Load().ignored) > 0 || e.inner != nil && e.inner.ignoresAny()
}

// filtered reports whether a user's filter applies to the feature.
func (e *entry) filtered() bool {
	return e.server.policy.Load().personal || e.inner != nil && e.inner.filtered()
}

// hooked reports whether any hook applies to the feature.
func (e *entry) hooked() bool {
	return len(e.server.policy.Load().hooks) > 0 || e.Tool != nil && len(e.Tool.Hooks) > 0 || e.inner != nil && e.inner.hooked()
}
