package corpus

// Closed has no map and no nullable option, so OpenAI's strict mode can state
// its unions, recursion, defaults and constraints.
type Closed struct {
	Shapes []Shape `json:"shapes,omitempty" jsonschema:"maxItems=2"`
	Spare  Shape   `json:"spare,omitempty"` // A reference with a description.
	Chain  *Link   `json:"chain"`
	Origin *Point  `json:"origin" jsonschema:"nullable,required"`
	Paging Paging  `json:"paging,omitzero"`
	Code   string  `json:"code,omitempty" jsonschema:"pattern=^[a-z]{1\\,3}$"`
	Site   string  `json:"site,omitempty" jsonschema:"format=uri"`
	Prime  int     `json:"prime" jsonschema:"enum=2,enum=3,default=3"`
	Step   float64 `json:"step,omitempty" jsonschema:"multipleOf=0.1,exclusiveMinimum=0"`
	States []State `json:"states,omitempty" jsonschema:"uniqueItems"`
	Data   []byte  `json:"data,omitempty"`
}

// A Link is recursive, with a default at each level.
type Link struct {
	Weight int   `json:"weight" jsonschema:"default=1"`
	Next   *Link `json:"next"`
}

// Closed relays its argument.
//
//mcp:tool
func (r *Relay) Closed(v Closed) Closed { return pass(r, v) }
