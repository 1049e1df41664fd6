package mcp

import (
	"context"
	"iter"
	"sync/atomic"

	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/wire"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A FeatureKind says what a [Feature] is.
type FeatureKind string

// The kinds of feature. A template is a resource.
const (
	FeatureTool     FeatureKind = "tool"
	FeatureResource FeatureKind = "resource"
	FeaturePrompt   FeatureKind = "prompt"
)

// A Feature is a tool, a resource or a prompt, as a [Filter] or a [Hook] sees it.
// It is the server's own record, so none of it comes from a client, and none of
// it may be changed.
type Feature struct {
	Kind FeatureKind
	// Name is a tool's or a prompt's name, never an alias, or a resource's URI or
	// template.
	Name    string
	Toolset string
	Scopes  []string

	// The field that Kind names holds the whole description. The others are nil.
	Tool     *Tool
	Resource *Resource
	Prompt   *Prompt
}

// An entry is a feature in a catalog, with the code that serves it. Once there
// it does not change: an edit replaces it.
//
// The code for tasks, templates, mounts and for each kind of feature is reached only
// through an entry's interfaces and functions, so a server that has no use for it
// does not link it.
type entry struct {
	Feature
	handlers
	server *Server // whose filters and hooks apply to it under this name
	serial uint64  // from serials, when that server first had it

	headers  []wire.HeaderParam // of a tool
	profiled [2]profiledTool    // of a tool, for each schema profile but full
	template template           // of a resource that has variables

	// A mounted server's feature has one entry there, and one in each server
	// above it. inner leads down through mount, and outer leads up.
	inner *entry
	mount catalog.Source[*entry]
	outer atomic.Pointer[[]*entry]
}

// handlers holds a feature's handler, in the field for its kind.
type handlers struct {
	tool     ToolHandler
	resource ResourceHandler
	prompt   PromptHandler
	overdue  *atomic.Int64 // runs of a tool that go on after their timeout
	// generated says that mcpgen wrote the handler of a tool or prompt.
	generated bool
	// dropsHostKeys says that a tool's arguments are searched for the keys that
	// hosts add, because its schema refuses them. A generated decoder drops them itself.
	dropsHostKeys bool
	// callAsTask serves a call to a tool whose Task is not TaskNever.
	callAsTask func(r *run, ctx context.Context, e *entry, req *Request) (Result, error)
	// prepare checks an entry's description, and fills in what follows from it.
	prepare func(*entry) error
}

// A template is a *uritmpl.Template.
type template interface {
	Has(variable string) bool
	Match(uri string) mcpjson.Raw
}

// Keys implements catalog.Entry.
func (e *entry) Keys() []string {
	switch e.Kind {
	case FeatureTool:
		return append([]string{e.Name}, e.Tool.Aliases...)
	case FeatureResource:
		return []string{uritmpl.Normalize(e.Name)}
	}
	return []string{e.Name}
}

// serials numbers the adding of features and the mounting of servers.
var serials atomic.Uint64

// Serial implements catalog.Entry.
func (e *entry) Serial() uint64 { return e.serial }

// locate returns where a catalog keeps the feature that has a name or URI.
func locate(kind FeatureKind, name string) (section catalog.Section, key string) {
	switch {
	case kind == FeatureTool:
		return catalog.Tools, name
	case kind == FeaturePrompt:
		return catalog.Prompts, name
	case uritmpl.IsTemplate(name):
		return catalog.Templates, uritmpl.Normalize(name)
	}
	return catalog.Resources, uritmpl.Normalize(name)
}

// entries yields every feature, those of mounted servers too.
func (s *Server) entries() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for section := range catalog.Sections {
			for _, e := range s.catalog.List(section) {
				if !yield(e) {
					return
				}
			}
		}
	}
}
