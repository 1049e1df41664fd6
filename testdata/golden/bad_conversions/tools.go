package main

import (
	"database/sql"
	"image"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

type (
	A struct{ N int }
	B struct{ N int }
	C struct{ N int }
	D struct{ N int }
)

//mcp:convert
func noDirection(s string) A { return A{} }

//mcp:convert in out
func both(s string) A { return A{} }

//mcp:convert inn
func misspelled(s string) A { return A{} }

//mcp:convert out
func (A) method() string { return "" }

//mcp:convert in
func generic[T any](s string) (t T) { return t }

//mcp:convert in
func two(s, t string) A { return A{} }

//mcp:convert in
func onlyError(s string) error { return nil }

//mcp:convert in
func first(s string) A { return A{} }

//mcp:convert in
func second(n int) A { return A{} }

//mcp:convert out
func same(b B) B { return b }

//mcp:convert in
func there(b *B) C { return C{} }

//mcp:convert in
func back(c mcp.Optional[C]) B { return B{} }

//mcp:convert in
func noJSON(c chan int) D { return D{} }

//mcp:convert in
func unused(s string) image.Point { return image.Point{} }

//mcp:convert in
type Misplaced struct{}

type Embeds struct {
	A
	Other int
}

// A Custom reads itself.
type Custom struct {
	Limit int `json:"limit" jsonschema:"maximum=5"`
}

func (*Custom) UnmarshalJSON([]byte) error { return nil }

// A Described describes itself.
type Described struct{ N int }

func (Described) JSONSchema() any { return nil }

type Args struct {
	A         A `jsonschema:"minimum=1"`
	D         D
	Embeds    Embeds
	Custom    Custom
	Described Described
	Name      sql.NullString
	Count     sql.Null[int]
	Never     mcp.Optional[int]    `jsonschema:"nullable=false"`
	Region    mcp.Optional[string] `jsonschema:"header=Region"`
	Needed    int                  `mcp:"hidden" jsonschema:"required"`
	Mirrored  string               `mcp:"hidden" jsonschema:"header=Key"`
	Slip      int                  `mcp:"hiden"`
	Others    int                  `mcp:"description=another package's"`
}

// Use has them all.
//
//mcp:tool
func Use(a Args) {}

// Param has a hidden parameter.
//
//mcp:tool
//mcp:param n hidden required
func Param(n int) {}
