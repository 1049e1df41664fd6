// Untagged unions, hidden arguments, nulls that a field keeps, and empty lists.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// A Label is given by name, by number, or in full.
//
//mcp:union untagged
type Label interface{ label() }

// A Name is a label's name.
type Name string

type Number int

// A Known label exists already.
type Known struct {
	ID int `json:"id"`
}

//mcp:value fresh title="A new label"
type Fresh struct {
	Name  string `json:"name"`
	Color string `json:"color,omitempty"`
}

func (Name) label()   {}
func (Number) label() {}
func (Known) label()  {}
func (*Fresh) label() {}

// Tag returns its labels.
//
//mcp:tool
func Tag(labels []Label) []Label { return labels }

type Query struct {
	Text  string `json:"text"`
	Debug bool   `json:"debug" mcp:"hidden"`
	Page  int    `json:"page" mcp:"hidden" jsonschema:"default=1,minimum=1"`
	Note  string `json:"note,omitempty" jsonschema:"hidden"`
}

// Search returns its query, in which nothing is hidden.
//
//mcp:tool
func Search(q Query) Query { return q }

// Greet has a hidden parameter.
//
//mcp:prompt
//mcp:param tone hidden default=plain
func Greet(name, tone string) string { return name + " " + tone }

//mcp:form
type Consent struct {
	Agree bool   `json:"agree"`
	Trace string `json:"trace" mcp:"hidden"`
}

// Ask shows a form.
//
//mcp:tool
func Ask(ctx context.Context) (Consent, error) { return AskConsent(ctx, "consent", "Agree?") }

// A Seen keeps what it was given.
type Seen struct{ text string }

func (s *Seen) UnmarshalJSON(data []byte) error {
	s.text = string(data)
	return nil
}

// A Picky refuses null.
type Picky struct{ text string }

func (p *Picky) UnmarshalJSON(data []byte) error {
	if p.text = string(data); p.text == "null" {
		return errors.New("null")
	}
	return nil
}

type Nulls struct {
	Raw     json.RawMessage  `json:"raw,omitempty" jsonschema:"nullable,type=object"`
	Seen    Seen             `json:"seen" jsonschema:"nullable,type=integer,default=1"`
	Picky   Picky            `json:"picky,omitzero" jsonschema:"nullable"`
	Pointer *json.RawMessage `json:"pointer" jsonschema:"nullable"`
}

// Clear says what its fields were given.
//
//mcp:tool
func Clear(n Nulls) string {
	return fmt.Sprintf("raw=%s seen=%s picky=%s pointer=%t", n.Raw, n.Seen.text, n.Picky.text, n.Pointer != nil)
}

type Place struct {
	Path []string `json:"path"`
	Tags []int    `json:"tags"`
}

// Folder is read at the root too.
//
//mcp:resource uri=files://host{/path*}{?tags*}
func Folder(p Place) string { return fmt.Sprintf("%#v %#v", p.Path, p.Tags) }

// Visit has the same struct, and still requires its lists.
//
//mcp:tool
func Visit(p Place) string { return Folder(p) }

// Deep is never at the root.
//
//mcp:resource uri=deep://host{/path*}
//mcp:param path minItems=1
func Deep(path []string) string { return fmt.Sprint(path) }
