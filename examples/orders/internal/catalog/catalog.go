// Package catalog has the tools for products.
package catalog

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/mcpgen/mcpgen/examples/orders/internal/database"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A Catalog is what the shop sells.
type Catalog struct{ db database.DB }

// New returns the catalog in a database.
//
//mcp:provide
func New(db database.DB) Catalog { return Catalog{db} }

// A Product is something for sale.
type Product struct {
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Cents int64  `json:"cents"` // The price of one.
	Stock int64  `json:"stock"` // How many are left.
}

// ListProducts lists all that is for sale.
//
//mcp:tool readonly openworld=false scope=orders:read
func (c Catalog) ListProducts(ctx context.Context) ([]Product, error) {
	rows, err := c.db.QueryContext(ctx, `SELECT sku, name, cents, stock FROM products ORDER BY sku`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var products []Product
	for rows.Next() {
		var p Product
		if err := rows.Scan(&p.SKU, &p.Name, &p.Cents, &p.Stock); err != nil {
			return nil, err
		}
		products = append(products, p)
	}
	return products, rows.Err()
}

// Restock adds to a product's stock.
//
//mcp:tool destructive=false openworld=false scope=orders:stock
//mcp:param quantity minimum=1 maximum=10000
func (c Catalog) Restock(ctx context.Context, sku string, quantity int64) (p Product, err error) {
	err = c.db.QueryRowContext(ctx, `UPDATE products SET stock = stock + ? WHERE sku = ? RETURNING sku, name, cents, stock`, quantity, sku).
		Scan(&p.SKU, &p.Name, &p.Cents, &p.Stock)
	if errors.Is(err, sql.ErrNoRows) {
		err = mcp.Public(fmt.Errorf("there is no product %q", sku))
	}
	return p, err
}
