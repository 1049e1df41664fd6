// Package sdk stands for code that was written with no thought of MCP.
package sdk

import (
	"context"
	"errors"
	"fmt"
)

type (
	Response struct{ Body func() }
	Option   func(*Response)
)

type Issue struct {
	Number int    `json:"number"`
	Title  string `json:"title"`
}

type Paging struct {
	Page int `url:"page,omitempty"`
}

type Query struct {
	// State is open or closed.
	State  string   `url:"state"`
	Labels []string `url:"labels,comma,omitempty"`
	Own    bool     `json:"mine,omitempty" url:"own"`
	Debug  bool     `url:"-"`
	Paging
}

type Issues struct{}

// Get returns one issue.
func (*Issues) Get(ctx context.Context, owner string, number int, opts ...Option) (*Issue, *Response, error) {
	if number == 0 {
		return nil, &Response{}, errors.New("no such issue")
	}
	return &Issue{number, "by " + owner}, &Response{}, nil
}

// List returns the issues that match.
func (*Issues) List(owner string, q *Query) ([]Issue, *Response, int, error) {
	return []Issue{{1, fmt.Sprintf("%s %+v", owner, q)}}, nil, 0, nil
}

// Count counts the issues that match.
func (*Issues) Count(q Query) string { return fmt.Sprintf("%+v", q) }

// Label adds labels.
func (*Issues) Label(labels ...string) int { return len(labels) }

type quota struct{ Left int }

// Quota returns a type that is not exported.
func (*Issues) Quota() *quota { return nil }

type Cache[T any] struct{}

// Put stores a value, and returns it.
func (Cache[T]) Put(value T) T { return value }

type Pinger interface {
	// Ping checks the connection.
	Ping(ctx context.Context, details ...any) error
}
