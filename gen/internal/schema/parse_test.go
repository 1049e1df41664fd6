package schema

import (
	"fmt"
	"strings"
	"testing"
)

// sketch writes the shape of a parsed schema in a few words.
func sketch(s *Schema, depth int) (text string) {
	body := Body(s)
	if Nullable(s) {
		defer func() { text += "?" }()
	}
	var parts []string
	switch required := Required(body); {
	case depth == 4:
		return "…"
	case Never(s):
		return "never"
	case Unreadable(body) != "":
		return "unreadable " + Unreadable(body)
	case body.AnyOf != nil:
		for _, v := range body.AnyOf {
			parts = append(parts, sketch(v, depth))
		}
		return "(" + strings.Join(parts, " | ") + ")"
	case body.Enum != nil:
		for _, value := range body.Enum {
			parts = append(parts, Show(value))
		}
		return strings.Join(parts, "/")
	case body.Items != nil:
		return "[]" + sketch(body.Items, depth+1)
	case body.Type == "object":
		for name, property := range Properties(body) {
			if required[name] {
				name += "!"
			}
			parts = append(parts, name+" "+sketch(property, depth+1))
		}
		return Name(body) + "{" + strings.Join(parts, ", ") + "}"
	case body.ExclusiveMinimum != "":
		return body.Type + ">" + body.ExclusiveMinimum.String()
	case AllowsAny(body):
		return "any"
	}
	return body.Type
}

func TestEveryDraftComesToOneForm(t *testing.T) {
	const a, b = `{"properties":{"a":{"type":"string"}},"required":["a"]}`, `{"type":"object","properties":{"b":true}}`
	for text, want := range map[string]string{
		`{"type":["null","array"],"items":{"type":["integer"]}}`:                    "[]integer?",
		`{"type":["string","array"],"items":{"type":"string"}}`:                     "(string | []string)",
		`{"type":["string","integer","null"],"enum":["a",1,null]}`:                  `("a" | 1)?`,
		`{"type":"string","nullable":true}`:                                         "string?",
		`{"anyOf":[{"not":{}},{"const":"a"}]}`:                                      `"a"`,
		`{"oneOf":[{"type":"null"}]}`:                                               "null",
		`{"type":"number","minimum":0,"exclusiveMinimum":true}`:                     "number>0",
		`{"type":"object","properties":[],"required":null,"description":null}`:      "{}",
		`{"properties":{"no":false}}`:                                               "{no never}",
		`{"allOf":[` + a + `,` + b + `],"required":["b"]}`:                          "{a! string, b! any}",
		`{"allOf":[{"type":"string"},{"type":"integer"}]}`:                          "never",
		`{"allOf":[{"enum":[1,2]},{"enum":[2.0,3]}]}`:                               "2.0",
		`{"type":"object","oneOf":[` + a + `,` + b + `,{"type":"string"}]}`:         "({a! string} | {b any})",
		`{"properties":{"a":true},"anyOf":[{"required":["a"]},{"required":["b"]}]}`: "{a any}",
		`{"$ref":"#/definitions/A%20B~1C","definitions":{"A B/C":` + a + `}}`:       "A B/C{a! string}",
		`{"$ref":"#it","$defs":{"A":{"$anchor":"it","type":"object"}}}`:             "A{}",
		`{"$id":"urn:x","items":{"$ref":"urn:x#/$defs/A"},"$defs":{"A":` + b + `}}`: "[]A{b any}",
		`{"items":{"items":{"$ref":"#/$defs/A"},"$defs":{"A":` + b + `}}}`:          "[][]A{b any}",
		`{"properties":{"x":` + b + `,"y":{"$ref":"#/properties/x"}}}`:              "{x {b any}, y {b any}}",
		`{"properties":{"next":{"anyOf":[{"$ref":"#"},{"type":"null"}]}}}`:          "{next {next {next {next …?}?}?}?}",
		`{"allOf":[{"items":{"$ref":"#/allOf/0"}},{"items":{"$ref":"#/allOf/1"}}]}`: "[][][][]…",
		`{"properties":{"k":{"enum":["x","y"]},"n":true},"oneOf":[` +
			`{"properties":{"k":{"const":"x"}},"required":["n"]},{"properties":{"k":{"const":"y"}}}]}`: `({k "x", n! any} | {k "y", n any})`,
	} {
		s, err := Parse([]byte(text))
		if got := sketch(s, 0); err != nil || got != want {
			t.Errorf("%s:\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
}

func TestAFaultCostsOnlyItsOwnPart(t *testing.T) {
	for part, want := range map[string]string{
		`{"$ref":"https://example.com/other.json"}`: "unreadable $ref",
		`{"$ref":"#/properties/bad"}`:               "unreadable $ref",
		`{"type":"String"}`:                         "unreadable type",
		`"string"`:                                  "unreadable type",
		`{"type":"string","required":true}`:         "string",
		`{"type":"string","minLength":-1}`:          "string",
	} {
		s, err := Parse([]byte(`{"properties":{"bad":` + part + `,"good":{"type":"integer"}}}`))
		if got := sketch(s, 0); err == nil || got != "{bad "+want+", good integer}" {
			t.Errorf("%s: got %s, %v", part, got, err)
		}
	}
}

func TestMergingThatWouldGrowExponentiallyIsRefused(t *testing.T) {
	var factors []string
	for i := range 40 {
		factors = append(factors, fmt.Sprintf(`{"anyOf":[{"properties":{"a%d":true}},{"properties":{"b%[1]d":true}}]}`, i))
	}
	if _, err := Parse([]byte(`{"allOf":[` + strings.Join(factors, ",") + `]}`)); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}
