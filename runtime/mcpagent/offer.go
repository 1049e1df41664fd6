package mcpagent

import (
	"fmt"
	"iter"
	"regexp"
	"strings"

	"github.com/mcpgen/mcpgen/internal/appui"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A toolPattern is an entry of Options.Tools.
type toolPattern struct {
	text         string
	server, tool *regexp.Regexp
	matched      bool
}

// parsePatterns returns nil only for nil, which allows every tool.
func parsePatterns(texts []string) ([]toolPattern, error) {
	if texts == nil {
		return nil, nil
	}
	compile := func(glob string) *regexp.Regexp {
		return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(glob, "\ufffd")), `\*`, `.*`) + `$`)
	}
	patterns := make([]toolPattern, len(texts))
	for i, text := range texts {
		// The two are matched apart, so that no tool's name can pass for a server's.
		server, tool := "*", strings.TrimSpace(text)
		if colon := strings.LastIndex(tool, ":"); colon >= 0 {
			server, tool = tool[:colon], tool[colon+1:]
		}
		if server == "" || tool == "" {
			return nil, fmt.Errorf("%q in the list of tools is neither TOOL nor SERVER:TOOL", text)
		}
		patterns[i] = toolPattern{text: text, server: compile(server), tool: compile(tool)}
	}
	return patterns, nil
}

// offered yields those of a server's tools that the model may see and call.
func (b *toolbox) offered(server string, tools iter.Seq2[mcp.Tool, error]) iter.Seq2[mcp.Tool, error] {
	return func(yield func(mcp.Tool, error) bool) {
		for tool, err := range tools {
			if (err != nil || appui.ForModel(tool.Meta) && b.allows(server, tool.Name)) && !yield(tool, err) {
				return
			}
		}
	}
}

func (b *toolbox) allows(server, tool string) bool {
	allowed := b.patterns == nil
	for i, p := range b.patterns {
		if p.server.MatchString(server) && p.tool.MatchString(tool) {
			allowed, b.patterns[i].matched = true, true
		}
	}
	return allowed
}

// isView reports whether a resource is a view of MCP Apps: code for a host to run.
func isView(r mcp.Resource) bool { return strings.HasPrefix(r.URI, "ui://") }
