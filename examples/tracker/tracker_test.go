package main

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/examples/tracker/issues"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
	"github.com/mcpgen/mcpgen/runtime/mcpskills/skillclient"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func newStore() *issues.Store {
	return issues.NewStore(func() time.Time { return time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC) })
}

func newServer(store *issues.Store) *mcp.Server {
	server := NewMCPServer(newPlanner(store))
	issues.RegisterMCP(server, store)
	return server
}

func call(t *testing.T, c *mcpclient.Client, tool, args string) string {
	t.Helper()
	result, err := c.CallTool(t.Context(), tool, json.RawMessage(args), nil)
	if err != nil {
		t.Fatal(err)
	}
	return result.Text()
}

func TestIssuesAreFiledChangedAndFound(t *testing.T) {
	c := mcptest.Connect(t, newServer(newStore()), nil)
	const times = `"created":"2026-01-31T09:00:00Z","updated":"2026-01-31T09:00:00Z"}`
	const second = `{"id":2,"title":"Slow","status":"in_progress","priority":"urgent","labels":["db"],"due":"2026-03-01",` + times
	for _, step := range []struct{ tool, args, want string }{
		{"search_issues", `{}`, `{"issues":[],"more":false}`},
		{"create_issue", `{"title":"Typo"}`, `{"id":1,"title":"Typo","status":"open","priority":"normal","labels":[],` + times},
		{"create_issue", `{"title":"Slow","priority":"URGENT","due":"2026-03-01"}`,
			`{"id":2,"title":"Slow","status":"open","priority":"urgent","labels":[],"due":"2026-03-01",` + times},
		{"update_issue", `{"id":2,"changes":[{"type":"move","status":"in_progress"},{"type":"relabel","add":["db"]}]}`, second},
		{"search_issues", `{"filter":{"any_of":[{"label":"ui"},{"not":{"status":"open"}}]}}`, `{"issues":[` + second + `],"more":false}`},
		{"count_issues", `{}`, `{"in_progress":1,"open":1}`},
		{"get_issue", `{"id":9007199254740995}`, "there is no issue 9007199254740995"},
	} {
		if got := call(t, c, step.tool, step.args); got != step.want {
			t.Errorf("%s %s\n got %s\nwant %s", step.tool, step.args, got, step.want)
		}
	}

	read, err := c.ReadResource(t.Context(), "tracker://issues/2", nil)
	if err != nil || read.Contents[0].Text != second {
		t.Errorf("read = %+v, %v", read, err)
	}
	prompt, err := c.GetPrompt(t.Context(), "triage", nil, nil)
	if err != nil || !strings.HasSuffix(prompt.Messages[0].Content.Text, "\n\n- #1 Typo") {
		t.Errorf("triage = %+v, %v", prompt, err)
	}
}

func TestAnIssueIsDeletedOnlyOnceTheUserAgrees(t *testing.T) {
	store := newStore()
	ask := func(_ context.Context, form mcpclient.Form) (any, error) {
		if strings.Contains(form.Message, "Keep") {
			return nil, mcp.ErrDeclined
		}
		return nil, nil
	}
	mcptest.EachEra(t, newServer(store), &mcpclient.Options{Ask: ask}, func(t *testing.T, c *mcpclient.Client) {
		for title, wantKept := range map[string]bool{"Keep": true, "Drop": false} {
			id := store.CreateIssue(issues.Draft{Title: title}).ID
			if _, err := c.CallTool(t.Context(), "delete_issue", map[string]int64{"id": id}, nil); err != nil {
				t.Fatal(err)
			}
			if _, err := store.GetIssue(id); (err == nil) != wantKept {
				t.Errorf("after deleting %q, GetIssue gives %v", title, err)
			}
		}
	})
}

func TestTheTriageSkillsSearchFindsWhatIsNotYetTriaged(t *testing.T) {
	c := mcptest.Connect(t, newServer(newStore()), nil)
	skill, err := skillclient.Get(t.Context(), c, "skill://triage/SKILL.md")
	if err != nil {
		t.Fatal(err)
	}
	steps, err := skill.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	call(t, c, "create_issue", `{"title":"Old","labels":["triaged"]}`)
	call(t, c, "create_issue", `{"title":"New"}`)
	filter := regexp.MustCompile(`\{.*\}`).FindString(steps)
	if found := call(t, c, "search_issues", `{"filter":`+filter+`}`); !strings.Contains(found, "New") || strings.Contains(found, "Old") {
		t.Errorf("the filter %s finds %s", filter, found)
	}
}

func TestToolsetsSelectTools(t *testing.T) {
	server := newServer(newStore())
	server.Options.Toolsets = []string{"edit"}
	var names []string
	for tool, err := range mcptest.Connect(t, server, nil).Tools(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	if want := []string{"create_issue", "update_issue", "move_issue"}; !slices.Equal(names, want) {
		t.Errorf("tools = %v, want %v", names, want)
	}
}
