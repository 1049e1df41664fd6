// Package stock has exposed methods, and types that travel as others.
//
//mcp:defaults toolset=stock output=false sqlnull
package stock

import (
	"database/sql"
	"strconv"
	"strings"

	"example.com/demo/depot/sdk"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

//mcp:expose List name=list_shelves readonly tags=url
//mcp:expose Load output
//mcp:param shelf description="The shelf's label."
type Shelves = sdk.Shelves

type Ledger interface {
	// Total counts every item.
	//
	//mcp:tool readonly
	Total() int
}

type SKU struct{ n int }

//mcp:convert in
func parseSKU(text string) (SKU, error) {
	n, err := strconv.Atoi(strings.TrimPrefix(text, "sku_"))
	return SKU{n}, err
}

//mcp:convert out
func formatSKU(s SKU) string { return "sku_" + strconv.Itoa(s.n) }

// A Place is a shelf's label, or a position.
//
//mcp:union untagged
type Place interface{ place() }

type Label string

type Position struct {
	Row int `json:"row"`
}

func (Label) place()    {}
func (Position) place() {}

// An Item is on a shelf.
type Item struct {
	SKU   SKU                  `json:"sku"`
	Place Place                `json:"place"`
	Owner sql.NullString       `json:"owner"`
	Note  mcp.Optional[string] `json:"note"`
}

type Order struct {
	Item Item `json:"item"`
	Step int  `json:"step" mcp:"hidden" jsonschema:"default=1"`
}

// Next returns the item under a later SKU.
//
//mcp:tool output
func Next(o Order) Item {
	o.Item.SKU.n += o.Step
	return o.Item
}
