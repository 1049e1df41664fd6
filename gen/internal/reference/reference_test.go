package reference

import (
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen/internal/manifest"
)

func parse(t *testing.T, members string) *manifest.Manifest {
	t.Helper()
	m, err := manifest.Parse([]byte(`{"manifestVersion":1,"server":{"name":"s"},` + members + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct {
		write      func(string) string
		text, want string
	}{
		{cell, "a|b\r\n\n<b>*c*</b> &amp; `d` [e](f) \\", "a\\|b<br>\\<b\\>\\*c\\*\\</b\\> \\&amp; \\`d\\` \\[e\\](f) \\\\"},
		{line, "user_id _x_ 名前\x1b[0m\u202e", `user_id \_x\_ 名前\\x1b\[0m\\u202e`},
		{paragraphs, "# a\n===\n\n\t1. b\n- c\n- - d", "\\# a<br>\n\\===\n\n1\\. b\n- c\n- \\- d"},
		{paragraphs, endMarker, `\<!-- /mcpgen:docs --\>`},
		{code, "`a``", "``` `a`` ```"},
		{cellCode, "^(a|b)\n", "`^(a\\|b)\\n`"},
	} {
		if got := c.write(c.text); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestRowsStateTypesAndConstraints(t *testing.T) {
	page, err := Page(parse(t, `"tools":[{"name":"t","inputSchema":{"type":"object","required":["n"],"properties":{
		"n":{"type":"integer","exclusiveMinimum":0,"maximum":9007199254740993,"multipleOf":3,"examples":[3]},
		"tags":{"type":"array","minItems":2,"maxItems":2,"uniqueItems":true,"items":{"type":"string","pattern":"a|b"}},
		"by":{"type":"object","propertyNames":{"enum":["x"]},"additionalProperties":{"anyOf":[{"$ref":"#/$defs/T"},{"type":"null"}]}},
		"pay":{"anyOf":[
			{"type":"object","required":["by"],"properties":{"by":{"enum":["card"]},"data":{"type":"string","contentEncoding":"base64"}}},
			{"type":"object","required":["by"],"properties":{"by":{"enum":["cash"]}}}]}},
		"$defs":{"T":{"type":"object","description":"A tree.","properties":{"kids":{"type":"array","items":{"$ref":"#/$defs/T"}}}}}}}]`))
	if err != nil {
		t.Fatal(err)
	}
	want := strings.ReplaceAll(`
| 'n' | integer | yes | over 0; at most 9007199254740993; a multiple of 3; for example '3' |  |
| 'tags' | array of string |  | items: exactly 2; no repeats; each: matches 'a\|b' |  |
| 'by' | map of object or null |  | keys: one of '"x"' | A tree. |
| 'by{}.kids' | array of the type of 'by{}' |  |  | A tree. |
| 'pay' | union |  |  |  |
| 'pay(by=card)' | object |  |  |  |
| 'pay(by=card).data' | string (base64) |  |  |  |
| 'pay(by=cash)' | object |  |  |  |
`, "'", "`")
	if !strings.HasSuffix(string(page), want) {
		t.Errorf("got\n%s\nwant it to end in%s", page, want)
	}
}

func TestUpdateTouchesOnlyTheMarkedSection(t *testing.T) {
	m := parse(t, `"prompts":[{"name":"p"}]`)
	before := "\ufeff# Title\n\n````md\n```\n# Example\n" + beginMarker + "\n````\n\n## API\n" + beginMarker + "\n"
	after := endMarker + "\n# Last line"
	for _, eol := range []string{"\n", "\r\n"} {
		doc := strings.ReplaceAll(before+"stale\n"+after, "\n", eol)
		want := strings.ReplaceAll(before+"\n### Prompts\n\n#### `p`\n\n"+after, "\n", eol)
		for _, doc := range []string{doc, want} {
			if got, err := Update([]byte(doc), m); string(got) != want {
				t.Errorf("got %q (%v)\nwant %q", got, err, want)
			}
		}
	}
}

func TestUpdateNeedsOnePairOfMarkers(t *testing.T) {
	pair := beginMarker + "\n" + endMarker + "\n"
	for doc, want := range map[string]string{
		"text":                         "no marked section",
		beginMarker + "\ntext":         "has no end",
		endMarker + "\n" + beginMarker: "line 1: unexpected",
		pair + pair:                    "line 3: unexpected",
	} {
		if _, err := Update([]byte(doc), parse(t, `"tools":[]`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", doc, err, want)
		}
	}
}

func TestAPageThatWouldOutgrowItsLimitIsRefused(t *testing.T) {
	const depth = 5000 // of arrays, each with a constraint that names all above it
	nested := strings.Repeat(`{"type":"array","minItems":1,"items":`, depth) + "{}" + strings.Repeat("}", depth)
	if _, err := Page(parse(t, `"tools":[{"name":"t","inputSchema":`+nested+`}]`)); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}
