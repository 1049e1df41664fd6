package mcp

import (
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/mcpgen/mcpgen/internal/suggest"
	"github.com/mcpgen/mcpgen/runtime/internal/catalog"
	"github.com/mcpgen/mcpgen/runtime/internal/core"
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // a malformed pattern matches nothing
		return ok
	})
}

// toolFilter applies Options.Tools and Options.ExcludeTools.
func toolFilter(include, exclude []string) catalog.Filter[*Feature] {
	return func(_ context.Context, _ *core.Origin, f *Feature) catalog.Verdict {
		return hideIf(f.Tool != nil && (len(include) > 0 && !matchesAny(include, f.Name) || matchesAny(exclude, f.Name)))
	}
}

// checkTools refuses a pattern that matches no tool. A typing mistake would
// otherwise leave a tool on offer that was meant to be excluded.
func (s *Server) checkTools() error {
	patterns := slices.Concat(s.Options.Tools, s.Options.ExcludeTools)
	if len(patterns) == 0 {
		return nil
	}
	var names []string
	for _, e := range s.catalog.List(catalog.Tools) {
		names = append(names, e.Name)
	}
	for _, pattern := range patterns {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("cannot select tools by %q: %w", pattern, err)
		}
		if slices.ContainsFunc(names, func(name string) bool { return matchesAny([]string{pattern}, name) }) {
			continue
		}
		if g := s.anyGateway(); g != nil && g.mayGain(s, pattern) {
			continue
		}
		nearest := suggest.Nearest(pattern, names)
		if aliased := s.catalog.Find(catalog.Tools, pattern); aliased != nil {
			nearest = aliased.Name
		}
		if nearest != "" {
			return fmt.Errorf("no tool matches %q; did you mean %q?", pattern, nearest)
		}
		return fmt.Errorf("no tool matches %q", pattern)
	}
	return nil
}

// judgeView applies what a sender has asked to be left out. It is for the outermost
// entry alone, as the sender knows no other names.
func judgeView(view *core.View, f *Feature) catalog.Verdict {
	otherToolset := view.Toolsets != nil && f.Toolset != "" && !slices.Contains(view.Toolsets, f.Toolset)
	otherTool := f.Tool != nil && (view.ReadOnly && !f.Tool.Hints.ReadOnly || view.Tools != nil && !matchesAny(view.Tools, f.Name))
	return catalog.Personal | hideIf(otherToolset || otherTool)
}
