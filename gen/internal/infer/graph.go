package infer

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/model"
)

// breakValueCycles puts a pointer wherever a struct would hold itself.
func (b *builder) breakValueCycles() {
	finished := map[*model.Type]bool{} // false while its fields are visited
	var visit func(t *model.Type)
	visit = func(t *model.Type) {
		finished[t] = false
		for _, f := range t.Fields {
			held := &f.Type
			if f.Type.Kind == model.Optional {
				held = &f.Type.Elem
			}
			switch done, begun := finished[*held]; {
			case (*held).Kind != model.Struct || done:
			case begun:
				*held = b.pointer(*held)
			default:
				visit(*held)
			}
		}
		finished[t] = true
	}
	for _, t := range b.named {
		if !finished[t] {
			visit(t)
		}
	}
}

// maxRounds limits the depth at which findAliases looks for differences. If some
// lie deeper, no types are merged.
const maxRounds = 200

// findAliases makes each declared type an alias of the first that is like it, so
// that values pass from one tool to another and share their codecs. It splits
// classes of types by those of their parts until none splits, which also works
// for recursive types.
func (b *builder) findAliases() {
	class, count := b.classify(b.signature)
	for round, before := 0, 0; count != before; round++ {
		if round == maxRounds {
			return
		}
		old := class
		before = count
		class, count = b.classify(func(t *model.Type) string {
			key := binary.AppendUvarint(nil, old[t])
			for _, part := range t.Children() {
				key = binary.AppendUvarint(key, old[part])
			}
			return string(key)
		})
	}
	first := map[uint64]*model.Type{}
	b.shareNames(class)
	byUse := slices.SortedStableFunc(slices.Values(b.named), func(x, y *model.Type) int { return b.wishes[y].weight() - b.wishes[x].weight() })
	for _, t := range byUse {
		if t.AliasOf = first[class[t]]; t.AliasOf == nil {
			first[class[t]] = t
		}
	}
	for _, t := range b.named {
		seen := map[*model.Type]bool{}
		t.Variants = slices.DeleteFunc(t.Variants, func(v model.Variant) bool {
			defer func() { seen[v.Type.Original()] = true }()
			return seen[v.Type.Original()]
		})
	}
}

// classify numbers the types by a key, and counts the classes.
func (b *builder) classify(key func(*model.Type) string) (map[*model.Type]uint64, int) {
	class, numbers := make(map[*model.Type]uint64, len(b.all)), map[string]uint64{}
	for _, t := range b.all {
		k := key(t)
		if numbers[k] == 0 {
			numbers[k] = uint64(len(numbers)) + 1
		}
		class[t] = numbers[k]
	}
	return class, len(numbers)
}

// signature is all that makes a type what it is, but for its name and its parts.
func (b *builder) signature(t *model.Type) string {
	var s strings.Builder
	fmt.Fprintf(&s, "%d %q", t.Kind, t.UnionKey)
	if w := b.wishes[t]; w != nil {
		s.WriteString(" declared " + w.tag)
		switch { // These are alike only by chance.
		case w.defined != "":
		case w.at.isArguments() && !goComment.MatchString(w.doc):
			s.WriteString(" for " + w.at.method.GoName)
		case t.Basic != "" && t.Values == nil:
			s.WriteString(" as " + w.at.short)
		}
	}
	for _, v := range t.Values {
		s.WriteString(" " + v.Literal)
	}
	for _, f := range t.Fields {
		fmt.Fprintf(&s, " %q %t %t %q", f.Name, f.Required, f.Nullable, f.Description)
	}
	for _, v := range t.Variants {
		fmt.Fprintf(&s, " %q", v.Wire)
	}
	return s.String()
}

// markRecursive marks a type in each cycle, whose encoder then refuses a value
// that contains itself.
func (b *builder) markRecursive() {
	finished := map[*model.Type]bool{}
	var visit func(t *model.Type)
	visit = func(t *model.Type) {
		if t = t.Original(); b.wishes[t] != nil {
			if done, begun := finished[t]; begun {
				t.Recursive = t.Recursive || !done
				return
			}
			finished[t] = false
			defer func() { finished[t] = true }()
		}
		for _, part := range t.Children() {
			visit(part)
		}
	}
	for _, t := range b.named {
		visit(t)
	}
	for _, t := range b.named {
		for _, v := range t.Variants { // a union leaves it to its variants
			if variant := v.Type.Original(); t.Recursive && variant.Children() != nil {
				variant.Recursive = true
			}
		}
	}
	for _, t := range b.named {
		t.Recursive = t.Original().Recursive
	}
}
