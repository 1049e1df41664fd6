package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var errNoHandler = errors.New("its handler is nil")

// Must panics if err is not nil. It is for adding features whose names are
// fixed in the program, as generated code does.
//
//go:noinline
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// AddTool adds a tool, before or while serving; clients hear of the change. It
// fails if the name or an alias is illegal or taken, or a schema is not a JSON
// object of type "object".
func (s *Server) AddTool(t Tool, handler ToolHandler) error {
	s.useTasks()
	return s.add(&entry{Feature: Feature{Tool: &t}, handlers: handlers{
		tool: handler, generated: calledByGeneratedCode(), prepare: prepareTool, callAsTask: (*run).callTaskTool,
	}})
}

// AddGeneratedTool is for generated code alone; programs call [Server.AddTool].
// It adds a copy of a tool that is never a task, so that a server of such tools
// does not link tasks. The handler must decode the arguments before it does
// anything else, as it is run again if they need more repair.
//
// It panics where AddTool would fail, and if t.Task is not [TaskNever].
//
//go:noinline
func (s *Server) AddGeneratedTool(t *Tool, handler ToolHandler) {
	if t.Task != TaskNever {
		panic(fmt.Errorf("cannot add tool %q: it runs as a task, so add it with AddTool", t.Name))
	}
	Must(s.add(&entry{Feature: Feature{Tool: new(*t)}, handlers: handlers{tool: handler, generated: true, prepare: prepareTool}}))
}

// AddResource adds a resource or a template, before or while serving; clients
// hear of the change. It fails if the URI is taken, has no scheme or is a
// malformed template. A read goes to the resource with exactly its URI, or
// else to the first template that matches.
func (s *Server) AddResource(r Resource, handler ResourceHandler) error {
	return s.add(&entry{Feature: Feature{Resource: &r}, handlers: handlers{resource: handler, prepare: prepareResource}})
}

// AddPrompt adds a prompt, before or while serving; clients hear of the
// change. It fails if the name is illegal or taken.
func (s *Server) AddPrompt(p Prompt, handler PromptHandler) error {
	return s.add(&entry{Feature: Feature{Prompt: &p}, handlers: handlers{prompt: handler, generated: calledByGeneratedCode(), prepare: preparePrompt}})
}

func (s *Server) add(e *entry) error {
	e.server, e.serial = s, serials.Add(1)
	err := e.prepare(e)
	if err == nil {
		section, _ := locate(e.Kind, e.Name)
		err = s.catalog.Add(section, e)
	}
	if err != nil {
		return fmt.Errorf("cannot add %s %q: %w", e.Kind, e.Name, err)
	}
	s.listChanged(e.Kind)
	return nil
}

// RemoveTool removes a tool and its aliases, and reports whether there was one.
// Calls under way go on. Only the server that a tool was added to can remove
// it; a [Filter] can hide a mounted server's.
func (s *Server) RemoveTool(name string) bool { return s.remove(FeatureTool, name) }

// RemoveResource is [Server.RemoveTool] for a resource or a template.
func (s *Server) RemoveResource(uri string) bool { return s.remove(FeatureResource, uri) }

// RemovePrompt is [Server.RemoveTool] for a prompt.
func (s *Server) RemovePrompt(name string) bool { return s.remove(FeaturePrompt, name) }

func (s *Server) remove(kind FeatureKind, name string) bool {
	removed := s.catalog.Remove(locate(kind, name))
	if removed {
		s.listChanged(kind)
	}
	return removed
}

// describable finds now what would otherwise spoil a whole list later.
func describable(describe func(encoder)) error {
	e := encoder{new(wire.Builder), wire.Latest}
	describe(e)
	return e.Err
}

func prepareTool(e *entry) (err error) {
	t := e.Tool
	e.Kind, e.Name, e.Toolset, e.Scopes = FeatureTool, t.Name, t.Toolset, t.Scopes
	if e.tool == nil {
		return errNoHandler
	}
	if err := cmp.Or(checkNames(t.Name), checkNames(t.Aliases...), t.compactSchemas()); err != nil {
		return err
	}
	if t.Timeout > 0 && e.overdue == nil {
		e.overdue = new(atomic.Int64)
	}
	e.dropsHostKeys = !e.generated && refusesUnknownKeys(t.InputSchema)
	e.headers, err = wire.HeaderParams(t.InputSchema)
	return cmp.Or(err, describable(func(e encoder) { e.tool(t) }))
}

func (t *Tool) compactSchemas() (err error) {
	if t.InputSchema == nil {
		t.InputSchema = mcpjson.Raw(`{"type":"object","properties":{}}`)
	}
	if t.InputSchema, err = objectSchema("InputSchema", t.InputSchema); err == nil && t.OutputSchema != nil {
		t.OutputSchema, err = objectSchema("OutputSchema", t.OutputSchema)
	}
	return err
}

func prepareResource(e *entry) (err error) {
	r := e.Resource
	e.Kind, e.Name, e.Toolset, e.Scopes = FeatureResource, r.URI, r.Toolset, r.Scopes
	r.Name = cmp.Or(r.Name, r.URI)
	switch {
	case e.resource == nil:
		return errNoHandler
	case r.TTL < 0:
		return errors.New("its TTL is negative")
	case uritmpl.IsTemplate(r.URI):
		if e.template, err = uritmpl.Parse(r.URI); err != nil {
			return err
		}
	case strings.IndexByte(r.URI, ':') < 1:
		return errors.New("its URI has no scheme")
	case r.List != nil:
		return errors.New("only a template can have a List")
	}
	for name := range r.Complete {
		if e.template == nil || !e.template.Has(name) {
			return fmt.Errorf("it has no variable %q to complete", name)
		}
	}
	return describable(func(e encoder) { e.resource("uri", r) })
}

func preparePrompt(e *entry) error {
	p := e.Prompt
	e.Kind, e.Name, e.Toolset, e.Scopes = FeaturePrompt, p.Name, p.Toolset, p.Scopes
	if e.prompt == nil {
		return errNoHandler
	}
	for name := range p.Complete {
		if !slices.ContainsFunc(p.Arguments, func(a PromptArgument) bool { return a.Name == name }) {
			return fmt.Errorf("it has no argument %q to complete", name)
		}
	}
	return cmp.Or(checkNames(p.Name), describable(func(e encoder) { e.prompt(p) }))
}

func checkNames(all ...string) error {
	for _, name := range all {
		if !names.Legal(name) {
			return fmt.Errorf("%q is not %s", name, names.Rule)
		}
	}
	return nil
}

func objectSchema(field string, schema mcpjson.Raw) (mcpjson.Raw, error) {
	schema, err := mcpjson.AppendCompact(nil, schema)
	if err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %w", field, err)
	}
	if string(schema.Get("type")) != `"object"` {
		return nil, fmt.Errorf(`%s must have "type": "object"`, field)
	}
	return schema, nil
}
