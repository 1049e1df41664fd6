package main

import (
	"testing"

	"github.com/mcpgen/mcpgen/examples/tracker/issues"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func TestAHostWithoutAppsGetsTheBoardAsText(t *testing.T) {
	store := newStore()
	store.CreateIssue(issues.Draft{Title: "Typo", Labels: []string{"docs"}})
	store.CreateIssue(issues.Draft{Title: "Crash", Priority: issues.PriorityUrgent})
	c := mcptest.Connect(t, newServer(store), nil)
	const typo, crash = `{"id":1,"title":"Typo","priority":"low","labels":["docs"]}`, `{"id":2,"title":"Crash","priority":"urgent"}`

	want := `{"columns":[{"status":"open","total":2,"cards":[` + crash + `,` + typo + `]},` +
		`{"status":"in_progress","total":0,"cards":[]},{"status":"closed","total":0,"cards":[]}],"labels":["docs"]}`
	if got := call(t, c, "show_board", `{}`); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	call(t, c, "move_issue", `{"id":1,"status":"closed"}`)
	want = `{"columns":[{"status":"open","total":0,"cards":[]},{"status":"in_progress","total":0,"cards":[]},` +
		`{"status":"closed","total":1,"cards":[` + typo + `]}],"labels":["docs"]}`
	if got := call(t, c, "show_board", `{"label":"docs"}`); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAColumnCountsTheIssuesThatItLeavesOut(t *testing.T) {
	store := newStore()
	for range 25 {
		store.CreateIssue(issues.Draft{Title: "Chore"})
	}
	urgent := store.CreateIssue(issues.Draft{Title: "Crash", Priority: issues.PriorityUrgent})
	open := store.ShowBoard(issues.BoardFilter{}).Columns[0]
	if open.Total != 26 || len(open.Cards) != 20 || open.Cards[0].ID != urgent.ID {
		t.Errorf("the column has %d cards of %d, starting with %+v", len(open.Cards), open.Total, open.Cards[0])
	}
}
