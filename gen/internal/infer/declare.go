package infer

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

// A wish is what a declared type should be called, and what its comment says.
type wish struct {
	defined string // the server's name for it, or ""
	shared  string // the short name that it has in common with others like it, or ""
	places  int    // that have its short name and are like it
	at      site
	doc     string
	tag     string // of a tagged union's variant, quoted
}

func definedName(body *schema.Schema) string {
	if name := camel(schema.Name(body)); name != "" {
		return exported(name)
	}
	return ""
}

// goComment matches the start of a Go type's comment, such as "An Issue is". A
// schema that was made from Go has no other trace of the type's name.
var goComment = regexp.MustCompile(`^An? ([A-Z][a-z][A-Za-z0-9]{0,60}) [a-z]+s\b`)

// declare notes that a type needs a name.
func (b *builder) declare(t *model.Type, body *schema.Schema, at site) {
	w := &wish{defined: definedName(body), at: at}
	if w.defined != "" || at.path == nil || at.depth > 0 || t.Kind == model.Struct {
		w.doc = body.Description // that of any other is its field's
	}
	if m := goComment.FindStringSubmatch(body.Description); m != nil && !at.isArguments() && (t.Kind == model.Struct || t.Kind == model.Union) {
		w.defined, w.doc = cmp.Or(w.defined, m[1]), body.Description
	}
	b.named, b.wishes[t] = append(b.named, t), w
}

func fromDefinition(w *wish) bool { return w.defined != "" }
func isShared(w *wish) bool       { return w.shared != "" }
func isWhole(w *wish) bool        { return w.defined == "" && w.at.path == nil }

// weight says which of some types that are alike is declared in full.
func (w *wish) weight() int {
	if w.defined != "" {
		return math.MaxInt32
	}
	return w.places
}

// namedByRank returns the declared types that pass the first test, then those
// that pass the next, and so on, and then the rest.
func (b *builder) namedByRank(tests ...func(*wish) bool) []*model.Type {
	rank := func(t *model.Type) uint { // which makes -1 the last
		return uint(slices.IndexFunc(tests, func(test func(*wish) bool) bool { return test(b.wishes[t]) }))
	}
	return slices.SortedStableFunc(slices.Values(b.named), func(x, y *model.Type) int { return cmp.Compare(rank(x), rank(y)) })
}

// shareNames lets types that are alike, and have one short name in several
// places, take that name. Two different types that could do so both keep their
// long ones.
func (b *builder) shareNames(class map[*model.Type]uint64) {
	type group struct {
		short string
		class uint64
	}
	longNames := map[group]map[string]bool{}
	for _, t := range b.named {
		if w := b.wishes[t]; w.defined == "" && w.at.short != "" {
			g := group{w.at.short, class[t]}
			if longNames[g] == nil {
				longNames[g] = map[string]bool{}
			}
			longNames[g][w.at.name] = true
		}
	}
	rivals := map[string]int{}
	for g, names := range longNames {
		if len(names) > 1 {
			rivals[g.short]++
		}
	}
	for _, t := range b.named {
		w := b.wishes[t]
		if n := len(longNames[group{w.at.short, class[t]}]); n > 1 && rivals[w.at.short] == 1 {
			w.shared, w.places = w.at.short, n
		}
	}
}

// nameTypes names what is to be declared, and then spells every type.
func (b *builder) nameTypes() {
	names := newScope("Client", "New")
	for name := range b.client.Taken {
		names.used[name] = true
	}
	if slices.ContainsFunc(b.named, func(t *model.Type) bool { return t.Kind == model.Union }) {
		b.client.Unknown = names.claim("UnknownVariant")
	}
	// Types that are alike and want one name share a declaration.
	type request struct {
		name string
		typ  *model.Type
	}
	granted, repeats := map[request]*model.Type{}, map[*model.Type]bool{}
	for _, t := range b.namedByRank(isWhole, fromDefinition, isShared) {
		w := b.wishes[t]
		r := request{cmp.Or(w.defined, w.shared, w.at.name), t.Original()}
		if earlier := granted[r]; earlier != nil {
			t.Name, repeats[t] = earlier.Name, true
			if t.AliasOf == nil { // the original must be the one declared
				repeats[t], repeats[earlier], granted[r] = false, true, t
			}
		} else {
			granted[r], t.Name = t, names.claim(w.choose(r.name, names))
		}
		t.Doc = w.comment(t.Name)
	}
	for _, t := range b.named {
		if repeats[t] {
			continue
		}
		b.client.Types = append(b.client.Types, t)
		for i, v := range t.Values {
			t.Values[i].Constant = model.Spelling{{Text: names.claim(t.Name + valueName(v.Wire))}}
		}
	}
	for _, t := range b.all {
		t.Go = t.Literal()
		if t.Name != "" {
			t.Go = model.Spelling{{Text: t.Name}}
		}
	}
}

// choose returns the name that is wanted if it is free, and else the next best. A
// server may give one name to a type of arguments and a looser one of results.
func (w *wish) choose(wanted string, names *scope) string {
	switch {
	case !names.used[wanted]:
		return wanted
	case w.defined != "" && w.at.isResult && !names.used[wanted+"Result"]:
		return wanted + "Result"
	}
	return w.at.name
}

// comment is the doc comment of the type, which has been given a name.
func (w *wish) comment(name string) string {
	switch m := goComment.FindStringSubmatch(w.doc); {
	case m != nil && m[1] == name, strings.HasPrefix(w.doc, name+" "):
		return w.doc
	case name == w.defined:
		return paragraphs(name+" is a type that the server defines.", w.doc)
	case name == w.shared:
		return paragraphs(name+" is the type of "+w.at.String()+" of [Client."+w.at.method.GoName+"], and of others like it.", w.doc)
	}
	return paragraphs(name+" is the type of "+w.at.String()+" of [Client."+w.at.method.GoName+"].", w.doc)
}
