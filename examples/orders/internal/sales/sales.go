// Package sales has the tools for orders. Each caller sees only its own.
package sales

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/mcpgen/mcpgen/examples/orders/internal/database"
	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// Config tunes the tools.
//
//mcp:config
type Config struct {
	// The most orders that list_orders returns at once.
	PageSize int `jsonschema:"default=50,minimum=1,maximum=500"`
}

// A Desk takes orders.
type Desk struct {
	db     database.DB
	config Config
}

// New returns the desk for a database.
//
//mcp:provide
func New(db database.DB, c Config) Desk { return Desk{db, c} }

// A Status says what has become of an order.
type Status string

// The statuses.
const (
	Placed    Status = "placed"
	Cancelled Status = "cancelled"
)

// An Order is for some of one product.
type Order struct {
	ID       int64  `json:"id"`
	SKU      string `json:"sku"`
	Quantity int64  `json:"quantity"`
	Cents    int64  `json:"cents"` // The price of all.
	Status   Status `json:"status"`
}

const columns = "id, sku, quantity, cents, status"

func (o *Order) fields() []any { return []any{&o.ID, &o.SKU, &o.Quantity, &o.Cents, &o.Status} }

// customer is the caller, or "" on stdio, where there is only one.
func customer(ctx context.Context) string {
	if caller := mcp.CallerFrom(ctx); caller != nil {
		return caller.Subject
	}
	return ""
}

// PlaceOrder orders a product, and takes it from the stock.
//
//mcp:tool destructive=false openworld=false scope=orders:write rate=10/h
//mcp:param quantity minimum=1 maximum=100 default=1
func (d Desk) PlaceOrder(ctx context.Context, sku string, quantity int64) (o Order, err error) {
	tx, err := d.db.BeginTx(ctx, nil)
	if err != nil {
		return o, err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after Commit
	var cents int64
	err = tx.QueryRowContext(ctx, `UPDATE products SET stock = stock - ?1 WHERE sku = ?2 AND stock >= ?1 RETURNING cents * ?1`, quantity, sku).Scan(&cents)
	if errors.Is(err, sql.ErrNoRows) {
		return o, mcp.Public(fmt.Errorf("the shop does not have %d of %q; list_products says what it has", quantity, sku))
	}
	if err != nil {
		return o, err
	}
	err = tx.QueryRowContext(ctx, `INSERT INTO orders (customer, sku, quantity, cents) VALUES (?, ?, ?, ?) RETURNING `+columns,
		customer(ctx), sku, quantity, cents).Scan(o.fields()...)
	if err != nil {
		return o, err
	}
	return o, tx.Commit()
}

// CancelOrder cancels one of your orders, and puts it back in stock.
//
//mcp:tool idempotent openworld=false scope=orders:write
func (d Desk) CancelOrder(ctx context.Context, id int64) (o Order, err error) {
	tx, err := d.db.BeginTx(ctx, nil)
	if err != nil {
		return o, err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after Commit
	err = tx.QueryRowContext(ctx, `SELECT `+columns+` FROM orders WHERE id = ? AND customer = ?`, id, customer(ctx)).Scan(o.fields()...)
	if errors.Is(err, sql.ErrNoRows) {
		return o, mcp.Public(fmt.Errorf("you have no order %d", id))
	}
	if err != nil || o.Status == Cancelled {
		return o, err
	}
	o.Status = Cancelled
	if _, err := tx.ExecContext(ctx, `UPDATE orders SET status = ? WHERE id = ?`, o.Status, id); err != nil {
		return o, err
	}
	if _, err := tx.ExecContext(ctx, `UPDATE products SET stock = stock + ? WHERE sku = ?`, o.Quantity, o.SKU); err != nil {
		return o, err
	}
	return o, tx.Commit()
}

// ListOrders lists a page of your orders, oldest first.
//
//mcp:tool readonly openworld=false scope=orders:read
//mcp:param after description="The last id of the page before." default=0
func (d Desk) ListOrders(ctx context.Context, after int64) ([]Order, error) {
	rows, err := d.db.QueryContext(ctx, `SELECT `+columns+` FROM orders WHERE customer = ? AND id > ? ORDER BY id LIMIT ?`,
		customer(ctx), after, d.config.PageSize)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var orders []Order
	for rows.Next() {
		var o Order
		if err := rows.Scan(o.fields()...); err != nil {
			return nil, err
		}
		orders = append(orders, o)
	}
	return orders, rows.Err()
}
