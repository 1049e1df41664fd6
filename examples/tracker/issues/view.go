package issues

import (
	"cmp"
	_ "embed"
	"slices"
	"time"
)

var (
	//go:embed board/board.html
	boardPage string
	//go:embed board/host.js
	hostScript string
	//go:embed board/board.js
	boardScript string
)

// A board on which a person filters issues, and moves them between statuses.
//
//mcp:app name=board title="Issue board" toolset=browse border
var boardView = boardPage + `<script type="module">` + hostScript + boardScript + `</script>`

// maxCards keeps a board small, as a model reads it too.
const maxCards = 20

// A BoardFilter chooses the issues on a board.
type BoardFilter struct {
	Text        string    `json:"text,omitempty"` // Words in the title or body.
	MinPriority *Priority `json:"min_priority"`
	Label       string    `json:"label,omitempty"`
}

// A Board has a column for each status.
type Board struct {
	Columns []Column `json:"columns"`
	Labels  []string `json:"labels"` // All that are in use.
}

// A Column holds the matching issues of one status.
type Column struct {
	Status Status `json:"status"`
	Total  int    `json:"total"`
	Cards  []Card `json:"cards"` // The 20 most urgent.
}

// A Card is an issue in brief.
type Card struct {
	ID       int64     `json:"id"`
	Title    string    `json:"title"`
	Priority Priority  `json:"priority"`
	Labels   []string  `json:"labels,omitempty"`
	Assignee *string   `json:"assignee"`
	Due      time.Time `json:"due,omitzero" jsonschema:"format=date"`
}

// ShowBoard shows the issues by status, most urgent first.
//
//mcp:tool toolset=browse readonly openworld=false app=board
func (s *Store) ShowBoard(filter BoardFilter) Board {
	all := s.all()
	slices.SortStableFunc(all, func(a, b Issue) int { return cmp.Compare(b.Priority, a.Priority) })

	var board Board
	for _, status := range []Status{StatusOpen, StatusInProgress, StatusClosed} {
		column := Column{Status: status}
		wanted := Filter{Text: filter.Text, MinPriority: filter.MinPriority, Label: filter.Label, Status: &status}
		for _, issue := range all {
			if !wanted.matches(issue) {
				continue
			}
			if column.Total++; column.Total <= maxCards {
				column.Cards = append(column.Cards, Card{issue.ID, issue.Title, issue.Priority, issue.Labels, issue.Assignee, issue.Due})
			}
		}
		board.Columns = append(board.Columns, column)
	}
	for _, issue := range all {
		board.Labels = append(board.Labels, issue.Labels...)
	}
	slices.Sort(board.Labels)
	board.Labels = slices.Compact(board.Labels)
	return board
}

// MoveIssue gives an issue a new status.
//
//mcp:tool toolset=edit destructive=false idempotent openworld=false visibility=app
func (s *Store) MoveIssue(id int64, status Status) error {
	_, err := s.UpdateIssue(id, []Change{Move{status}})
	return err
}
