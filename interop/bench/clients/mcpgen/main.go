// Mcpgen calls search with a generated client.
package main

//go:generate go tool mcpgen client -o . ../../servers/mcpgen

import (
	"context"
	"flag"
	"slices"

	"github.com/mcpgen/mcpgen/interop/bench/internal/caller"
	"github.com/mcpgen/mcpgen/runtime/mcpclient"
)

func main() {
	flag.Parse()
	conn, err := mcpclient.Start(context.Background(), mcpclient.Command{Path: *caller.Server}, &mcpclient.Options{Protocol: *caller.Revision})
	caller.Must(err)
	defer conn.Close()
	caller.RequireRevision(conn.Server().Protocol)
	c := New(conn)
	caller.Run(func(ctx context.Context, q *SearchArgs) (*SearchResult, error) { return c.Search(ctx, *q) }, equalPages)
}

// equalPages is [caller.EqualPages] for the generated types.
func equalPages(a, b *SearchResult) bool {
	return a.Total == b.Total && slices.EqualFunc(a.Records, b.Records, func(a, b SearchResultRecord) bool {
		return a.Number == b.Number && a.Title == b.Title && a.Summary == b.Summary &&
			a.Score == b.Score && a.Open == b.Open && slices.Equal(a.Tags, b.Tags)
	})
}
