package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
)

// mounting guards which server is mounted in which, so that no cycle can form.
var mounting sync.Mutex

// Mount offers another server's features through this one, before or while
// serving. Tools, their aliases and prompts are named prefix_name, or keep their
// names if prefix is empty. Resources keep their URIs, so that links stay right.
//
// The child stays live: features that it adds or removes later, and the changes
// that it announces, reach this server's clients. Asks, progress and tasks work
// as they do for this server's own features, and use its limits and backend.
//
// Both servers' filters, hooks and middleware apply, this one's first, and each
// sees the names as its own server has them. So do both servers' options that
// select features or shape arguments. The child's middleware sees calls, reads,
// prompts and completions, but no lists, and can turn a request only to another of
// the child's features. Of its extensions, only those marked Shared are mounted.
//
// Mount fails if a name or URI would be illegal or is taken, or if the child
// already holds this server. A feature that the child gains later under such a
// name is not offered here.
func (s *Server) Mount(prefix string, child *Server) error {
	s.useTasks() // the child may have some, now or later
	if err := s.mount(prefix, child); err != nil {
		return fmt.Errorf("cannot mount %q: %w", prefix, err)
	}
	for _, kind := range []FeatureKind{FeatureTool, FeatureResource, FeaturePrompt} {
		s.listChanged(kind)
	}
	return nil
}

func (s *Server) mount(prefix string, child *Server) error {
	mounting.Lock()
	defer mounting.Unlock()
	if child == nil || child.holds(s) {
		return errors.New("the server is nil, or would end up inside itself")
	}
	m := &mount{parent: s, child: child, serial: serials.Add(1)}
	if prefix != "" {
		if err := checkNames(prefix); err != nil {
			return err
		}
		m.prefix = prefix + "_"
	}
	for inner := range child.entries() {
		if _, err := m.rename(inner); err != nil {
			return err
		}
	}
	if s.settled() {
		if err := child.settleLocked(); err != nil {
			return err
		}
	}
	if err := s.inherit(child); err != nil {
		return err
	}
	if err := s.catalog.AddSource(m); err != nil {
		return err
	}
	if parents := child.mountedIn(); !slices.Contains(parents, s) {
		child.parents.Store(new(append(slices.Clip(parents), s)))
	}
	return nil
}

func (s *Server) holds(other *Server) bool {
	return s == other || slices.ContainsFunc(s.children(), func(child *Server) bool { return child.holds(other) })
}

func (s *Server) children() (children []*Server) {
	for _, source := range s.catalog.Sources() {
		if m, ok := source.(interface{ mounted() *Server }); ok {
			children = append(children, m.mounted())
		}
	}
	return children
}

func (s *Server) mountedIn() []*Server {
	if parents := s.parents.Load(); parents != nil {
		return *parents
	}
	return nil
}

// A mount is a child's catalog as a source of its parent's.
type mount struct {
	parent, child *Server
	prefix        string
	serial        uint64
}

func (m *mount) mounted() *Server { return m.child }

// Find implements catalog.Source.
func (m *mount) Find(section catalog.Section, key string) *entry {
	if section == catalog.Tools || section == catalog.Prompts {
		var ok bool
		if key, ok = strings.CutPrefix(key, m.prefix); !ok {
			return nil
		}
	}
	if inner := m.child.catalog.Find(section, key); inner != nil {
		return m.outer(inner)
	}
	return nil
}

// List implements catalog.Source.
func (m *mount) List(section catalog.Section) (entries []*entry) {
	for _, inner := range m.child.catalog.List(section) {
		if e := m.outer(inner); e != nil {
			entries = append(entries, e)
		}
	}
	return entries
}

// outer returns the parent's entry for one of the child's, or nil if its name
// would be too long. It is made once, and kept with the child's.
func (m *mount) outer(inner *entry) *entry {
	for {
		known := inner.outer.Load()
		if i := m.index(known); i >= 0 {
			return (*known)[i]
		}
		e, err := m.rename(inner)
		if err != nil {
			return nil
		}
		all := []*entry{e}
		if known != nil {
			all = append(all, *known...)
		}
		inner.outer.CompareAndSwap(known, &all)
	}
}

func (m *mount) index(outer *[]*entry) int {
	if outer == nil {
		return -1
	}
	return slices.IndexFunc(*outer, func(e *entry) bool { return e.mount == m })
}

func (m *mount) rename(inner *entry) (*entry, error) {
	e := &entry{Feature: inner.clone(), handlers: inner.handlers, server: m.parent, inner: inner, mount: m}
	e.serial = max(inner.serial, m.serial)
	switch e.Kind {
	case FeatureTool:
		e.Tool.Name = m.prefix + e.Tool.Name
		for i, alias := range e.Tool.Aliases {
			e.Tool.Aliases[i] = m.prefix + alias
		}
	case FeaturePrompt:
		e.Prompt.Name = m.prefix + e.Prompt.Name
	}
	return e, e.prepare(e)
}

// replace makes an edited entry the parent's.
func (m *mount) replace(e *entry) error {
	for _, scope := range e.inner.Scopes {
		if !slices.Contains(e.Scopes, scope) {
			return fmt.Errorf("its own server requires the scope %q", scope)
		}
	}
	for {
		known := e.inner.outer.Load()
		all := slices.Clone(*known)
		all[m.index(known)] = e
		if e.inner.outer.CompareAndSwap(known, &all) {
			return nil
		}
	}
}

// descend takes a request for a mounted feature down to the next server that has
// middleware, and returns that, or else to the feature's own server. The request
// that it returns has the name that the feature has there.
func descend(ctx context.Context, e *entry, req *Request) (context.Context, *Request, Handler) {
	if e.inner == nil {
		return ctx, req, nil
	}
	var middleware Handler
	inner, depth := e, 0
	for inner.inner != nil && middleware == nil {
		inner, depth = inner.inner, depth+1
		if handler := inner.server.handler.Load(); handler != nil && depth > req.depth {
			middleware = *handler
		}
	}
	passed := *req
	passed.within, passed.depth = inner.server, depth
	if e.Kind != FeatureResource && req.Name != "" {
		passed.prefix, passed.Name = strings.TrimSuffix(e.Name, inner.Name), inner.Name
	}
	return withServer(ctx, inner.server), &passed, middleware
}

// confine returns e, or nil if a mounted server's middleware has turned the request
// to a feature that is not that server's. It would miss that feature's middleware.
func (r *Request) confine(e *entry) *entry {
	inner := e
	for i := 0; i < r.depth && inner != nil; i++ {
		inner = inner.inner
	}
	if r.depth > 0 && (inner == nil || inner.server != r.within) {
		return nil
	}
	return e
}

// home returns the server that the feature was added to.
func (e *entry) home() *Server {
	if e.inner != nil {
		return e.inner.home()
	}
	return e.server
}
