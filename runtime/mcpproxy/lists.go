package mcpproxy

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/internal/names"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// listTimeout is how long an upstream has to send its lists.
const listTimeout = time.Minute

// sections is a set of lists.
type sections uint8

const (
	toolSection sections = 1 << iota
	resourceSection
	promptSection

	allSections = toolSection | resourceSection | promptSection
)

var sectionsOf = map[mcpclient.ChangeKind]sections{
	mcpclient.ToolListChanged: toolSection, mcpclient.ResourceListChanged: resourceSection, mcpclient.PromptListChanged: promptSection,
}

// lists holds some of an upstream's lists, as it sent them.
type lists struct {
	sections  sections
	tools     []mcp.Tool
	resources []mcp.Resource // and templates
	prompts   []mcp.Prompt
}

func timedOut(err error) bool { return errors.Is(err, context.DeadlineExceeded) }

// fetch gets the wanted lists. One that the upstream refuses, or that alone cannot be
// read, is left out. So an error means that the link does not work.
func (p *Proxy) fetch(ctx context.Context, l *link, wanted sections) (got lists, err error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	note := func(section sections, what string, failure error) {
		refusal, answered := errors.AsType[*mcp.Error](failure)
		_, byStatus := errors.AsType[*mcpclient.HTTPError](failure)
		switch {
		case failure == nil:
			got.sections |= section
		case answered && refusal.Received && (!byStatus || section != toolSection),
			section != toolSection && l.answers(ctx):
			p.warn("listing %s: %w", what, failure)
		default:
			err = fmt.Errorf("listing %s: %w", what, failure)
		}
	}
	if wanted&toolSection != 0 {
		note(toolSection, "tools", collect(&got.tools, l.client.Tools(ctx)))
		if l.revision.Modern() && l.client.Server().Capabilities["extensions"].Get(wire.TasksExtension) != nil {
			for i := range got.tools {
				got.tools[i].Task = mcp.TaskManual // no list says which of them start tasks
			}
		}
	}
	if wanted&resourceSection != 0 && err == nil {
		failure := collect(&got.resources, l.client.Resources(ctx))
		if failure == nil {
			failure = collect(&got.resources, l.client.ResourceTemplates(ctx))
		}
		note(resourceSection, "resources", failure)
	}
	if wanted&promptSection != 0 && err == nil {
		note(promptSection, "prompts", collect(&got.prompts, l.client.Prompts(ctx)))
	}
	return got, err
}

// answers reports whether the link still works.
func (l *link) answers(ctx context.Context) bool {
	for _, err := range l.client.Tools(ctx) {
		return err == nil
	}
	return true
}

func collect[T any](into *[]T, list iter.Seq2[T, error]) error {
	items, err := mcpclient.Collect(list)
	*into = append(*into, items...)
	return err
}

// offered is what the child server was last given.
type offered struct {
	tools     features[mcp.Tool]
	resources features[mcp.Resource]
	prompts   features[mcp.Prompt]
	leftOut   []string // as last warned of
}

// features is one of an upstream's lists, as the child server has it.
type features[T any] struct {
	byKey     map[string]T // by the name that each has there
	displaced []string     // upstream names that would be spelled as another is
}

// A kind says how the child server is given one kind of feature.
type kind[T any] struct {
	name   func(T) string // upstream
	key    func(name string) string
	add    func(T) error
	edit   func(T) error
	remove func(key string) bool
}

// update brings the child from the old features to the new, and touches only those that
// differ: no call finds an unchanged one missing, and no change is announced in vain.
func (k kind[T]) update(p *Proxy, old features[T], items []T) features[T] {
	now := make(map[string]T, len(items))
	var keys, displaced []string
	for _, item := range items {
		key := k.key(k.name(item))
		if first, twice := now[key]; !twice {
			keys = append(keys, key)
		} else if k.name(first) == key || k.name(item) != key {
			continue // one that was respelled gives way to the one that has this name
		}
		now[key] = item
	}
	for _, item := range items {
		if name := k.name(item); k.name(now[k.key(name)]) != name {
			displaced = append(displaced, name)
		}
	}
	for _, key := range keys {
		item := now[key]
		was, known := old.byKey[key]
		if known && reflect.DeepEqual(was, item) || known && k.name(was) == k.name(item) && k.edit(item) == nil {
			continue
		}
		k.remove(key)
		if err := k.add(item); err != nil {
			p.warn("%w", err)
		}
	}
	for key := range old.byKey {
		if _, kept := now[key]; !kept {
			k.remove(key)
		}
	}
	return features[T]{now, displaced}
}

// offer puts fetched lists on offer. The caller holds p.editing.
func (p *Proxy) offer(got lists) {
	s, o := p.child, &p.offered
	if got.sections&toolSection != 0 {
		o.tools = kind[mcp.Tool]{
			name: func(t mcp.Tool) string { return t.Name }, key: legalName, remove: s.RemoveTool,
			add:  func(t mcp.Tool) error { return s.AddTool(p.tool(t), p.callTool(t.Name)) },
			edit: func(t mcp.Tool) error { return s.EditTool(legalName(t.Name), func(old *mcp.Tool) { *old = p.tool(t) }) },
		}.update(p, o.tools, got.tools)
	}
	if got.sections&resourceSection != 0 {
		o.resources = kind[mcp.Resource]{
			name: func(r mcp.Resource) string { return r.URI }, key: uritmpl.Normalize, remove: s.RemoveResource,
			add: func(r mcp.Resource) error { return s.AddResource(p.resource(r), p.readResource) },
			edit: func(r mcp.Resource) error {
				return s.EditResource(r.URI, func(old *mcp.Resource) { *old = p.resource(r) })
			},
		}.update(p, o.resources, got.resources)
	}
	if got.sections&promptSection != 0 {
		o.prompts = kind[mcp.Prompt]{
			name: func(t mcp.Prompt) string { return t.Name }, key: legalName, remove: s.RemovePrompt,
			add: func(t mcp.Prompt) error { return s.AddPrompt(p.prompt(t), p.getPrompt(t.Name)) },
			edit: func(t mcp.Prompt) error {
				return s.EditPrompt(legalName(t.Name), func(old *mcp.Prompt) { *old = p.prompt(t) })
			},
		}.update(p, o.prompts, got.prompts)
	}
	leftOut := slices.Concat(p.host.Shadowed(), o.tools.displaced, o.resources.displaced, o.prompts.displaced)
	if !slices.Equal(leftOut, o.leftOut) {
		if o.leftOut = leftOut; len(leftOut) > 0 {
			p.warn("these are not offered, as their names are taken or too long: %s", wire.Cut(fmt.Sprintf("%q", leftOut), 1000))
		}
	}
}

// announce tells clients to list again. A backend's failure still tells this replica's.
func (p *Proxy) announce(changed sections) {
	if changed&toolSection != 0 {
		_ = p.child.ToolListChanged(p.lifetime)
	}
	if changed&resourceSection != 0 {
		_ = p.child.ResourceListChanged(p.lifetime)
	}
	if changed&promptSection != 0 {
		_ = p.child.PromptListChanged(p.lifetime)
	}
}

// legalName spells a name in the characters that the protocol recommends, and that a
// server insists on.
func legalName(name string) string {
	return strings.Map(func(r rune) rune {
		if names.IllegalRune(r) {
			return '_'
		}
		return r
	}, name)
}

func (p *Proxy) tool(t mcp.Tool) mcp.Tool {
	t.Name, t.Toolset, t.Meta = legalName(t.Name), p.prefix, objectOrNil(t.Meta)
	if t.InputSchema = objectOrNil(t.InputSchema); t.InputSchema != nil && t.InputSchema.Get("type") == nil {
		t.InputSchema = with(t.InputSchema, "type", mcpjson.Raw(`"object"`))
	}
	if string(t.OutputSchema.Get("type")) != `"object"` {
		t.OutputSchema = nil // older revisions allow no other
	}
	return t
}

func (p *Proxy) resource(r mcp.Resource) mcp.Resource {
	r.Toolset, r.Meta = p.prefix, objectOrNil(r.Meta)
	if template, err := uritmpl.Parse(r.URI); err == nil && uritmpl.IsTemplate(r.URI) {
		var variables []string
		for _, v := range template.Variables() {
			variables = append(variables, v.Name)
		}
		r.Complete = p.completers("ref/resource", "uri", r.URI, variables)
	}
	return r
}

func (p *Proxy) prompt(prompt mcp.Prompt) mcp.Prompt {
	var arguments []string
	for _, a := range prompt.Arguments {
		arguments = append(arguments, a.Name)
	}
	prompt.Complete = p.completers("ref/prompt", "name", prompt.Name, arguments)
	prompt.Name, prompt.Toolset, prompt.Meta = legalName(prompt.Name), p.prefix, objectOrNil(prompt.Meta)
	return prompt
}

func objectOrNil(value mcpjson.Raw) mcpjson.Raw {
	if value.Kind() != mcpjson.Object {
		return nil
	}
	return value
}

// with returns a copy of an object, which may be nil, in which a member has a value.
func with(object mcpjson.Raw, name string, value mcpjson.Raw) mcpjson.Raw {
	var b wire.Builder
	b.Object("")
	for other, kept := range object.Members() {
		if other != name {
			b.Name(other)
			b.Trusted("", kept)
		}
	}
	if value != nil {
		b.Name(name)
		b.Trusted("", value)
	}
	b.End()
	return b.B
}
