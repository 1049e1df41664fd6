package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

type tool struct {
	Tool
	access
	handler ToolHandler
	headers []wire.HeaderParam
	overdue atomic.Int64 // handlers that still run after their timeout
}

type resource struct {
	Resource
	access
	handler  ResourceHandler
	template *uritmpl.Template
}

type prompt struct {
	Prompt
	access
	handler PromptHandler
}

var errNoHandler = errors.New("its handler is nil")

// Must panics if err is not nil. It is for adding features whose names are
// fixed in the program, as generated code does.
func Must(err error) {
	if err != nil {
		panic(err)
	}
}

// AddTool adds a tool, before or while serving; clients hear of the change. It
// fails if the name or an alias is illegal or taken, or a schema is not a JSON
// object of type "object".
func (s *Server) AddTool(t Tool, handler ToolHandler) error {
	f := &tool{Tool: t, handler: handler, access: access{t.Name, t.Toolset, t.Scopes, !t.Hints.ReadOnly}}
	err := f.prepare()
	if err == nil {
		err = s.tools.add(f, f.names()...)
	}
	return s.added("tool", t.Name, wire.ToolsChanged, err)
}

func (t *tool) names() []string { return append([]string{t.Name}, t.Aliases...) }

func (t *tool) prepare() (err error) {
	if t.handler == nil {
		return errNoHandler
	}
	if i := slices.IndexFunc(t.names(), illegalName); i >= 0 {
		return nameError(t.names()[i])
	}
	if t.InputSchema == nil {
		t.InputSchema = mcpjson.Raw(`{"type":"object","properties":{}}`)
	}
	if t.InputSchema, err = objectSchema("InputSchema", t.InputSchema); err != nil {
		return err
	}
	if t.OutputSchema != nil {
		if t.OutputSchema, err = objectSchema("OutputSchema", t.OutputSchema); err != nil {
			return err
		}
	}
	if t.headers, err = wire.HeaderParams(t.InputSchema); err != nil {
		return err
	}
	return describable(func(e encoder) { e.tool(&t.Tool) })
}

// AddResource adds a resource or a template, before or while serving; clients
// hear of the change. It fails if the URI is taken, has no scheme or is a
// malformed template. A read goes to the resource with exactly its URI, or
// else to the first template that matches.
func (s *Server) AddResource(r Resource, handler ResourceHandler) error {
	r.Name = cmp.Or(r.Name, r.URI)
	f := &resource{Resource: r, handler: handler, access: access{r.Name, r.Toolset, r.Scopes, false}}
	err := f.prepare()
	if err == nil {
		err = s.catalogFor(r.URI).add(f, uritmpl.Normalize(r.URI))
	}
	return s.added("resource", r.URI, wire.ResourcesChanged, err)
}

func (s *Server) catalogFor(uri string) *catalog[*resource] {
	if uritmpl.IsTemplate(uri) {
		return &s.templates
	}
	return &s.resources
}

func (r *resource) prepare() (err error) {
	switch {
	case r.handler == nil:
		return errNoHandler
	case r.TTL < 0:
		return errors.New("its TTL is negative")
	case uritmpl.IsTemplate(r.URI):
		if r.template, err = uritmpl.Parse(r.URI); err != nil {
			return err
		}
	case strings.IndexByte(r.URI, ':') < 1:
		return errors.New("its URI has no scheme")
	case r.List != nil:
		return errors.New("only a template can have a List")
	}
	for name := range r.Complete {
		if r.template == nil || !r.template.Has(name) {
			return fmt.Errorf("it has no variable %q to complete", name)
		}
	}
	return describable(func(e encoder) { e.resource("uri", &r.Resource) })
}

// AddPrompt adds a prompt, before or while serving; clients hear of the
// change. It fails if the name is illegal or taken.
func (s *Server) AddPrompt(p Prompt, handler PromptHandler) error {
	f := &prompt{Prompt: p, handler: handler, access: access{p.Name, p.Toolset, p.Scopes, false}}
	err := f.prepare()
	if err == nil {
		err = s.prompts.add(f, p.Name)
	}
	return s.added("prompt", p.Name, wire.PromptsChanged, err)
}

func (p *prompt) prepare() error {
	if p.handler == nil {
		return errNoHandler
	}
	if illegalName(p.Name) {
		return nameError(p.Name)
	}
	for name := range p.Complete {
		if !slices.ContainsFunc(p.Arguments, func(a PromptArgument) bool { return a.Name == name }) {
			return fmt.Errorf("it has no argument %q to complete", name)
		}
	}
	return describable(func(e encoder) { e.prompt(&p.Prompt) })
}

// RemoveTool removes a tool and its aliases, and reports whether there was one.
// Calls under way go on.
func (s *Server) RemoveTool(name string) bool {
	return s.listEdited(wire.ToolsChanged, s.tools.remove(name, (*tool).names))
}

// RemoveResource removes a resource or a template, and reports whether there
// was one.
func (s *Server) RemoveResource(uri string) bool {
	return s.listEdited(wire.ResourcesChanged, s.catalogFor(uri).remove(uritmpl.Normalize(uri), nil))
}

// RemovePrompt removes a prompt, and reports whether there was one.
func (s *Server) RemovePrompt(name string) bool {
	return s.listEdited(wire.PromptsChanged, s.prompts.remove(name, nil))
}

func (s *Server) added(kind, name, notification string, err error) error {
	if !s.listEdited(notification, err == nil) {
		return fmt.Errorf("cannot add %s %q: %w", kind, name, err)
	}
	return nil
}

func illegalName(name string) bool {
	return name == "" || len(name) > 128 || strings.ContainsFunc(name, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && r != '_' && r != '-' && r != '.'
	})
}

func nameError(name string) error {
	return fmt.Errorf(`%q is not 1 to 128 ASCII letters, digits, "_", "-" and "."`, name)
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

// describable finds now what would otherwise spoil a whole list later.
func describable(describe func(encoder)) error {
	e := encoder{new(wire.Builder), wire.Latest}
	describe(e)
	return e.Err
}
