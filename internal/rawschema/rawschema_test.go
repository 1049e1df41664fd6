package rawschema

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const sample = `{"properties":{"z":1,"a\"":2},"default":{"items":0},"x-own":{"not":0},"anyOf":[3,4],"items":5,"$defs":{},"allOf":[]}`

func TestOnlySchemasAreVisited(t *testing.T) {
	var got []string
	for step, child := range Open(mcpjson.Raw(sample)).Subschemas() {
		got = append(got, step.Keyword+"/"+step.Name+"="+string(child))
	}
	if want := []string{"properties/z=1", `properties/a"=2`, "anyOf/=3", "anyOf/=4", "items/=5"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRewritingKeepsOrderAndData(t *testing.T) {
	o := Open(mcpjson.Raw(sample))
	o.Rewrite(func(_ Step, child mcpjson.Raw) mcpjson.Raw { return slices.Concat(child, []byte("0")) })
	const want = `{"properties":{"z":10,"a\"":20},"default":{"items":0},"x-own":{"not":0},"anyOf":[30,40],"items":50,"$defs":{},"allOf":[]}`
	if got := string(o.Raw()); got != want {
		t.Errorf("got %s", got)
	}
}

func TestMalformedKeywordsReadAsAbsent(t *testing.T) {
	for _, text := range []string{``, `true`, `[1]`, `{"type":5,"required":"a","properties":[],"enum":{},"oneOf":[1]}`} {
		o := Open(mcpjson.Raw(text))
		if n := len(o.Types()) + len(o.Required()) + len(o.Properties()) + len(o.Choices()); n != 0 {
			t.Errorf("%s: read %d things", text, n)
		}
	}
}

func TestChoicesComeInEverySpelling(t *testing.T) {
	for text, want := range map[string]string{
		`{"enum":["a","b"],"enumNames":["A"]}`:  `[{"a" A} {"b" }]`,
		`{"oneOf":[{"const":"a","title":"A"}]}`: `[{"a" A}]`,
		`{"anyOf":[{"const":1},{}]}`:            `[{1 }]`,
	} {
		if got := fmt.Sprintf("%s", Open(mcpjson.Raw(text)).Choices()); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestReferencesAreFollowedWithinTheSchema(t *testing.T) {
	r := NewResolver(mcpjson.Raw(`{"$defs":{"a/b~ c":1},"anyOf":[2,3]}`))
	for ref, want := range map[string]string{
		"#/$defs/a~1b~0%20c": "1", "#/%24defs/a~1b~0 c": "1", "#/anyOf/1": "3",
		"#/anyOf/2": "", "#/anyOf/1/x": "", "#anchor": "", "other.json#/anyOf/1": "", "": "",
	} {
		if got := string(r.Resolve(ref)); got != want {
			t.Errorf("%s: got %q, want %q", ref, got, want)
		}
	}
}
