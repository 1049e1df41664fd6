// Package database opens the database that the other packages share.
package database

import (
	"context"
	"database/sql"
	"errors"

	_ "modernc.org/sqlite" // the driver
)

// Config says where the data is.
//
//mcp:config
type Config struct {
	// The SQLite file. It is made if it does not exist.
	Database string `jsonschema:"default=orders.db,pattern=^[^?]+$"`
}

// A DB has the shop's tables.
type DB struct{ *sql.DB }

// Open opens the database, and makes the tables that it lacks.
//
//mcp:provide
func Open(ctx context.Context, c Config) (DB, func(), error) {
	db, err := sql.Open("sqlite", c.Database+pragmas)
	if err != nil {
		return DB{}, nil, err
	}
	if _, err := db.ExecContext(ctx, schema); err != nil {
		return DB{}, nil, errors.Join(err, db.Close())
	}
	return DB{db}, func() { _ = db.Close() }, nil
}

// Check fails if the database cannot be reached.
//
//mcp:ready
func (db DB) Check(ctx context.Context) error { return db.PingContext(ctx) }

// pragmas let several processes share the file: a writer waits for its turn.
const pragmas = "?_pragma=busy_timeout(30000)&_pragma=journal_mode(wal)&_pragma=foreign_keys(1)&_txlock=immediate"

const schema = `
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS products (
	sku   TEXT PRIMARY KEY,
	name  TEXT NOT NULL,
	cents INTEGER NOT NULL,
	stock INTEGER NOT NULL CHECK (stock >= 0)
);
CREATE TABLE IF NOT EXISTS orders (
	id       INTEGER PRIMARY KEY,
	customer TEXT NOT NULL,
	sku      TEXT NOT NULL REFERENCES products,
	quantity INTEGER NOT NULL,
	cents    INTEGER NOT NULL,
	status   TEXT NOT NULL DEFAULT 'placed'
);
CREATE INDEX IF NOT EXISTS orders_by_customer ON orders (customer, id);
INSERT OR IGNORE INTO products VALUES ('mug', 'Stoneware mug', 1200, 40), ('tea', 'Assam tea, 250 g', 650, 100);
COMMIT;`
