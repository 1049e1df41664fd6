package corpus

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestPatchTellsAbsentNullAndValueApartUnderEveryProfile(t *testing.T) {
	for _, strict := range []bool{false, true} {
		all := tools(t, strict)
		full := all[slices.IndexFunc(all, func(tool *tool) bool { return tool.Name == "patch" })]
		for _, profile := range []string{"full", "portable", "openai-strict"} {
			patch := underProfile(t, full, profile)
			listed := compile(t, patch.Input)
			for sent, want := range map[string]Patch{
				`{}`:                          {},
				`{"title":null,"where":null}`: {Title: mcp.Optional[string]{Null: true}, Where: mcp.Optional[Point]{Null: true}},
				`{"title":"null","count":0}`:  {Title: mcp.Some("null"), Count: mcp.Some(0)},
				`{"tags":[],"raw":null}`:      {Tags: mcp.Some([]string{}), Raw: json.RawMessage("null")},
				`{"labels":{"a":null}}`:       {Labels: map[string]mcp.Optional[string]{"a": {Null: true}}},
			} {
				if err := listed.Validate(parse(t, []byte(sent))); err != nil {
					t.Errorf("%s does not allow %s: %v", profile, sent, err)
				}
				result, failure := patch.call(t, []byte(sent), nil)
				if !reflect.DeepEqual(patch.relay.Got, want) || string(result) != sent {
					t.Errorf("under %s, %s gave %+v and came back as %s%s", profile, sent, patch.relay.Got, result, failure)
				}
			}
		}
	}
}

// The two are compared as values, since json.Marshal escapes more within an Optional.
func TestEncodedOptionalsAgreeWithEncodingJSON(t *testing.T) {
	eachResult(t, toolNamed(t, "patch"), func(value reflect.Value, result mcpjson.Raw) {
		patch := *value.Interface().(*Patch)
		patch.Tags.Value = append([]string{}, patch.Tags.Value...) // we write a nil slice as []
		got, want := marshal(t, parse(t, result)), marshal(t, parse(t, marshal(t, patch)))
		if !bytes.Equal(got, want) {
			t.Fatalf("\n got %s\nwant %s", got, want)
		}
	})
}

// A tool with no map shows that the Optional alone keeps it from strict mode.
func TestOpenAIStrictLeavesAToolWithAnOptionalPortable(t *testing.T) {
	full := toolNamed(t, "rename")
	strict := underProfile(t, full, "openai-strict")
	if portable := underProfile(t, full, "portable"); !slices.Equal(strict.Input, portable.Input) {
		t.Errorf("listed as %s, want %s", strict.Input, portable.Input)
	}
	for sent, want := range map[string]mcp.Optional[string]{`{}`: {}, `{"name":null}`: {Null: true}, `{"name":""}`: mcp.Some("")} {
		if strict.call(t, []byte(sent), nil); strict.relay.Got != (Rename{want}) {
			t.Errorf("%s gave %+v", sent, strict.relay.Got)
		}
	}
}

func TestCallsOfWrappedTypesAndUntaggedUnions(t *testing.T) {
	for _, c := range [][3]string{
		{"converting", `{"heat":"7","spare":null,"code":"","null":null}`, `{"heat":7,"usual":2.5,"spare":null,"null":null}`},
		{
			"converting", `{"heat":1,"codes":["a"],"byCode":{"k":[1,2]},"remark":"","outline":[[],[[]]]}`,
			`{"heat":1,"usual":2.5,"spare":null,"codes":["a"],"null":null,"byCode":{"k":[1,2]},"remark":"","outline":[[],[[]]]}`,
		},
		{"converting", `{"heat":101,"codes":["a",""],"remarks":[null]}`, `Invalid arguments for converting:
- heat: must be at most 100, got 101
- codes[1]: must have at least 1 character, got ""
- remarks[0]: must be a string, got null`},
		{"row", `{"Byte":0,"String":"","Float64":"","Int32":null}`, `{"String":"","Bool":true,"Byte":0,"Int16":null}`},
		{"untagged", `{"main":["5",5,true,[],{},{"rest":"a","id":1},{"id":1,"also":"x","name":"n"}]}`,
			`{"main":["5",5,true,[],{},{"id":1,"rest":"a"},{"name":"n","id":1,"also":"x"}]}`},
		{"untagged", `{"main":[null,{"naem":"n","also":"x"},{"size":1},{"id":"x"}]}`, `Invalid arguments for untagged:
- main[0]: must be a string, or a number, or a boolean, or an array, or an object with "id", or an object with "name" and "also", or an object, got null
- main[1].naem: unknown field; did you mean "name"?
- main[2]: must be a string, or a number, or a boolean, or an array, or an object with "id", or an object with "name" and "also", or an object, got an object
- main[3].id: must be an integer, got "x"`},
	} {
		if result, failure := toolNamed(t, c[0]).call(t, []byte(c[1]), nil); string(result)+failure != c[2] {
			t.Errorf("%s %s:\n got %s%s\nwant %s", c[0], c[1], result, failure, c[2])
		}
	}
}

func TestWrappedTypesAndUntaggedUnionsCountAgainstTheBudget(t *testing.T) {
	const budget = 1 << 20
	many := func(item string) string { return "[" + strings.Repeat(item+",", 60_000) + item + "]" }
	for _, c := range [][2]string{
		{"untagged", `{"main":` + many("{}") + `}`},
		{"untagged", `{"main":` + many("1") + `}`},
		{"converting", `{"heat":1,"outline":` + many("[]") + `}`},
		{"converting", `{"heat":1,"remarks":` + many(`""`) + `}`},
		{"patch", `{"tags":` + many(`""`) + `}`},
		{"row", `{"Byte":1,"States":` + many(`"open"`) + `}`},
	} {
		limited := toolNamed(t, c[0])
		limited.server = mcp.NewServer(mcp.Options{MaxDecodedBytes: budget})
		RegisterMCP(limited.server, limited.relay)
		if _, failure := limited.call(t, []byte(c[1]), nil); len(c[1]) > budget/2 || !strings.Contains(failure, "MaxDecodedBytes") {
			t.Errorf("%s of %d bytes: got %.200q, want a refusal at the budget", c[0], len(c[1]), failure)
		}
	}
}
