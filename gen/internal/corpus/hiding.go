package corpus

import "github.com/mcpgen/mcpgen/runtime/mcp"

// Hiding has hidden arguments of several kinds, at two levels.
type Hiding struct {
	Text  string               `json:"text"`
	Page  *int                 `json:"page"`
	Query string               `json:"query" mcp:"hidden" jsonschema:"maxLength=3"`
	Limit int                  `json:"limit" mcp:"hidden" jsonschema:"default=3,minimum=1"`
	Heat  Degrees              `json:"heat" mcp:"hidden"`
	Note  mcp.Optional[string] `json:"note" mcp:"hidden"`
	Flags map[string]bool      `json:"flags" mcp:"hidden"`
	Steps []struct {
		State State `json:"state"`
		Trace bool  `json:"trace" mcp:"hidden"`
	} `json:"steps"`
}

// Showing is Hiding with each hidden argument merely optional, so its schema
// says what both accept.
type Showing struct {
	Text  string               `json:"text"`
	Page  *int                 `json:"page"`
	Query string               `json:"query,omitempty" jsonschema:"maxLength=3"`
	Limit int                  `json:"limit" jsonschema:"default=3,minimum=1"`
	Heat  Degrees              `json:"heat,omitzero"`
	Note  mcp.Optional[string] `json:"note"`
	Flags map[string]bool      `json:"flags,omitempty"`
	Steps []struct {
		State State `json:"state"`
		Trace bool  `json:"trace,omitempty"`
	} `json:"steps"`
}

// Hiding relays its argument.
//
//mcp:tool
func (r *Relay) Hiding(v Hiding) Hiding { return pass(r, v) }

// Showing relays its argument.
//
//mcp:tool
func (r *Relay) Showing(v Showing) Showing { return pass(r, v) }
