// Package sdk stands for code that was written with no thought of MCP.
package sdk

import (
	"context"
	"fmt"
)

type (
	Response struct{ Body func() }
	Option   func(*Response)
)

type Query struct {
	Aisle string `url:"aisle_name"`
	Page  int    `url:"page,omitempty"`
}

type Shelves struct{ Site string }

// List names the shelves of an aisle.
func (s *Shelves) List(_ context.Context, q *Query, _ ...Option) ([]string, *Response, error) {
	return []string{fmt.Sprint(s.Site, "/", q.Aisle, "/", q.Page)}, nil, nil
}

// Load returns the weight on a shelf.
func (s *Shelves) Load(shelf string) int { return len(shelf) }

func (s *Shelves) Total() int { return 7 }
