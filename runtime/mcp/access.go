package mcp

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

// access is what decides who is offered a feature.
type access struct {
	name    string
	toolset string
	scopes  []string
	writes  bool
}

func (a *access) rules() *access { return a }

// A feature is a tool, a resource or a prompt.
type feature interface{ rules() *access }

func (s *Server) features() iter.Seq[*access] {
	return func(yield func(*access) bool) {
		_ = each(s.tools.all(), yield) && each(s.resources.all(), yield) &&
			each(s.templates.all(), yield) && each(s.prompts.all(), yield)
	}
}

func each[F feature](features []F, yield func(*access) bool) bool {
	return !slices.ContainsFunc(features, func(f F) bool { return !yield(f.rules()) })
}

func (s *Server) checkToolsets(chosen []string) error {
	known := map[string]bool{}
	for a := range s.features() {
		known[a.toolset] = true
	}
	delete(known, "")
	for _, name := range chosen {
		if len(known) == 0 {
			return fmt.Errorf("unknown toolset %q: this server has no toolsets", name)
		}
		if !known[name] {
			return fmt.Errorf("unknown toolset %q: the toolsets are %s", name, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
	return nil
}

// hides reports whether the options take a feature away from everyone.
func (in *instance) hides(a *access) bool {
	return in.opts.ReadOnly && a.writes ||
		len(in.opts.Toolsets) > 0 && a.toolset != "" && !slices.Contains(in.opts.Toolsets, a.toolset)
}

func (in *instance) Scoped() string {
	for a := range in.features() {
		if len(a.scopes) > 0 && !in.hides(a) {
			return a.name
		}
	}
	return ""
}

func permitted(from *core.Origin, scopes []string) bool {
	for _, scope := range scopes {
		if from.Remote && (from.Caller == nil || !slices.Contains(from.Caller.Scopes, scope)) {
			return false
		}
	}
	return true
}

func (r *run) authorize(scopes []string) error {
	if permitted(&r.from, scopes) {
		return nil
	}
	r.call.MissingScopes = scopes
	return &Error{Code: CodeInvalidRequest, Message: "insufficient scope: this needs " + strings.Join(scopes, ", ")}
}

// offered returns the features that a request's sender may see, and whether
// that depends on who it is.
func offered[F feature](r *run, all []F) (visible []F, private bool) {
	visible = make([]F, 0, len(all))
	for _, f := range all {
		if a := f.rules(); !r.server.hides(a) {
			private = private || len(a.scopes) > 0
			if permitted(&r.from, a.scopes) {
				visible = append(visible, f)
			}
		}
	}
	return visible, private
}
