package model

import (
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// Predeclared returns the names of Go's own, such as new and string, that the
// package's generated file relies on. A package may declare any other of them
// for itself.
//
// This restates what the emitter writes, and a test holds the two together.
func (p *Package) Predeclared() map[string]bool {
	n := needs{names: map[string]bool{}, seen: map[*Type]bool{}}
	if s := p.Server; s != nil {
		n.add(s.InstructionsNamed || s.Ignore != nil, "string")
		n.add(s.Strict, "true")
		n.add(s.Main && s.HTTP, "nil")
		n.wiring(s.Wiring)
	}
	for _, t := range p.Tools {
		n.feature(&t.Feature, t.Handler, nil)
		n.add(t.Aliases != nil, "string")
		n.add(t.ReadOnly || t.Idempotent || t.Strict, "true")
		for _, hint := range []*bool{t.Destructive, t.OpenWorld} {
			if hint != nil {
				n.add(true, "new", strconv.FormatBool(*hint))
			}
		}
	}
	for _, r := range p.Resources {
		n.feature(&r.Feature, r.Handler, r.Completers)
		n.add(r.Public, "true")
		n.app(r)
		n.add(r.List != nil && r.List.URIs, "make", "len")
		if r.Value != nil {
			n.add(r.Value.Bytes, "byte")
			n.add(r.Value.Named && !r.Value.Bytes, "string")
		} else {
			n.add(r.Handler.Result.Kind == ResultBlob, "byte")
			n.add(r.Handler.Result.Kind == ResultValue, "string")
		}
	}
	for _, prompt := range p.Prompts {
		n.feature(&prompt.Feature, prompt.Handler, prompt.Completers)
	}
	for _, set := range p.SkillSets {
		n.add(set.Scopes != nil, "string")
	}
	for _, f := range p.Forms {
		n.add(true, "error", "string", "nil")
		n.decoded(f.Type)
	}
	return n.names
}

type needs struct {
	names map[string]bool
	seen  map[*Type]bool
}

func (n needs) add(needed bool, names ...string) {
	for _, name := range names {
		if needed {
			n.names[name] = true
		}
	}
}

// spelled adds the predeclared types in a type's spelling.
func (n needs) spelled(spelling Spelling) {
	for _, piece := range spelling {
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile("", -1, len(piece.Text)), []byte(piece.Text), nil, 0)
		for _, tok, text := s.Scan(); tok != token.EOF; _, tok, text = s.Scan() {
			_, isType := types.Universe.Lookup(text).(*types.TypeName)
			n.add(tok == token.IDENT && isType, text)
		}
	}
}

func (n needs) feature(f *Feature, h *Handler, completers []*Completer) {
	n.add(true, "error", "nil")
	n.add(f.Scopes != nil || completers != nil, "string")
	if h == nil {
		return
	}
	n.decoded(h.Args)
	if h.ConvertedArgs != nil {
		n.decoded(h.ConvertedArgs)
	}
	for _, c := range h.Result.Conversions {
		n.spelled(c.Wire)
	}
	if h.Style == ArgsPlain {
		for _, param := range h.Args.Fields {
			n.spelled(param.Type.Go)
		}
	}
	switch r := h.Result; r.Kind {
	case ResultText:
		n.add(r.Type.Name != "", "string")
	case ResultValue:
		n.add(r.TextOnly, "string")
		n.encoded(r.Type)
		if r.Object && r.Type.Kind == Pointer {
			n.add(true, "new")
			n.add(r.Type.Hidden, "any")
			n.spelled(r.Type.Go)
		}
	}
}

// enter adds what a type needs in either direction, and reports whether it is
// met for the first time.
func (n needs) enter(t *Type) bool {
	if t == nil || n.seen[t] {
		return false
	}
	n.seen[t] = true
	n.add(t.Kind == Enum, "string")
	n.add(t.Kind == Bytes && t.Elem != nil, "make", "len", "byte", "uint8")
	return true
}

func (n needs) decoded(t *Type) {
	if !n.enter(t) {
		return
	}
	n.add(t.Kind == Pointer, "new")
	n.add(t.Kind == Optional, "true")
	n.add(t.Kind == Union && t.UnionKey == "", "string")
	if t.Kind == Converted {
		n.add(t.Conversion.Indirect, "any")
		n.add(t.Under == Bool, "false")
		n.spelled(t.Elem.Go)
	}
	if t.Hidden { // it is set through a generic function
		n.add(t.Basic != "", t.Basic)
		n.add(t.Basic == "", "any", "comparable")
	} else if !slices.Contains([]Kind{Bool, String, Any, Bytes}, t.Kind) || t.Name != "" {
		n.spelled(t.Go)
	}
	for _, f := range t.Fields {
		n.add(f.Required || f.Nullable || f.Unadvertised || f.Type.Deref().Kind == String, "true")
		n.add(strings.Contains(f.Default, "true"), "true")
		n.add(f.Nullable && f.Type.ReadsNull() && !f.Type.KeepsNull(), "byte", "false")
		n.add(f.Default != "" && (f.Nullable || f.Type.Under == Bool) || strings.Contains(f.Default, "false"), "false")
		if f.Default != "" && f.Type.Kind == Pointer {
			n.spelled(f.Type.Go)
		}
		for _, via := range f.Via {
			if via.Pointer != nil {
				n.add(true, "new")
				n.add(via.Pointer.Hidden, "any")
				n.spelled(via.Pointer.Go)
			}
		}
	}
	n.decoded(t.Key)
	for _, child := range t.Children() {
		n.decoded(child)
	}
}

func (n needs) encoded(t *Type) {
	if !n.enter(t) {
		return
	}
	// The encoder takes each kind of value as one type, which others convert to.
	if wide := map[Kind]string{Bool: "bool", String: "string", Number: "string", Int: "int64", Uint: "uint64", Float: t.Basic}[t.Kind]; wide != "" {
		n.add(t.Hidden || t.Go.String() != wide, wide)
	}
	if t.Kind == Enum {
		n.add(strings.HasPrefix(t.Basic, "int"), "int64")
		n.add(strings.HasPrefix(t.Basic, "uint"), "uint64")
	}
	n.add(t.Kind == Union, "new")
	if t.Kind == Struct || t.Kind == Enum || t.Recursive {
		n.spelled(t.Go)
	}
	for _, f := range t.Fields {
		n.add(f.OmitEmpty && f.Type.Shape() == Slice, "len")
		for t := f.Type; t.Kind == Converted; t = t.Elem {
			n.add(f.OmitEmpty && t.Elem.Shape() == Slice, "len")
		}
		n.add(f.OmitZero == ZeroEachField && f.ZeroParts == nil, "false")
		if f.OmitZero == ZeroCompare && (f.Type.Shape() == Struct || f.Type.Shape() == Array) {
			n.add(f.Type.Hidden, "any")
			n.spelled(f.Type.Go)
		}
		for _, part := range f.ZeroParts {
			n.add(part.Type != nil, "new")
			n.spelled(part.Type)
		}
	}
	if t.Key != nil && (t.Key.Renamed() || t.Key.Kind == Converted) {
		n.add(true, "string")
		n.spelled(t.Key.Go)
		n.encoded(t.Key)
	}
	for _, child := range t.Children() {
		n.encoded(child)
	}
}
