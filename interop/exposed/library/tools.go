// Package library offers the queries that sqlc generated, with directives alone.
//
//mcp:server name=library
//mcp:defaults sqlnull
package library

import "github.com/mcpgen/mcpgen/interop/exposed/library/db"

//go:generate go tool mcpgen

// Queries is the catalogue of a lending library.
//
//mcp:expose AddBook destructive=false
//mcp:param Title minLength=1
//mcp:expose GetBook readonly
//mcp:expose ListBooks readonly
//mcp:param Limit default=20 minimum=1 maximum=100
//mcp:param Offset default=0 minimum=0
//mcp:expose BooksByAuthors readonly
//mcp:expose CountBooks readonly
//mcp:expose SetBorrower idempotent
//mcp:expose RemoveBook idempotent
type Queries = db.Queries
