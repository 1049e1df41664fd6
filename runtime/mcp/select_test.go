package mcp_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

var orderTools = []string{"get_order", "get_user", "delete_order"}

func selectingServer(options mcp.Options) *mcp.Server {
	s := mcp.NewServer(options)
	for _, name := range orderTools {
		mcp.Must(s.AddTool(mcp.Tool{Name: name, Aliases: []string{"old." + name}}, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return nil, nil }))
	}
	return s
}

func TestToolsAreSelectedByNameOrPattern(t *testing.T) {
	for want, options := range map[string]mcp.Options{
		"get_order get_user":     {Tools: []string{"get_*"}},
		"get_user":               {ExcludeTools: []string{"*_order"}},
		"delete_order get_order": {Tools: []string{"get_*", "delete_order"}, ExcludeTools: []string{"get_user"}},
	} {
		c := mcptest.Connect(t, selectingServer(options), nil)
		tools, err := mcpclient.Collect(c.Tools(t.Context()))
		var got []string
		for _, tool := range tools {
			got = append(got, tool.Name)
		}
		if slices.Sort(got); err != nil || strings.Join(got, " ") != want {
			t.Errorf("listed %v (%v), want %s", got, err, want)
		}
		for _, name := range orderTools {
			if _, err := c.CallTool(t.Context(), "old."+name, nil, nil); (err == nil) != slices.Contains(got, name) {
				t.Errorf("with %v listed, the alias of %s gave %v", got, name, err)
			}
		}
	}
}

func TestSelectionThatMatchesNoToolIsAnError(t *testing.T) {
	for pattern, want := range map[string]string{
		"delete_ordr":  `no tool matches "delete_ordr"; did you mean "delete_order"?`,
		"old.get_user": `did you mean "get_user"?`,
		"list_*":       `no tool matches "list_*"`,
		"get_[":        "syntax error in pattern",
	} {
		for _, options := range []mcp.Options{{Tools: []string{"get_user", pattern}}, {ExcludeTools: []string{pattern}}} {
			if _, err := selectingServer(options).Start(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %s", pattern, err, want)
			}
		}
	}
}
