package main

import "encoding/json"

//mcp:union untagged key=kind
type Keyed interface{ keyed() }

type Only string

func (Only) keyed() {}

//mcp:union untagged
type Value interface{ value() }

type (
	Text  string
	Word  string
	Whole int
	Real  float64
	Words []string
	Pair  [2]int
	ByID  struct {
		ID int `json:"id"`
	}
	Loose struct {
		ID   *int `json:"id"`
		Name *int `json:"name"`
	}
	Table          map[string]int
	Custom         json.RawMessage
	Generic[T any] []T
)

func (Text) value()       {}
func (Word) value()       {}
func (Whole) value()      {}
func (Real) value()       {}
func (Words) value()      {}
func (Pair) value()       {}
func (ByID) value()       {}
func (Loose) value()      {}
func (Table) value()      {}
func (Custom) value()     {}
func (Generic[T]) value() {}

func (*Custom) UnmarshalJSON([]byte) error { return nil }

//mcp:union
type Shape interface{ shape() }

type Dot struct{ X int }

func (Dot) shape() {}

//mcp:convert in
func dotOf(x int) Dot { return Dot{x} }

// Set takes them.
//
//mcp:tool
//mcp:param v minLength=1
func Set(v Value, s Shape) {}
