package profile

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestStrictRequiresEveryPropertyAndLetsOptionalOnesBeNull(t *testing.T) {
	const closed = `,"required":["a"],"additionalProperties":false`
	for _, test := range []struct{ schema, rest, want, wantRest string }{
		{`{"type":"integer","default":2,"exclusiveMinimum":0,"enum":[1,2]}`, ``,
			`{"description":"Greater than 0. Default: 2.","anyOf":[{"type":"integer","enum":[1,2],"exclusiveMinimum":0},{"type":"null"}]}`, ``},
		{`{"type":"string","format":"uri"}`, `,"required":["a"]`, `{"type":"string","description":"Format: uri."}`, ``},
		{`{"type":["string","null"],"format":"uuid"}`, `,"required":["a"]`,
			`{"anyOf":[{"type":"string","format":"uuid","description":"Format: uuid."},{"type":"null"}]}`, ``},
		{`{"$ref":"#/$defs/T","description":"The top."}`, `,"required":["a"]` + tree, `{"description":"The top.","anyOf":[{"$ref":"#/$defs/T"}]}`,
			`,"$defs":{"T":{"type":"object","description":"A tree.","properties":{"kids":{"anyOf":[{"type":"array","items":{"$ref":"#/$defs/T"}},{"type":"null"}]}},` +
				`"required":["kids"],"additionalProperties":false}}`},
	} {
		got := Convert(OpenAIStrict, withA(test.schema, test.rest))
		if want := withA(test.want, closed+test.wantRest); string(got.Schema) != string(want) || got.NotStrict != "" {
			t.Errorf("%s\n got %s\nwant %s", got.NotStrict, got.Schema, want)
		}
	}
}

func TestWhatStrictCannotSayStaysPortable(t *testing.T) {
	for schema, want := range map[string]string{
		`{"type":"object","additionalProperties":{"type":"string"}}`: `"a" is a map`,
		`{"type":"array","items":{"type":"object"}}`:                 `"a[]" is a map`,
		`{}`: `"a" can be any value`,
		`{"anyOf":[{"type":"string"},{"type":"null"}]}`:                                            `"a" tells null from absent`,
		`{"type":"string","x-mcp-header":"A"}`:                                                     `"a" is an optional header`,
		`{"type":"string","not":{"const":"x"}}`:                                                    `"a" needs the keyword not`,
		`{"$ref":"#/$defs/None"}`:                                                                  `"a" refers to a schema that is not there`,
		`{"properties":{"a":{"type":"null"}},"required":["a"]}`:                                    `optional in one object and nullable in another`,
		`{"enum":[0` + strings.Repeat(",1", strictMaxChoices) + `]}`:                               `limit of 1000 enum values`,
		strings.Repeat(`{"properties":{"a":`, 10) + `{"type":"string"}` + strings.Repeat(`}}`, 10): `limit of 10 levels`,
	} {
		got := Convert(OpenAIStrict, withA(schema, ""))
		if !strings.HasSuffix(got.NotStrict, want) || string(got.Schema) != string(Convert(Portable, withA(schema, "")).Schema) {
			t.Errorf("%.80s: got %q, want %q; listed as %.200s", schema, got.NotStrict, want, got.Schema)
		}
		if sent := `{"a":null}`; string(got.Arguments(mcpjson.Raw(sent))) != sent {
			t.Errorf("%.80s: a null was removed", schema)
		}
	}
}

func TestOnlyNullsThatMeanAbsentAreRemoved(t *testing.T) {
	listing := Convert(OpenAIStrict, mcpjson.Raw(`{"type":"object","required":["kept","need"],"properties":{"a":{"type":"string"},`+
		`"b":{"type":"array","items":{"$ref":"#"}},"kept":{"type":["string","null"]},"need":{"type":"string"}}}`))
	for sent, want := range map[string]string{
		`{"a":null}`:                                           `{}`,
		`{"a":null,"b":null}`:                                  `{}`,
		`{ "kept" : null , "\u0061" : null }`:                  `{ "kept" : null}`,
		`{"a":null,"need":null,"b":null}`:                      `{"need":null}`,
		`{"b":[{"a":null},null,{"a":"x,","b":null}],"a":null}`: `{"b":[{},null,{"a":"x,"}]}`,
		`{"a":"\"a\":null","hidden":{"a":null},"typo":null}`:   `{"a":"\"a\":null","hidden":{"a":null},"typo":null}`,
		`null`: `null`,
		``:     ``,
	} {
		arguments := mcpjson.Raw(sent)
		if got := listing.Arguments(arguments); string(got) != want || string(arguments) != sent {
			t.Errorf("%s became %s, want %s", sent, got, want)
		}
	}
}

// An object with a hidden argument is listed as open, and a union may be untagged.
func TestStrictClosesOpenObjectsAndKeepsUntaggedUnions(t *testing.T) {
	const variants = `{"type":"string"},{"type":"object","properties":{"x":{"type":"integer"}},"required":["x"]`
	got := Convert(OpenAIStrict, withA(`{"anyOf":[`+variants+`}]}`, ""))
	want := withA(`{"anyOf":[`+variants+`,"additionalProperties":false},{"type":"null"}]}`, `,"required":["a"],"additionalProperties":false`)
	if string(got.Schema) != string(want) {
		t.Errorf("\n got %s\nwant %s", got.Schema, want)
	}
}
