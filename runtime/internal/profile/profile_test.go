package profile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// withA returns an input schema whose one argument, a, has the given schema.
func withA(schema, rest string) mcpjson.Raw {
	return mcpjson.Raw(`{"type":"object","properties":{"a":` + schema + `}` + rest + `}`)
}

const anyValue = `"anyOf":[{"type":"string"},{"type":"number"},{"type":"boolean"},{"type":"object"},{"type":"array","items":{}},{"type":"null"}]`

func TestPortableKeepsToWhatEveryAPITakes(t *testing.T) {
	for _, test := range []struct{ name, schema, want string }{
		{"a date", `{"type":"string","description":"Due.","format":"date"}`,
			`{"type":"string","description":"Due.\nFormat: date, as 2026-01-31."}`},
		{"a time", `{"type":"string","format":"date-time"}`,
			`{"type":"string","format":"date-time","description":"Format: date-time, as 2026-01-31T09:30:00Z."}`},
		{"a URI", `{"type":"string","format":"uri"}`, `{"type":"string","description":"Format: uri."}`},
		{"bounds and a default", `{"type":"integer","default":20,"minimum":1,"maximum":100}`,
			`{"type":"integer","minimum":1,"maximum":100,"default":20,"description":"From 1 to 100. Default: 20."}`},
		{"exclusive integers", `{"type":"integer","minimum":0,"exclusiveMinimum":0,"exclusiveMaximum":10,"multipleOf":2}`,
			`{"type":"integer","minimum":1,"maximum":9,"description":"At least 0. Greater than 0. Less than 10. A multiple of 2."}`},
		{"an exclusive number", `{"type":"number","exclusiveMinimum":0}`, `{"type":"number","minimum":0,"description":"Greater than 0."}`},
		{"a bound at the end of int64", `{"type":"integer","exclusiveMinimum":9223372036854775807}`,
			`{"type":"integer","minimum":9223372036854775807,"description":"Greater than 9223372036854775807."}`},
		{"draft 4's exclusive bound", `{"type":"integer","minimum":0,"exclusiveMinimum":true}`, `{"type":"integer","minimum":1,"description":"Greater than 0."}`},
		{"an enum of numbers", `{"type":"integer","enum":[8,16]}`, `{"type":"integer","description":"One of 8, 16."}`},
		{"an enum with an empty string", `{"enum":["","a"]}`, `{"type":"string","description":"One of \"\", \"a\"."}`},
		{"a constant", `{"const":"a"}`, `{"type":"string","enum":["a"]}`},
		{"a pattern that JavaScript rejects", `{"type":"string","pattern":"^[A-Z]+\\-[0-9]+$"}`,
			`{"type":"string","pattern":"^[A-Z]+-[0-9]+$","description":"Pattern: ^[A-Z]+\\-[0-9]+$"}`},
		{"a lookahead", `{"type":"string","pattern":"^(?!x)","maxLength":1}`,
			`{"type":"string","maxLength":1,"description":"At most 1 character. Pattern: ^(?!x)"}`},
		{"bytes", `{"type":"string","contentEncoding":"base64","examples":["AQ=="]}`,
			`{"type":"string","description":"Encoding: base64. For example \"AQ==\"."}`},
		{"an array with no items", `{"type":"array","uniqueItems":true,"minItems":2,"maxItems":2}`,
			`{"type":"array","minItems":2,"maxItems":2,"items":{},"description":"Exactly 2 items. No duplicates."}`},
		{"a tuple", `{"type":"array","items":[{"type":"string"},{"type":"number"}]}`,
			`{"type":"array","items":{"anyOf":[{"type":"string"},{"type":"number"}]},` +
				`"description":"Must also satisfy {\"items\":[{\"type\":\"string\"},{\"type\":\"number\"}]}."}`},
		{"a list of types", `{"type":["string","null"],"enum":["x",null],"default":null}`, `{"anyOf":[{"type":"string","enum":["x"]},{"type":"null"}]}`},
		{"OpenAPI's nullable", `{"type":"boolean","nullable":true,"x-go-name":"A","readOnly":true}`, `{"anyOf":[{"type":"boolean"},{"type":"null"}]}`},
		{"oneOf", `{"type":"string","oneOf":[{"const":"s","title":"Small"}]}`, `{"anyOf":[{"type":"string","title":"Small","enum":["s"]}]}`},
		{"allOf", `{"allOf":[{"properties":{"x":true},"required":["x"]},{"properties":{"y":{"type":"null"},"z":false}}]}`,
			`{"type":"object","properties":{"x":{},"y":{"type":"null"}},"required":["x"]}`},
		{"a map", `{"type":"object","propertyNames":{"enum":["k"]},"additionalProperties":{"type":"integer"}}`,
			`{"type":"object","description":"Keys: {\"enum\":[\"k\"]}. A map. Values: {\"type\":\"integer\"}."}`},
		{"an undeclared requirement", `{"type":"object","required":["x"]}`, `{"type":"object","description":"Must also satisfy {\"required\":[\"x\"]}."}`},
		{"a header", `{"type":"string","x-mcp-header":"A"}`, `{"type":"string","x-mcp-header":"A"}`},
		{"properties named as keywords", `{"type":"object","properties":{"format":{"type":"string"},"$ref":{"type":"string"}}}`,
			`{"type":"object","properties":{"format":{"type":"string"},"$ref":{"type":"string"}}}`},
		{"another document", `{"$ref":"other.json"}`, `{"description":"As defined by other.json.",` + anyValue + `}`},
		{"any value", `{}`, `{` + anyValue + `}`},
	} {
		got := Convert(Portable, withA(test.schema, `,"additionalProperties":false,"$schema":"x"`)).Schema
		if want := withA(test.want, ""); string(got) != string(want) {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, want)
		}
	}
}

const tree = `,"$defs":{"T":{"type":"object","description":"A tree.","properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/T"}}}}}`

func TestPortableWritesReferencesOutAndNamesRecursion(t *testing.T) {
	got := Convert(Portable, withA(`{"$ref":"#/$defs/T","description":"The top."}`, tree)).Schema
	want := withA(`{"type":"object","description":"The top.\nA tree.","properties":{"kids":{"type":"array",`+
		`"items":{"type":"object","description":"Same schema as a."}}}}`, "")
	if string(got) != string(want) {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestCombinatorsLeaveTheRoot(t *testing.T) {
	const schema = `{"type":"object","oneOf":[{"$ref":"#/$defs/A"},{"required":["b"]}],"$defs":{"A":{"properties":{"a":{"const":"x"}}}}}`
	const want = `{"type":"object","description":"The arguments must also satisfy this JSON Schema: ` +
		`{\"oneOf\":[{\"properties\":{\"a\":{\"const\":\"x\"}}},{\"required\":[\"b\"]}]}","properties":{"a":{"type":"string","enum":["x"]}}}`
	if got := Convert(Portable, mcpjson.Raw(schema)).Schema; string(got) != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestConvertingTwiceSaysNothingTwice(t *testing.T) {
	once := Convert(Portable, withA(`{"type":"integer","minimum":1,"default":2}`, "")).Schema
	if twice := Convert(Portable, once).Schema; strings.Count(string(twice), "At least 1") != 1 {
		t.Errorf("got %s", twice)
	}
}

func TestALargeSchemasRulesAlsoGoInTheToolsDescription(t *testing.T) {
	for size, want := range map[int]string{4000: "Finds.", 5000: "Finds.\n\nRules for the arguments:\n- a[]: At most 9."} {
		schema := withA(`{"type":"array","items":{"type":"integer","maximum":9},"description":"`+strings.Repeat("x", size)+`"}`, "")
		if got := Convert(Portable, schema).Describe("Finds."); got != want {
			t.Errorf("at %d bytes got %q", size, got)
		}
	}
}

func TestNoSchemaGrowsOutOfBounds(t *testing.T) {
	nest := func(before, after string) string {
		return strings.Repeat(before, 300) + `{"type":"string","pattern":"\\\\"}` + strings.Repeat(after, 300)
	}
	var defs strings.Builder
	for i := range 300 {
		fmt.Fprintf(&defs, `"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"properties":{"l":{"$ref":"#/$defs/%[2]d"},"r":{"$ref":"#/$defs/%[2]d"}}}]},`, i, i+1)
	}
	for name, schema := range map[string]mcpjson.Raw{
		"references that multiply": withA(`{"$ref":"#/$defs/0"}`, `,"$defs":{`+defs.String()+`"300":{"type":"string"}}`),
		"the same in a map":        withA(`{"additionalProperties":{"$ref":"#/$defs/0"}}`, `,"$defs":{`+defs.String()+`"300":{"type":"string"}}`),
		"a loop of references":     withA(`{"$ref":"#/$defs/x"}`, `,"$defs":{"x":{"$ref":"#/$defs/y"},"y":{"allOf":[{"$ref":"#/$defs/x"}]}}`),
		"maps of maps":             withA(nest(`{"additionalProperties":`, `}`), ""),
		"tuples of tuples":         withA(nest(`{"prefixItems":[`, `]}`), ""),
		"nullable objects":         withA(nest(`{"type":["object","null"],"properties":{"a":`, `}}`), ""),
	} {
		for _, p := range []Profile{Portable, OpenAIStrict} {
			got := Convert(p, schema).Schema
			if _, err := mcpjson.AppendCompact(nil, got); err != nil || len(got) > 4*len(schema)+maxGrowth {
				t.Errorf("%s: %d bytes became %d (%v)", name, len(schema), len(got), err)
			}
		}
	}
}
