// Types that travel as others: conversions, database/sql's and mcp.Optional.
//
//mcp:defaults sqlnull
package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"image"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// An ID names an order.
type ID struct{ n int }

//mcp:convert in
func parseID(text string) (ID, error) {
	digits, ok := strings.CutPrefix(text, "ord_")
	n, err := strconv.Atoi(digits)
	if !ok || err != nil {
		return ID{}, errors.New("an id looks like ord_12")
	}
	return ID{n}, nil
}

//mcp:convert out
func formatID(id ID) (string, error) {
	if id.n < 0 {
		return "", errors.New("the id is negative")
	}
	return "ord_" + strconv.Itoa(id.n), nil
}

//mcp:convert in
func parseURL(text string) (*url.URL, error) { return url.Parse(text) }

//mcp:convert out
func formatURL(u *url.URL) string { return u.String() }

//mcp:convert in
func pointOf(xy [2]int) image.Point { return image.Pt(xy[0], xy[1]) }

//mcp:convert out
func pairOf(p image.Point) [2]int { return [2]int{p.X, p.Y} }

//mcp:convert out
func errorText(err error) string { return err.Error() }

type Page[T any] struct {
	Items []T `json:"items"`
}

type Links struct {
	ID    ID              `json:"id" jsonschema:"maxLength=8"`
	Next  *ID             `json:"next"`
	First ID              `json:"first" jsonschema:"default=ord_1"`
	Page  Page[ID]        `json:"page,omitzero"`
	ByID  map[ID]*url.URL `json:"by_id,omitempty"`
	Home  *url.URL        `json:"home"`
	Base  url.URL         `json:"base,omitzero"`
	Area  image.Rectangle `json:"area,omitzero"`
}

// Echo returns what it is given.
//
//mcp:tool
func Echo(l Links) Links { return l }

// Following returns a converted value, which is text.
//
//mcp:tool
func Following(id ID, step int) ID { return ID{id.n + step} }

type Outcome struct {
	IDs []ID  `json:"ids"`
	Err error `json:"error"`
}

// Report has an interface that is converted.
//
//mcp:tool
func Report(n int) Outcome {
	if n == 0 {
		return Outcome{Err: errors.New("none")}
	}
	return Outcome{IDs: []ID{{1}, {n}}}
}

type period struct{ from, to time.Time }

// A Span is some days.
type Span struct {
	From time.Time `json:"from" jsonschema:"format=date"`
	Days int       `json:"days"`
}

//mcp:convert in
func periodOf(s Span) (period, error) {
	if s.Days == 0 {
		return period{}, errors.New("the span is empty")
	}
	return period{s.From, s.From.AddDate(0, 0, s.Days)}, nil
}

// Hours takes all its arguments through a conversion.
//
//mcp:tool
func Hours(p period) float64 { return p.to.Sub(p.from).Hours() }

type order struct {
	id     ID
	parent *order
}

// A Summary is what matters of an order.
type Summary struct {
	ID     ID     `json:"id"`
	Parent *order `json:"parent"`
}

//mcp:convert out
func summarize(o *order) Summary { return Summary{o.id, o.parent} }

// Find returns a summary, which is recursive.
//
//mcp:tool
func Find(id ID) *order {
	if id.n == 0 {
		return nil
	}
	return &order{id, Find(ID{id.n - 1})}
}

type chart struct{ title string }

//mcp:convert out
func draw(c chart) mcp.Content { return mcp.Text("chart of " + c.title) }

// Plot returns a value that converts to content.
//
//mcp:tool
func Plot() chart { return chart{"sales"} }

// Order is read by an id.
//
//mcp:resource uri=orders://{id}
func Order(id ID) *order { return Find(id) }

// Review takes and gives an id.
//
//mcp:prompt
func Review(id ID) ID { return id }

//mcp:form
type Refund struct {
	Order  ID                   `json:"order"`
	Reason sql.NullString       `json:"reason"`
	Amount mcp.Optional[uint16] `json:"amount"`
}

// Ask shows a form.
//
//mcp:tool
func Ask(ctx context.Context) (string, error) {
	r, err := AskRefund(ctx, "refund", "Which?")
	return fmt.Sprint(r), err
}

type Row struct {
	Name  sql.NullString  `json:"name" jsonschema:"minLength=1"`
	Age   sql.NullInt16   `json:"age" jsonschema:"nullable"`
	Seen  sql.NullTime    `json:"seen"`
	Owner sql.Null[ID]    `json:"owner"`
	Marks []sql.NullInt64 `json:"marks,omitempty"`
}

// Store returns its row, with one more mark that is null.
//
//mcp:tool
func Store(r Row) Row {
	r.Marks = append(r.Marks, sql.NullInt64{})
	return r
}

// Nickname has one plain parameter.
//
//mcp:tool
func Nickname(name sql.NullString) sql.NullString { return name }

type Patch struct {
	Title  mcp.Optional[string]            `json:"title" jsonschema:"maxLength=5"`
	Owner  mcp.Optional[ID]                `json:"owner"`
	Labels map[string]mcp.Optional[string] `json:"labels,omitempty"`
}

// Edit returns its patch.
//
//mcp:tool
func Edit(p Patch) Patch { return p }
