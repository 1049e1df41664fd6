package bridge

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/internal/uritmpl"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// A Kind is one of the protocol's four lists.
type Kind struct {
	Method  string // that lists it
	Changed string // the notification that it changed
	noun    string
	member  string // of the result, that holds the entries
	key     string // the member that tells entries apart
}

// The kinds of feature.
var (
	Tools     = &Kind{"tools/list", "notifications/tools/list_changed", "tool", "tools", "name"}
	Prompts   = &Kind{"prompts/list", "notifications/prompts/list_changed", "prompt", "prompts", "name"}
	Resources = &Kind{"resources/list", "notifications/resources/list_changed", "resource", "resources", "uri"}
	Templates = &Kind{"resources/templates/list", Resources.Changed, "resource template", "resourceTemplates", "uriTemplate"}

	kinds = []*Kind{Tools, Prompts, Resources, Templates}
)

// Keys returns the keys in the whole of a host's list. page returns the result,
// for encoding/json, that a cursor leads to. Keys stops at one that fails.
func (k *Kind) Keys(page func(cursor string) any) (keys []string) {
	for cursor := ""; ; {
		data, _ := json.Marshal(page(cursor))
		result := mcpjson.Raw(data)
		for entry := range result.Get(k.member).Elements() {
			keys = append(keys, text(entry.Get(k.key)))
		}
		if cursor = text(result.Get("nextCursor")); cursor == "" {
			return keys
		}
	}
}

func (k *Kind) refusal(key string, why error) error {
	return fmt.Errorf("the %s %q cannot be attached: %w", k.noun, key, why)
}

func isTemplate(r mcp.Resource) bool { return uritmpl.IsTemplate(r.URI) }

func text(value mcpjson.Raw) string {
	s, _ := value.Text()
	return s
}

// A feature is what the host is told of a tool, a prompt or a resource.
type feature struct {
	listing   string
	completes bool
	// removed marks one that the host could not remove, and must not list.
	removed bool
}

// features holds those of one kind, by key.
type features map[string]feature

// describe returns a server's features of a kind, and their keys in order. An
// alias is a tool of its own, as a host routes only the names that it has.
func describe(s *mcp.Server, kind *Kind) (all features, order []string) {
	all = features{}
	add := func(key string, description any, completers int) {
		data, _ := json.Marshal(description) // the server has checked its raw parts
		listing := rawschema.Open(data)
		listing.Take("uri")
		listing.Set(kind.key, rawschema.String(key))
		all[key], order = feature{listing: string(listing.Raw()), completes: completers > 0}, append(order, key)
	}
	switch kind {
	case Tools:
		for _, t := range s.Tools() {
			for _, name := range append([]string{t.Name}, t.Aliases...) {
				add(name, t, 0)
			}
		}
	case Prompts:
		for _, p := range s.Prompts() {
			// A host that checked for required arguments would give a hidden prompt away.
			p.Arguments = slices.Clone(p.Arguments)
			for i := range p.Arguments {
				p.Arguments[i].Required = false
			}
			add(p.Name, p, len(p.Complete))
		}
	default:
		for _, r := range s.Resources() {
			if isTemplate(r) == (kind == Templates) {
				add(r.URI, r, len(r.Complete))
			}
		}
	}
	return all, order
}
