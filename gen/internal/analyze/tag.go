package analyze

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/diag"
	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/internal/suggest"
)

// A fieldTag is a struct field, with what its tag means to encoding/json.
type fieldTag struct {
	field   *types.Var
	tag     reflect.StructTag
	literal *ast.BasicLit // the tag's source, if it is the user's

	name                        string
	renamed                     bool // the tag gives the name
	skipped, flattened          bool
	omitEmpty, omitZero, quoted bool
}

var (
	// jsonName is what encoding/json accepts as a name in a tag.
	jsonName = regexp.MustCompile(`^[\pL\p{Nd}!#$%&()*+\-./:;<=>?@\[\]^_{|}~ ]+$`)
	// tagPair is one key:"value" of a struct tag.
	tagPair = regexp.MustCompile(`^ *([^\x00- :"]+):("(?:[^"\\]|\\.)*")`)

	tagKeys     = []string{"json", "jsonschema", "jsonschema_description"}
	jsonOptions = []string{"omitempty", "omitzero", "string"}
)

func (b *typeBuilder) readTag(field *types.Var, tag string) *fieldTag {
	t := &fieldTag{field: field, tag: reflect.StructTag(tag), name: field.Name()}
	json := b.jsonTag(t.tag)
	options := strings.Split(json, ",")
	name, options := options[0], options[1:]
	if t.renamed = jsonName.MatchString(name); t.renamed {
		t.name = name
	}
	t.omitEmpty, t.omitZero, t.quoted = slices.Contains(options, "omitempty"), slices.Contains(options, "omitzero"), slices.Contains(options, "string")

	elem, _ := pointee(field.Type())
	_, isStruct := elem.Underlying().(*types.Struct)
	embedsStruct := field.Embedded() && isStruct
	t.skipped = json == "-" || !field.Exported() && !embedsStruct
	t.flattened = embedsStruct && !t.renamed

	if b.isOwn(field) && tag != "" {
		t.literal = b.Decl(field).Tag
		b.checkTagSyntax(t)
		b.checkJSONTag(t, name, options)
		b.checkMarkers(t)
	}
	return t
}

// checkTagSyntax reports what would make reflect.StructTag miss a key of ours.
func (b *typeBuilder) checkTagSyntax(t *fieldTag) {
	seen := map[string]bool{}
	for rest := strings.TrimRight(string(t.tag), " "); rest != ""; {
		m := tagPair.FindStringSubmatch(rest)
		if m == nil {
			if strings.Contains(rest, "json") {
				b.Errorf(t.locate(strings.TrimSpace(rest)), "this struct tag is malformed, and would be ignored").Hint(`write key:"value" pairs, separated by one space`)
			}
			return
		}
		rest = rest[len(m[0]):]
		key, pos := m[1], t.locate(m[1]+":")
		_, err := strconv.Unquote(m[2])
		switch near := suggest.Nearest(key, tagKeys); {
		case key == "jsonschema_extras":
			b.Errorf(pos, "jsonschema_extras is not supported").Hint("remove it: a schema states only what is enforced")
		case near == "" || near == "json" && !strings.EqualFold(strings.TrimLeft(key, ",;"), near) && key != "josn" && key != "jsno":
			// Another package's key, such as bson.
		case near != key:
			b.Errorf(pos, "unknown tag key %q", key).Respell(key, "the keys are", tagKeys)
		case err != nil:
			b.Errorf(pos, "the %s tag is not a valid Go string, and would be ignored", key).Hint(`double each backslash, as in \\d`)
		case seen[key]:
			b.Errorf(pos, "the field has two %s tags", key).Hint("join them")
		case key != "json" && t.skipped:
			b.Errorf(pos, "field %s is not in the JSON, so its %s tag has no effect", t.field.Name(), key).Hint(`remove the tag, or export the field and drop json:"-"`)
		case key != "json" && t.flattened:
			b.Errorf(pos, "the fields of %s are promoted, so its %s tag has no effect", t.field.Name(), key).Hint("tag those fields, or give this one a json name")
		}
		seen[key] = true
	}
}

func (b *typeBuilder) checkJSONTag(t *fieldTag, name string, options []string) {
	pos := t.locate("json:")
	switch json := t.tag.Get("json"); {
	case json == "" || json == "-":
		return
	case t.skipped:
		b.Errorf(pos, "field %s is not exported, so its json tag has no effect", t.field.Name()).Hint("export the field, or remove the tag")
	case name != "" && !t.renamed:
		b.Errorf(pos, "encoding/json ignores the name %q", name).Hint("use no quotes, backslashes or symbols")
	case slices.Contains(jsonOptions[:2], name):
		b.Errorf(pos, "this names the field %q", name).Hint(`put a comma first: json:",%s"`, name)
	}
	for _, option := range options {
		switch near := suggest.Nearest(option, jsonOptions); {
		case option == "" || option == near || option == "inline" && t.flattened:
		case near != "":
			b.Errorf(t.locate(option), "unknown option %q in a json tag", option).Respell(option, "the options are", jsonOptions)
		default:
			b.Warnf(t.locate(option), "option %q in a json tag has no effect", option).Hint("the options are %s", strings.Join(jsonOptions, ", "))
		}
	}
}

// markers are what an mcp tag can say of a field.
var markers = []string{"hidden", "secret"}

// marked reports whether the field's mcp tag has one of the markers.
func (t *fieldTag) marked(marker string) bool {
	return slices.Contains(strings.Split(t.tag.Get("mcp"), ","), marker)
}

// checkMarkers reports a misspelled marker. Other packages read a tag of this
// name too, so the rest of it is left alone.
func (b *typeBuilder) checkMarkers(t *fieldTag) {
	for word := range strings.SplitSeq(t.tag.Get("mcp"), ",") {
		if near := suggest.Nearest(strings.TrimSpace(word), markers); near != "" && near != word {
			b.Warnf(t.locateAfter("mcp:", word), "%q in an mcp tag has no effect", word).Respell(word, "it can have", markers)
		}
	}
}

// locate returns the position of some text in the tag, or else that of the tag.
func (t *fieldTag) locate(text string) token.Pos { return t.locateAfter("", text) }

func (t *fieldTag) locateAfter(key, text string) token.Pos {
	if t.literal == nil {
		return t.field.Pos()
	}
	start := max(strings.Index(t.literal.Value, key), 0)
	if i := strings.Index(t.literal.Value[start:], text); i >= 0 && text != "" {
		start += i
	}
	return t.literal.Pos() + token.Pos(start)
}

// options returns what the field's jsonschema tags say.
func (t *fieldTag) options(errorf directive.Reporter) directive.Options {
	locate := func(piece string) token.Pos { return t.locateAfter("jsonschema:", piece) }
	opts := directive.ParseTag(t.tag.Get("jsonschema"), locate, errorf)
	if text := t.tag.Get("jsonschema_description"); text != "" {
		if o := opts.Get("description"); o != nil {
			errorf(o.Pos, "the field has two descriptions in its tag").Hint("remove one")
		}
		opts = append(opts, directive.Option{Name: "description", Value: text})
	}
	return opts
}

// tagReporter returns the reporter for faults in a field's jsonschema tag. In
// another module's type, which the user cannot edit, they are only warnings.
func (b *typeBuilder) tagReporter(t *fieldTag, s site) directive.Reporter {
	if b.isOwn(t.field) {
		return b.Errorf
	}
	return func(_ token.Pos, format string, args ...any) *diag.Diagnostic {
		s.report(b.Warnf, fmt.Sprintf(format, args...)).Hint("that part of the tag is left out")
		return new(diag.Diagnostic)
	}
}
