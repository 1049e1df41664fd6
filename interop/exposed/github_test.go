package exposed_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-github/v93/github"

	"github.com/mcpgen/mcpgen/interop/exposed/issues"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func TestGitHubsIssuesServiceIsTools(t *testing.T) {
	newServer := func(url string) *mcp.Server {
		client, err := github.NewClient(github.WithURLs(&url, &url))
		must(t, err)
		return issues.NewMCPServer(client.Issues)
	}
	const (
		repo    = `{"owner":"o","repo":"r",`
		issue   = `{"id":99,"number":3,"title":"Crash","state":"open","user":{"login":"bot"}}`
		summary = `{"number":3,"title":"Crash","state":"open","author":"bot"}`
		labels  = `[{"id":1,"url":"u","name":"bug","color":"f00","default":false,"node_id":"n"}]`
	)
	runAgainstAPI(t, newServer, []exchange{
		{step{"get_issue", repo + `"number":3}`, summary}, "GET /repos/o/r/issues/3", issue},
		{step{"get_issue", repo + `"number":4}`, "error: 404"}, "GET /repos/o/r/issues/4", "not found"},
		{step{"list_issues", repo + `"opts":{"labels":["a","b"],"page":2}}`, "[" + summary + "]"}, "GET /repos/o/r/issues?labels=a%2Cb&page=2", "[" + issue + "]"},
		{step{"create_issue", repo + `"body":{"title":"Crash"}}`, summary}, `POST /repos/o/r/issues {"title":"Crash"}`, issue},
		{step{"list_assignees", repo + `"opts":{"per_page":5}}`, `["bot"]`}, "GET /repos/o/r/assignees?per_page=5", `[{"login":"bot"}]`},
		{step{"create_comment", repo + `"number":3,"body":{"body":"Seen."}}`, `{"id":5,"body":"Seen.","user":"bot"}`},
			`POST /repos/o/r/issues/3/comments {"body":"Seen."}`, `{"id":5,"body":"Seen.","user":{"login":"bot"}}`},
		{step{"list_comments", repo + `"number":3,"opts":{"since":"2026-01-02T03:04:05Z"}}`, "[]"}, "GET /repos/o/r/issues/3/comments?since=2026-01-02T03%3A04%3A05Z", "[]"},
		{step{"add_labels_to_issue", repo + `"number":3,"labels":["bug"]}`, labels}, `POST /repos/o/r/issues/3/labels ["bug"]`, labels},
		{step{"add_labels_to_issue", repo + `"number":3,"labels":[]}`, "error: labels"}, "", ""},
		{step{"delete_comment", repo + `"comment_id":5}`, "204 No Content"}, "DELETE /repos/o/r/issues/comments/5", ""},
	})
}

func TestTwentyToolsOfGitHubsListInUnder20KB(t *testing.T) {
	tools := listed(t, connect(t, issues.NewMCPServer(nil)))
	text, err := json.Marshal(tools)
	must(t, err)
	if t.Logf("%d tools in %d bytes", len(tools), len(text)); len(tools) != 20 || len(text) >= 20_000 {
		t.Error("want 20 tools in under 20,000 bytes")
	}
	if got := tools["get_issue"].Description; !strings.HasPrefix(got, "Get a single issue.") {
		t.Errorf("the description is not go-github's comment: %q", got)
	}
}
