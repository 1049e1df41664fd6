// Package issues offers twenty methods of go-github's IssuesService, with
// directives and conversions alone.
//
//mcp:server name=issues
//mcp:defaults toolset=issues output=false
package issues

import "github.com/google/go-github/v93/github"

//go:generate go tool mcpgen

// Issues is the part of GitHub's API that is offered.
//
//mcp:expose Get name=get_issue readonly output
//mcp:param owner description="The account that owns the repository."
//mcp:expose ListByRepo name=list_issues readonly
//mcp:expose Create name=create_issue destructive=false
//mcp:expose RemoveMilestone idempotent
//mcp:expose Unlock name=unlock_issue idempotent
//mcp:expose ListAssignees readonly tags=url
//mcp:expose AddAssignees idempotent
//mcp:expose RemoveAssignees idempotent
//mcp:expose ListComments readonly tags=url
//mcp:expose GetComment readonly
//mcp:expose CreateComment destructive=false
//mcp:expose UpdateComment idempotent
//mcp:expose DeleteComment idempotent
//mcp:expose ListLabels readonly tags=url
//mcp:expose GetLabel readonly
//mcp:expose CreateLabel destructive=false
//mcp:expose AddLabelsToIssue idempotent
//mcp:param body name=labels minItems=1
//mcp:expose ListMilestones readonly tags=url
//mcp:expose GetMilestone readonly
//mcp:expose ListBlockedBy readonly tags=url
type Issues = github.IssuesService

type summary struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
	State  string `json:"state"`
	Author string `json:"author"`
}

//mcp:convert out
func summarize(issue *github.Issue) summary {
	return summary{issue.GetNumber(), issue.GetTitle(), issue.GetState(), issue.GetUser().GetLogin()}
}

//mcp:convert out
func login(user *github.User) string { return user.GetLogin() }

//mcp:convert out
func status(r *github.Response) string { return r.Status }

// filter stands for options that embed two fields named Page.
type filter struct {
	State  string   `json:"state,omitempty" jsonschema:"enum=open,enum=closed,enum=all"`
	Labels []string `json:"labels,omitempty"`
	Page   int      `json:"page,omitempty"`
}

//mcp:convert in
func options(f filter) github.IssueListByRepoOptions {
	return github.IssueListByRepoOptions{State: f.State, Labels: f.Labels, ListOptions: github.ListOptions{Page: f.Page}}
}
