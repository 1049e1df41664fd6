package corpus

import (
	"database/sql"
	"encoding/json"
	"time"
	"unicode"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

// A Degrees travels as a number.
type Degrees struct{ Value float64 }

//mcp:convert in
func degreesOf(f float64) Degrees { return Degrees{f} }

//mcp:convert out
func fromDegrees(c Degrees) (float64, error) { return c.Value, nil }

// A Code travels as a string, and is converted through a pointer.
type Code struct{ Text string }

//mcp:convert in
func codeOf(text string) (*Code, error) { return &Code{text}, nil }

//mcp:convert out
func fromCode(c *Code) string { return c.Text }

// A Remark travels as a pointer.
type Remark struct {
	Text string
	Set  bool
}

//mcp:convert in
func remarkOf(text *string) Remark { return Remark{*text, true} }

//mcp:convert out
func fromRemark(r Remark) *string {
	if !r.Set {
		return nil
	}
	return &r.Text
}

//mcp:convert in
func rangeOf(r [2]uint16) unicode.Range16 { return unicode.Range16{Lo: r[0], Hi: r[1], Stride: 1} }

//mcp:convert out
func fromRange(r unicode.Range16) [2]uint16 { return [2]uint16{r.Lo, r.Hi} }

// An Outline is recursive only by way of its conversion.
type Outline struct{ Parts []Outline }

//mcp:convert in
func outlineOf(parts []Outline) Outline { return Outline{parts} }

//mcp:convert out
func fromOutline(o Outline) []Outline { return o.Parts }

// Converting has conversions in every position.
type Converting struct {
	Heat    Degrees             `json:"heat" jsonschema:"minimum=-1,maximum=100"`
	Usual   Degrees             `json:"usual" jsonschema:"default=2.5"`
	Spare   *Degrees            `json:"spare" jsonschema:"nullable"`
	Code    Code                `json:"code,omitempty" jsonschema:"maxLength=3"`
	Codes   []*Code             `json:"codes,omitempty" jsonschema:"maxItems=2,uniqueItems,minLength=1"`
	Null    *Code               `json:"null" jsonschema:"nullable"`
	ByCode  map[Code][2]Degrees `json:"byCode,omitempty"`
	Remark  Remark              `json:"remark"`
	Remarks []Remark            `json:"remarks,omitzero"`
	Letters *unicode.RangeTable `json:"letters"`
	Quad    *quad[Degrees]      `json:"quad"`
	Outline Outline             `json:"outline,omitzero"`
}

// Row has each of database/sql's Null types.
type Row struct {
	String  sql.NullString `jsonschema:"maxLength=3"`
	Bool    sql.NullBool   `jsonschema:"default=true"`
	Byte    sql.NullByte   `jsonschema:"required"`
	Int16   sql.NullInt16  `jsonschema:"nullable"`
	Int32   sql.NullInt32  `json:",omitzero"`
	Int64   *sql.NullInt64
	Float64 sql.NullFloat64
	Time    sql.NullTime `jsonschema:"format=date"`
	Bytes   sql.Null[[]byte]
	Code    sql.Null[Code]
	States  []sql.Null[State] `json:",omitempty"`
}

// Patch has values that are absent, null or set.
type Patch struct {
	Title  mcp.Optional[string]            `json:"title,omitzero" jsonschema:"minLength=1"`
	Count  mcp.Optional[int]               `json:"count,omitzero"`
	State  mcp.Optional[State]             `json:"state,omitzero"`
	Tags   mcp.Optional[[]string]          `json:"tags,omitzero" jsonschema:"uniqueItems"`
	Due    mcp.Optional[time.Time]         `json:"due,omitzero"`
	Where  mcp.Optional[Point]             `json:"where,omitzero"`
	Labels map[string]mcp.Optional[string] `json:"labels,omitempty"`
	Raw    json.RawMessage                 `json:"raw,omitempty" jsonschema:"nullable,type=object"`
}

// Rename has nothing but an Optional.
type Rename struct {
	Name mcp.Optional[string] `json:"name,omitzero"`
}

// A Term is a union with no key, and recursive.
//
//mcp:union untagged
type Term interface{ term() }

// The variants of Term.
type (
	Word   string
	Amount float64
	Switch bool
	Terms  []Term
	ByID   struct {
		ID   int  `json:"id"`
		Rest Term `json:"rest,omitempty"`
	}
	ByName struct {
		Name string `json:"name"`
		ID   *int   `json:"id"`
		Also *Code  `json:"also" jsonschema:"required"`
		Rest Term   `json:"rest,omitempty"`
	}
	Whole struct {
		Rest Term `json:"rest,omitempty"`
	}
)

func (Word) term()    {}
func (Amount) term()  {}
func (Switch) term()  {}
func (Terms) term()   {}
func (ByID) term()    {}
func (*ByName) term() {}
func (Whole) term()   {}

// Untagged uses that union.
type Untagged struct {
	Main  Term            `json:"main"`
	Spare Term            `json:"spare,omitempty" jsonschema:"nullable"`
	Named map[string]Term `json:"named,omitempty"`
}
