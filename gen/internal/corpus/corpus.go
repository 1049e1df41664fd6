// Package corpus holds a wide range of types, each behind a tool. Its tests
// hold the generated schemas and codecs to independent implementations.
//
//mcp:defaults sqlnull
package corpus

//go:generate go tool mcpgen
//go:generate go tool mcpgen client -o client .

// A Relay lets a test see what a tool was given and choose what it returns.
type Relay struct {
	Got  any
	Give any // if nil, a tool returns its argument
}

func pass[T any](r *Relay, v T) T {
	if r.Got = v; r.Give != nil {
		return r.Give.(T)
	}
	return v
}

// Scalars relays its argument.
//
//mcp:tool
func (r *Relay) Scalars(v Scalars) Scalars { return pass(r, v) }

// Containers relays its argument.
//
//mcp:tool
func (r *Relay) Containers(v Containers) Containers { return pass(r, v) }

// Embedding relays its argument.
//
//mcp:tool
func (r *Relay) Embedding(v Embedding) Embedding { return pass(r, v) }

// Omitting relays its argument.
//
//mcp:tool
func (r *Relay) Omitting(v Omitting) Omitting { return pass(r, v) }

// Quoting relays its argument.
//
//mcp:tool
func (r *Relay) Quoting(v Quoting) Quoting { return pass(r, v) }

// Generics relays its argument.
//
//mcp:tool
func (r *Relay) Generics(v Generics) Generics { return pass(r, v) }

// Tree relays its argument.
//
//mcp:tool
func (r *Relay) Tree(v Tree) Tree { return pass(r, v) }

// Methods relays its argument.
//
//mcp:tool
func (r *Relay) Methods(v Methods) Methods { return pass(r, v) }

// Loose relays its argument.
//
//mcp:tool
func (r *Relay) Loose(v Loose) Loose { return pass(r, v) }

// Tagged relays its argument.
//
//mcp:tool
func (r *Relay) Tagged(v Tagged) Tagged { return pass(r, v) }

// Bounded relays its argument.
//
//mcp:tool
func (r *Relay) Bounded(v Bounded) Bounded { return pass(r, v) }

// Defaults relays its argument.
//
//mcp:tool
func (r *Relay) Defaults(v Defaults) Defaults { return pass(r, v) }

// Presets relays a list of what has defaults, which is far larger than its JSON.
//
//mcp:tool
func (r *Relay) Presets(v ...Defaults) []Defaults { return pass(r, v) }

// Enums relays its argument.
//
//mcp:tool
func (r *Relay) Enums(v Enums) Enums { return pass(r, v) }

// Drawing relays its argument.
//
//mcp:tool
func (r *Relay) Drawing(v Drawing) Drawing { return pass(r, v) }

// Times relays its argument.
//
//mcp:tool
func (r *Relay) Times(v Times) Times { return pass(r, v) }

// Wide relays its argument.
//
//mcp:tool
func (r *Relay) Wide(v Wide) Wide { return pass(r, v) }

// Converting relays its argument.
//
//mcp:tool
func (r *Relay) Converting(v Converting) Converting { return pass(r, v) }

// Row relays its argument.
//
//mcp:tool
func (r *Relay) Row(v Row) Row { return pass(r, v) }

// Patch relays its argument.
//
//mcp:tool
func (r *Relay) Patch(v Patch) Patch { return pass(r, v) }

// Rename relays its argument.
//
//mcp:tool
func (r *Relay) Rename(v Rename) Rename { return pass(r, v) }

// Untagged relays its argument.
//
//mcp:tool
func (r *Relay) Untagged(v Untagged) Untagged { return pass(r, v) }

// Pointer returns a pointer, which may be nil.
//
//mcp:tool
func (r *Relay) Pointer(v *Point) *Point { return pass(r, v) }

// List returns a value that is not an object.
//
//mcp:tool
func (r *Relay) List(v ...*Point) []*Point { return pass(r, v) }

// Maybe returns a value that may be null.
//
//mcp:tool
func (r *Relay) Maybe(v *int) *int { return pass(r, v) }

// Table returns a map.
//
//mcp:tool
func (r *Relay) Table(v map[string]Shape) map[string]Shape { return pass(r, v) }

// Names returns a type that is never an argument.
//
//mcp:tool
func (r *Relay) Names() Names { return pass(r, Names{}) }
