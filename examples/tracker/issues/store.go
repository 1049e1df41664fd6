package issues

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A Clock tells the time.
type Clock func() time.Time

// A Store holds issues. Its methods may be called at the same time.
type Store struct {
	now Clock

	mu     sync.Mutex
	issues map[int64]Issue
	lastID int64
}

// NewStore returns an empty store that reads the time from now.
//
//mcp:provide
func NewStore(now Clock) *Store {
	return &Store{now: now, issues: map[int64]Issue{}}
}

// A Draft is an issue that has yet to be filed.
type Draft struct {
	Title    string    `json:"title" jsonschema:"minLength=1,maxLength=200"`
	Body     string    `json:"body,omitempty"` // Markdown.
	Priority Priority  `json:"priority" jsonschema:"default=normal"`
	Labels   []string  `json:"labels,omitempty" jsonschema:"uniqueItems,maxItems=20"`
	Due      time.Time `json:"due,omitzero" jsonschema:"format=date"`
}

// CreateIssue files a new, open issue.
//
//mcp:tool toolset=edit destructive=false openworld=false
func (s *Store) CreateIssue(draft Draft) Issue {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	now := s.now()
	s.issues[s.lastID] = Issue{
		ID: s.lastID, Title: draft.Title, Body: draft.Body, Status: StatusOpen,
		Priority: draft.Priority, Labels: draft.Labels, Due: draft.Due, Created: now, Updated: now,
	}
	return s.issues[s.lastID]
}

// GetIssue returns one issue.
//
//mcp:tool toolset=browse readonly openworld=false
//mcp:resource toolset=browse name=issue uri=tracker://issues/{id} list=uris
func (s *Store) GetIssue(id int64) (Issue, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.find(id)
}

// A Search asks for one page of issues.
type Search struct {
	Filter Filter `json:"filter,omitzero"`
	Limit  int    `json:"limit" jsonschema:"minimum=1,maximum=100,default=20"`
	After  int64  `json:"after,omitempty"` // The last id of the page before.
}

// A Page is some of the issues that match a search.
type Page struct {
	Issues []Issue `json:"issues"`
	More   bool    `json:"more"` // Whether another page follows.
}

// SearchIssues lists the issues that match a filter, oldest first.
//
//mcp:tool toolset=browse readonly openworld=false
func (s *Store) SearchIssues(search Search) Page {
	found := slices.DeleteFunc(s.all(), func(issue Issue) bool {
		return issue.ID <= search.After || !search.Filter.matches(issue)
	})
	return Page{Issues: found[:min(len(found), search.Limit)], More: len(found) > search.Limit}
}

// CountIssues counts the issues that match a filter, by status.
//
//mcp:tool toolset=browse readonly openworld=false
func (s *Store) CountIssues(filter Filter) map[Status]int {
	counts := map[Status]int{}
	for _, issue := range s.all() {
		if filter.matches(issue) {
			counts[issue.Status]++
		}
	}
	return counts
}

// UpdateIssue makes changes to an issue, in order.
//
//mcp:tool toolset=edit idempotent openworld=false
//mcp:param changes minItems=1
func (s *Store) UpdateIssue(id int64, changes []Change) (Issue, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	issue, err := s.find(id)
	if err != nil {
		return Issue{}, err
	}
	for _, change := range changes {
		change.apply(&issue)
	}
	issue.Updated = s.now()
	s.issues[id] = issue
	return issue, nil
}

// DeleteIssue removes an issue for good, once the user has confirmed.
//
//mcp:tool toolset=admin destructive openworld=false
func (s *Store) DeleteIssue(ctx context.Context, id int64) (string, error) {
	issue, err := s.GetIssue(id)
	if err != nil {
		return "", err
	}
	// The handler runs again with the answer, so it changes nothing before this.
	if err := mcp.Confirm(ctx, "delete", fmt.Sprintf("Delete issue %d, %q?", id, issue.Title)); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.issues, id)
	return fmt.Sprintf("Deleted issue %d.", id), nil
}

func (s *Store) uris() []string {
	var uris []string
	for _, issue := range s.all() {
		uris = append(uris, fmt.Sprintf("tracker://issues/%d", issue.ID))
	}
	return uris
}

// all returns the issues in order of id.
func (s *Store) all() []Issue {
	s.mu.Lock()
	defer s.mu.Unlock()
	var all []Issue
	for _, id := range slices.Sorted(maps.Keys(s.issues)) {
		all = append(all, s.issues[id])
	}
	return all
}

// find needs the lock to be held.
func (s *Store) find(id int64) (Issue, error) {
	issue, ok := s.issues[id]
	if !ok {
		return Issue{}, notFound(id)
	}
	return issue, nil
}

// notFound is an fs.ErrNotExist, which makes a resource "not found".
type notFound int64

func (id notFound) Error() string { return fmt.Sprintf("there is no issue %d", int64(id)) }
func (id notFound) Unwrap() error { return fs.ErrNotExist }
