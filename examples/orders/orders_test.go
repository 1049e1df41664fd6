package main

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"github.com/mcpgen/mcpgen/examples/orders/internal/catalog"
	"github.com/mcpgen/mcpgen/examples/orders/internal/database"
	"github.com/mcpgen/mcpgen/examples/orders/internal/sales"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func TestOrdersComeFromTheStockAndGoBackOnce(t *testing.T) {
	db, closeDB, err := database.Open(t.Context(), database.Config{Database: filepath.Join(t.TempDir(), "orders.db")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(closeDB)
	server := NewMCPServer()
	catalog.RegisterMCP(server, catalog.New(db))
	sales.RegisterMCP(server, sales.New(db, sales.Config{PageSize: 1}))
	client := mcptest.Connect(t, server, nil)

	const (
		mugs      = `{"id":1,"sku":"mug","quantity":30,"cents":36000,"status":"placed"}`
		cancelled = `{"id":1,"sku":"mug","quantity":30,"cents":36000,"status":"cancelled"}`
		tea       = `{"id":2,"sku":"tea","quantity":1,"cents":650,"status":"placed"}`
	)
	for _, step := range []struct{ tool, args, want string }{
		{"place_order", `{"sku":"mug","quantity":30}`, mugs},
		{"place_order", `{"sku":"mug","quantity":11}`, `the shop does not have 11 of "mug"; list_products says what it has`},
		{"place_order", `{"sku":"tea"}`, tea},
		{"list_orders", `{}`, "[" + mugs + "]"},
		{"list_orders", `{"after":1}`, "[" + tea + "]"},
		{"cancel_order", `{"id":1}`, cancelled},
		{"cancel_order", `{"id":1}`, cancelled},
		{"cancel_order", `{"id":3}`, "you have no order 3"},
		{"restock", `{"sku":"cup","quantity":2}`, `there is no product "cup"`},
		{"restock", `{"sku":"mug","quantity":2}`, `{"sku":"mug","name":"Stoneware mug","cents":1200,"stock":42}`},
		{"list_products", `{}`, `[{"sku":"mug","name":"Stoneware mug","cents":1200,"stock":42},{"sku":"tea","name":"Assam tea, 250 g","cents":650,"stock":99}]`},
	} {
		result, err := client.CallTool(t.Context(), step.tool, json.RawMessage(step.args), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Text(); got != step.want {
			t.Errorf("%s %s\n got %s\nwant %s", step.tool, step.args, got, step.want)
		}
	}
}
