package mcp

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
)

// Tools returns copies of all the server's tools in the order of listing: those
// of mounted servers too, and those that a filter or an option hides.
func (s *Server) Tools() []Tool {
	var tools []Tool
	for _, e := range s.catalog.List(catalog.Tools) {
		tools = append(tools, e.Tool.clone())
	}
	return tools
}

// Resources is [Server.Tools] for the resources, and then the templates. It calls
// no template's List.
func (s *Server) Resources() []Resource {
	var resources []Resource
	for _, e := range slices.Concat(s.catalog.List(catalog.Resources), s.catalog.List(catalog.Templates)) {
		resources = append(resources, e.Resource.clone())
	}
	return resources
}

// Prompts is [Server.Tools] for the prompts.
func (s *Server) Prompts() []Prompt {
	var prompts []Prompt
	for _, e := range s.catalog.List(catalog.Prompts) {
		prompts = append(prompts, e.Prompt.clone())
	}
	return prompts
}

// EditTool changes a tool's description, hints, icons or any other field but
// its name and aliases, before or while serving; clients hear of the change.
// The tool keeps its handler and its place in the list.
//
// edit gets a copy, and must not call the server's Edit methods. Nothing changes
// if there is no such tool, or if [Server.AddTool] would refuse the result.
//
// An edit of a mounted server's tool shows only here, cannot take a scope away,
// and lasts until that server edits or replaces the tool. It can take one of the
// tool's Hooks away, such as its rate limit, so append to them.
func (s *Server) EditTool(name string, edit func(*Tool)) error {
	return s.edit(FeatureTool, name, func(f *Feature) { edit(f.Tool) })
}

// EditResource is [Server.EditTool] for a resource or a template. Its URI cannot
// change.
func (s *Server) EditResource(uri string, edit func(*Resource)) error {
	return s.edit(FeatureResource, uri, func(f *Feature) { edit(f.Resource) })
}

// EditPrompt is [Server.EditTool] for a prompt. Its name cannot change.
func (s *Server) EditPrompt(name string, edit func(*Prompt)) error {
	return s.edit(FeaturePrompt, name, func(f *Feature) { edit(f.Prompt) })
}

func (s *Server) edit(kind FeatureKind, name string, edit func(*Feature)) error {
	if err := s.replaceEdited(kind, name, edit); err != nil {
		return fmt.Errorf("cannot edit %s %q: %w", kind, name, err)
	}
	s.listChanged(kind)
	return nil
}

var errNoSuchFeature = errors.New("there is none")

func (s *Server) replaceEdited(kind FeatureKind, name string, edit func(*Feature)) error {
	s.editing.Lock()
	defer s.editing.Unlock()
	section, key := locate(kind, name)
	old := s.catalog.Find(section, key)
	if old == nil {
		return errNoSuchFeature
	}
	e := &entry{Feature: old.clone(), handlers: old.handlers, server: s, serial: old.serial, inner: old.inner, mount: old.mount}
	s.useTasks() // the edit may make a tool a task
	e.callAsTask = (*run).callTaskTool
	edit(&e.Feature)
	if err := e.prepare(e); err != nil {
		return err
	}
	switch {
	case !slices.Equal(e.Keys(), old.Keys()):
		return errors.New("an edit cannot change a name, an alias or a URI")
	case e.inner != nil:
		return e.mount.(*mount).replace(e)
	case !s.catalog.Replace(section, old, e):
		return errNoSuchFeature
	}
	return nil
}
