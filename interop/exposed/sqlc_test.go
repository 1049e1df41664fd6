package exposed_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/mcpgen/mcpgen/interop/exposed/library"
	"github.com/mcpgen/mcpgen/interop/exposed/library/db"
)

func TestSQLCQueriesAreToolsOverSQLite(t *testing.T) {
	database, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "library.db"))
	must(t, err)
	defer database.Close()
	schema, err := os.ReadFile("library/db/schema.sql")
	must(t, err)
	_, err = database.Exec(string(schema))
	must(t, err)

	session := connect(t, library.NewMCPServer(db.New(database)))
	if tools := listed(t, session); len(tools) != 7 || tools["get_book"].Description != "GetBook returns one book." {
		t.Errorf("%d tools, with %+v", len(tools), tools["get_book"])
	}
	const (
		tides = `{"id":1,"title":"Tides","author":"Harbour Office","year":1990}`
		atlas = `{"id":2,"title":"Atlas","author":"Map Room"}`
	)
	for _, s := range []step{
		{"add_book", `{"title":"Tides","author":"Harbour Office","year":1990}`, tides},
		{"add_book", `{"title":"Atlas","author":"Map Room"}`, atlas},
		{"add_book", `{"title":"Atlas","author":"Map Room"}`, "error: UNIQUE constraint failed"},
		{"add_book", `{"title":"","author":"Map Room"}`, "error: title"},
		{"list_books", `{}`, "[" + atlas + "," + tides + "]"},
		{"list_books", `{"limit":1,"offset":1}`, "[" + tides + "]"},
		{"list_books", `{"limit":101}`, "error: limit"},
		{"books_by_authors", `{"authors":["Map Room","Nobody"]}`, `["Atlas"]`},
		{"set_borrower", `{"id":2,"borrower":"desk 4"}`, "1"},
		{"get_book", `{"id":2}`, `{"id":2,"title":"Atlas","author":"Map Room","borrower":"desk 4"}`},
		{"set_borrower", `{"id":2}`, "1"},
		{"get_book", `{"id":2}`, atlas},
		{"remove_book", `{"id":1}`, ""},
		{"get_book", `{"id":1}`, "error: no rows"},
		{"count_books", `{}`, "1"},
	} {
		s.run(t, session)
	}
}
