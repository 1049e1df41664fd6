// Tracker is an MCP server for an issue tracker that is kept in memory.
//
// The tools are methods of a store in package issues. This package adds a
// prompt and a skill. The generated main puts both packages on one server, which
// speaks stdio or, with --http ADDR, HTTP.
//
//mcp:server name=tracker title="Issue tracker" http include=./issues
package main

//go:generate go tool mcpgen
//go:generate go tool mcpgen client -o client .

import (
	"embed"
	"fmt"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/examples/tracker/issues"
)

//mcp:instructions
const instructions = "Search before you create an issue, to avoid duplicates. Close an issue rather than delete it."

//mcp:skills toolset=browse
//go:embed skills
var skills embed.FS

//mcp:provide
func systemClock() issues.Clock { return time.Now }

// A Planner writes prompts about the issues in a store.
type Planner struct{ store *issues.Store }

//mcp:provide
func newPlanner(store *issues.Store) Planner { return Planner{store} }

// Triage asks for a plan for the open issues.
//
//mcp:prompt title="Triage open issues"
//mcp:param atLeast description="The lowest priority to include." default=normal
func (p Planner) Triage(atLeast issues.Priority) string {
	var b strings.Builder
	b.WriteString("Put these open issues in the order that you would work on them, and say why.\n")
	open := issues.Filter{Status: new(issues.StatusOpen), MinPriority: &atLeast}
	for _, issue := range p.store.SearchIssues(issues.Search{Filter: open, Limit: 100}).Issues {
		fmt.Fprintf(&b, "\n- #%d %s", issue.ID, issue.Title)
	}
	return b.String()
}
