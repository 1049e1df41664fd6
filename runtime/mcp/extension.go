package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// An Extension adds methods to the protocol, and declares a capability by which
// clients find them. Tasks are one, which is built in.
type Extension struct {
	// Name is its key in the "extensions" of both sides' capabilities: a reversed
	// domain, a slash and a name, such as "com.example/search".
	Name string
	// Settings is the JSON object that is declared under that key. Default: {}.
	Settings mcpjson.Raw
	// Methods holds the handler of each of its requests, by method. A handler
	// reads [Request.Params], and returns a [RawResult], or nil for an empty one.
	// Middleware sees these requests. Filters and hooks, which are about
	// features, do not, and no scope is needed: check [CallerFrom] instead, or
	// answer from [Request.OfferedResources].
	Methods map[string]Handler

	// Since is the first revision that has it, such as "2026-07-28". Default: all.
	Since string
	// Mutual refuses its methods, with [CodeMissingCapability], to a client that
	// has not declared the extension too.
	Mutual bool
	// Declared, if set, is asked whether to declare the extension each time the
	// server describes itself. Its methods are served either way.
	Declared func() bool
	// Shared marks an extension that keeps no state of its own, and works on the
	// features of whichever server has it. Adding it again does nothing, and each
	// server that this one is mounted in, now or later, gains it too.
	Shared bool
}

// A RawResult is the result of an extension's method: a JSON object. The server
// adds the members that every result has in the client's revision.
type RawResult mcpjson.Raw

func (raw RawResult) write(r *run, e encoder) {
	object := e.object("a RawResult", mcpjson.Raw(raw))
	e.complete()
	for name, value := range object.Members() {
		if name != "resultType" && name != "_meta" {
			e.Name(name)
			e.Trusted("", value)
		}
	}
	r.writeMeta(e, object.Get("_meta"))
}

// AddExtension adds an extension. Clients learn of it when they connect, so add
// it before serving. It fails if the name or a method is malformed or taken,
// Settings is not a JSON object, or Since is not a revision.
func (s *Server) AddExtension(x Extension) error {
	s.useTasks() // so that their name and methods are always taken
	x.Methods = maps.Clone(x.Methods)
	for name, handler := range x.Methods {
		if handler != nil {
			x.Methods[name] = masked(handler)
		}
	}
	if x.Shared {
		mounting.Lock()
		defer mounting.Unlock()
		return s.share(x)
	}
	return s.addExtension(x)
}

// share adds a shared extension to a server and to those above it, where they
// lack it. The caller holds mounting.
func (s *Server) share(x Extension) error {
	if !slices.ContainsFunc(s.methodTable().extensions, func(have *extension) bool { return have.Shared && have.Name == x.Name }) {
		if err := s.addExtension(x); err != nil {
			return err
		}
	}
	for _, parent := range s.mountedIn() {
		if err := parent.share(x); err != nil {
			return err
		}
	}
	return nil
}

// inherit gives a server the shared extensions of a child. The caller holds mounting.
func (s *Server) inherit(child *Server) error {
	for _, x := range child.methodTable().extensions {
		if x.Shared {
			if err := s.share(x.Extension); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Server) addExtension(x Extension) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.methodTable()
	table := &methodTable{methods: maps.Clone(old.methods), extensions: slices.Clip(old.extensions)}
	if err := table.extend(x); err != nil {
		return fmt.Errorf("cannot add extension %q: %w", x.Name, err)
	}
	s.methods.Store(table)
	return nil
}

// An extension is an Extension that has been checked.
type extension struct {
	Extension
	revisions wire.Feature
}

func (t *methodTable) extend(x Extension) error {
	domain, name, _ := strings.Cut(x.Name, "/")
	first := wire.ParseRevision(cmp.Or(x.Since, wire.Rev20241105.String()))
	switch {
	case checkNames(domain, name) != nil:
		return errors.New(`its name is not of the form "com.example/name"`)
	case slices.ContainsFunc(t.extensions, func(other *extension) bool { return other.Name == x.Name }):
		return errors.New("its name is already taken")
	case first == 0:
		return fmt.Errorf("%q is not a protocol revision", x.Since)
	case len(x.Settings) == 0:
		x.Settings = mcpjson.Raw("{}")
	}
	trial := encoder{new(wire.Builder), wire.Latest}
	if x.Settings = trial.object("Settings", x.Settings); trial.Err != nil {
		return trial.Err
	}

	added := &extension{x, wire.Since(first)}
	for name, handler := range x.Methods {
		switch _, taken := t.methods[name]; {
		case taken:
			return fmt.Errorf("the method %q is already taken", name)
		case name == "" || strings.HasPrefix(name, "notifications/"):
			return fmt.Errorf("%q is not the method of a request", name)
		case handler == nil:
			return fmt.Errorf("the handler of %q is nil", name)
		}
		t.methods[name] = method{added.revisions, func(r *run, ctx context.Context, req *Request) (Result, error) {
			if err := added.checkClient(r); err != nil {
				return nil, err
			}
			return handler(ctx, req)
		}}
	}
	t.extensions = append(t.extensions, added)
	return nil
}

func (x *extension) checkClient(r *run) error {
	if capabilities, _ := r.client(); !x.Mutual || capabilities.Get("extensions").Get(x.Name).Kind() == mcpjson.Object {
		return nil
	}
	return needsClient("the extension "+x.Name, `{"extensions":{"`+x.Name+`":{}}}`)
}

// declareExtensions writes the "extensions" of a server's capabilities, if any.
func (s *Server) declareExtensions(e encoder) {
	declared := map[string]mcpjson.Raw{}
	if g := s.anyGateway(); g != nil {
		g.declare(s, declared)
	}
	for _, x := range s.methods.Load().extensions {
		if e.rev.Has(x.revisions) && (x.Declared == nil || x.Declared()) {
			declared[x.Name] = x.Settings
		}
	}
	if len(declared) > 0 {
		e.Map("extensions", declared)
	}
}
