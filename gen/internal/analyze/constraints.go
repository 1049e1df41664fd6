package analyze

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpgen/mcpgen/gen/internal/directive"
	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/internal/formats"
)

var (
	jsonTypes  = []string{"string", "integer", "number", "boolean", "object", "array"}
	numberKeys = []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
	stringKeys = []string{"minLength", "maxLength", "pattern", "format"}
	arrayKeys  = []string{"minItems", "maxItems", "uniqueItems"}
)

// A target is a value that options apply to: a field, or the items of one.
type target struct {
	t      *model.Type // never a wrapper
	c      *model.Constraints
	quoted bool
	errorf directive.Reporter
}

// jsonType returns the value's type on the wire, or "" if it may be any.
func (v target) jsonType() string {
	switch v.t.Kind {
	case model.Bool:
		return "boolean"
	case model.Int, model.Uint:
		return "integer"
	case model.Float, model.Number:
		return "number"
	case model.Struct, model.Map:
		return "object"
	case model.Union:
		if v.t.UnionKey == "" {
			return "union"
		}
		return "object"
	case model.Slice, model.Array:
		return "array"
	case model.JSON, model.Raw, model.Any:
		return cmp.Or(v.c.Type, v.t.JSONType)
	}
	return "string"
}

// items returns the target for the items of a slice or array.
func (v target) items() (target, bool) {
	if v.t.Kind != model.Slice && v.t.Kind != model.Array {
		return v, false
	}
	return target{t: v.t.Elem.Deref(), c: cmp.Or(v.c.Elem, new(model.Constraints)), errorf: v.errorf}, true
}

// takes reports whether a constraint can be stated and enforced on the value.
func (v target) takes(key string) bool {
	kind, jsonType := v.t.Kind, v.jsonType()
	switch {
	case v.quoted || kind == model.Bytes || kind == model.Duration:
		return false
	case kind == model.Time:
		return key == "format"
	case kind == model.Enum:
		return key == "enum"
	case jsonType == "string":
		return key == "enum" || slices.Contains(stringKeys, key)
	case jsonType == "integer" || jsonType == "number":
		return key == "enum" || slices.Contains(numberKeys, key)
	}
	return jsonType == "array" && slices.Contains(arrayKeys, key) && (kind != model.Array || key == "uniqueItems")
}

// describe names the value in a message.
func (v target) describe() string {
	special := map[model.Kind]string{
		model.Bytes: "base64 data", model.Time: "a time", model.Duration: "a duration", model.Enum: "an enum", model.Array: "an array of fixed length",
	}
	switch jsonType := v.jsonType(); {
	case v.quoted:
		return `a field with the json option "string"`
	case special[v.t.Kind] != "":
		return special[v.t.Kind]
	case jsonType == "":
		return "a value of any type"
	default:
		return withArticle(jsonType)
	}
}

// applyOptions applies a jsonschema tag, or an //mcp:param, to a field.
func (b *typeBuilder) applyOptions(f *model.Field, opts directive.Options, optional bool, errorf directive.Reporter) {
	f.Title, f.Nullable = opts.Value("title"), opts.Flag("nullable")
	f.Description = cmp.Or(opts.Value("description"), f.Description)
	if f.Type.KeepsNull() {
		if o := opts.Get("nullable"); o != nil && !f.Nullable {
			errorf(o.Pos, "an mcp.Optional is always nullable").Hint("remove this, or use a pointer")
		}
		f.Nullable = f.Nullable || b.decoding
	}

	if v := (target{f.Type.Deref(), &f.Constraints, f.Quoted, errorf}); v.t.Kind != model.Invalid {
		if o := opts.Get("type"); o != nil {
			v.setType(*o)
		}
		for _, o := range opts {
			if slices.Contains(numberKeys, o.Name) || slices.Contains(stringKeys, o.Name) || slices.Contains(arrayKeys, o.Name) {
				v.constrain(o)
			}
			if o.Name == "pattern" && b.fields[f].own {
				b.checkPatternForHosts(o)
			}
		}
		v.checkRanges(opts)
		for _, o := range opts {
			if o.Name == "enum" {
				v.constrain(o)
			}
		}
		f.Default, f.Examples = v.defaultValue(opts), v.examples(opts)
		if o := opts.Get("header"); o != nil {
			b.setHeader(f, v, *o)
		}
	}

	f.Required = !optional && !f.Type.IsOptional() && opts.Get("default") == nil
	if opts.Get("required") != nil {
		f.Required = opts.Flag("required")
	}
	b.requiredFields[f], b.statedRequired[f] = f.Required, opts.Flag("required")
	f.Required = f.Required && b.decoding
	if opts.Flag("hidden") {
		b.unadvertise(f, opts, errorf)
	}
}

func (b *typeBuilder) setHeader(f *model.Field, v target, o directive.Option) {
	switch {
	case !headerToken.MatchString(o.Value):
		v.errorf(o.ValuePos, "%q is not a valid header name", o.Value).Hint("use ASCII letters, digits and hyphens")
	case !slices.Contains([]string{"string", "integer", "boolean"}, v.jsonType()):
		v.errorf(o.Pos, "header does not apply to %s", v.describe()).Hint("only a string, an integer or a boolean can be mirrored")
	case b.decoding:
		f.Header, b.hasHeaders = o.Value, true
		if source := b.fields[f]; source.own {
			source.header = o.Pos
			b.fields[f] = source
			if !b.headers[o.Pos] {
				b.headers[o.Pos] = false
			}
		}
	}
}

func (v target) setType(o directive.Option) {
	switch {
	case !slices.Contains(jsonTypes, o.Value):
		v.errorf(o.ValuePos, "unknown type %q", o.Value).Respell(o.Value, "the types are", jsonTypes)
	case v.t.Kind == model.JSON || v.t.Kind == model.Raw || v.t.Kind == model.Any:
		v.c.Type = o.Value
	case v.quoted && o.Value != "string" || !v.quoted && o.Value != v.jsonType():
		v.errorf(o.Pos, "type=%s does not match the Go type, which is sent as %s", o.Value, v.describe()).
			Hint("remove it: type is for raw values, and types with their own JSON methods")
	}
}

// constrain sets one constraint, on the value or, as invopop does, on its items.
func (v target) constrain(o directive.Option) {
	if !v.takes(o.Name) {
		if items, ok := v.items(); ok && !slices.Contains(arrayKeys, o.Name) && items.takes(o.Name) {
			v.c.Elem = items.c
			items.constrain(o)
			return
		}
		v.errorf(o.Pos, "%s does not apply to %s", o.Name, v.describe()).Hint("%s", v.alternative(o.Name))
		return
	}
	c := v.c
	switch o.Name {
	case "minimum":
		c.Minimum = v.bound(o)
	case "maximum":
		c.Maximum = v.bound(o)
	case "exclusiveMinimum":
		c.ExclusiveMinimum = v.bound(o)
	case "exclusiveMaximum":
		c.ExclusiveMaximum = v.bound(o)
	case "multipleOf":
		c.MultipleOf = v.step(o)
	case "minLength":
		c.MinLength = v.count(o)
	case "maxLength":
		c.MaxLength = v.count(o)
	case "minItems":
		c.MinItems = v.count(o)
	case "maxItems":
		c.MaxItems = v.count(o)
	case "uniqueItems":
		c.UniqueItems = o.Value == "true"
	case "pattern":
		if _, err := regexp.Compile(o.Value); err != nil {
			v.errorf(o.ValuePos, "the pattern does not compile: %s", strings.TrimPrefix(err.Error(), "error parsing regexp: ")).
				Hint("use the syntax that Go and JavaScript share, which has no lookaround or backreferences")
			return
		}
		c.Pattern = o.Value
	case "format":
		v.setFormat(o)
	case "enum":
		v.addEnum(o)
	}
}

// alternative says what to write in place of a key that does not apply.
func (v target) alternative(key string) string {
	for _, kin := range [][]string{{"minimum", "minLength", "minItems"}, {"maximum", "maxLength", "maxItems"}} {
		if i := slices.IndexFunc(kin, v.takes); i >= 0 && slices.Contains(kin, key) {
			return "did you mean " + strconv.Quote(kin[i]) + "?"
		}
	}
	if v.jsonType() == "" {
		return "say what the value is with type=, or remove it"
	}
	return "remove it, and check this in the handler"
}

func (v target) setFormat(o directive.Option) {
	switch {
	case v.t.Kind == model.Time && o.Value == "date-time":
	case v.t.Kind == model.Time && o.Value != "date":
		v.errorf(o.ValuePos, "a time cannot have format %q", o.Value).Hint("write format=date, or nothing for a date and time")
	case formats.Find(o.Value) == nil:
		v.errorf(o.ValuePos, "unknown format %q", o.Value).Respell(o.Value, "the formats that can be enforced are", formats.Names())
	default:
		v.c.Format = o.Value
	}
}

func (v target) addEnum(o directive.Option) {
	if o.Bare {
		if v.t.Kind != model.Enum {
			v.errorf(o.Pos, "enum with no value needs a string type that has constants").Hint("list the values, as in enum=a,enum=b")
		}
		return
	}
	open := *v.c
	open.Enum = nil
	text, ok := target{v.t, &open, false, v.errorf}.value(o)
	if ok && slices.Contains(v.c.Enum, text) {
		v.errorf(o.Pos, "enum has %s twice", text).Hint("remove one")
	} else if ok {
		v.c.Enum = append(v.c.Enum, text)
	}
}
