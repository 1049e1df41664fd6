package mcpschema_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcpschema"
)

func echo(_ context.Context, req *mcp.Request) (*mcp.ToolResult, error) {
	return &mcp.ToolResult{Structured: req.Arguments}, nil
}

// call returns the text of a call's result, and the outcome that a hook saw.
func call(t *testing.T, tool mcp.Tool, handler mcp.ToolHandler, arguments string) (text string, outcome mcp.Outcome) {
	t.Helper()
	s := mcp.NewServer(mcp.Options{})
	s.UseHook(func(ctx context.Context, inv *mcp.Invocation, next func(context.Context) error) error {
		defer func() { outcome = inv.Outcome }()
		return next(ctx)
	})
	tool.Name = "t"
	if err := mcpschema.AddTool(s, tool, handler); err != nil {
		t.Fatal(err)
	}
	result, err := s.CallTool(t.Context(), nil, "t", mcpjson.Raw(arguments))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimPrefix(result.Text(), "Invalid arguments for t:\n"), outcome
}

func withProperty(schema string) mcp.Tool {
	return mcp.Tool{InputSchema: mcpjson.Raw(`{"type":"object","properties":{"v":` + schema + `}}`)}
}

func TestFaultsAreWordedAsGeneratedCodeWordsThem(t *testing.T) {
	type decoder = *mcpjson.Decoder
	number := func(check func(decoder, string), bound string) func(decoder) {
		return func(d decoder) { mcpjson.Float[float64](d); check(d, bound) }
	}
	text := func(check func(decoder)) func(decoder) { return func(d decoder) { _ = d.String(); check(d) } }
	list := func(check func(decoder)) func(decoder) { return func(d decoder) { d.Raw("array"); check(d) } }
	object := func(fields ...mcpjson.Field) func(decoder) {
		return func(d decoder) {
			for members := d.Object(fields); members.Next(); {
			}
		}
	}
	for _, c := range []struct {
		schema, value string
		decode        func(decoder)
	}{
		{`{"type":"string"}`, `[1]`, func(d decoder) { _ = d.String() }},
		{`{"type":"integer"}`, `1.5`, func(d decoder) { mcpjson.Int[int](d) }},
		{`{"type":"boolean"}`, `"` + strings.Repeat("é<", 50) + `"`, func(d decoder) { d.Bool() }},
		{`{"enum":["a","b"]}`, `"c"`, func(d decoder) { d.Enum("a", "b") }},
		{`{"oneOf":[{"const":"a"},{"const":"b"}]}`, `"c"`, func(d decoder) { d.Enum("a", "b") }},
		{`{"const":"a"}`, `"c"`, func(d decoder) { d.Enum("a") }},
		{`{"minimum":0.25}`, `0`, number(decoder.Minimum, "0.25")},
		{`{"maximum":9007199254740992}`, `9007199254740993`, number(decoder.Maximum, "9007199254740992")},
		{`{"exclusiveMinimum":1}`, `1`, number(decoder.ExclusiveMinimum, "1")},
		{`{"exclusiveMaximum":1}`, `1`, number(decoder.ExclusiveMaximum, "1")},
		{`{"multipleOf":0.1}`, `0.25`, number(decoder.MultipleOf, "0.1")},
		{`{"minLength":1}`, `""`, text(func(d decoder) { d.MinLength(1) })},
		{`{"maxLength":2}`, `"ééé"`, text(func(d decoder) { d.MaxLength(2) })},
		{`{"pattern":"^a+$"}`, `"b\n"`, text(func(d decoder) { d.Pattern("^a+$") })},
		{`{"format":"email"}`, `"b"`, text(func(d decoder) { d.Format("email") })},
		{`{"minItems":2}`, `[1]`, list(func(d decoder) { d.MinItems(2) })},
		{`{"maxItems":1}`, `[1,2]`, list(func(d decoder) { d.MaxItems(1) })},
		{`{"uniqueItems":true}`, `[1,2,1]`, list(decoder.UniqueItems)},
		{`{"required":["a b"]}`, `{}`, object(mcpjson.Field{Name: "a b", Required: true})},
		{`{"properties":{"colour":{}},"additionalProperties":false}`, `{"color":1}`, object(mcpjson.Field{Name: "colour"})},
		{`{"properties":{"a":{},"b":{}},"additionalProperties":false}`, `{"width":1}`, object(mcpjson.Field{Name: "a"}, mcpjson.Field{Name: "b"})},
		{`{"additionalProperties":false}`, `{"0":1}`, object()},
	} {
		arguments := `{"v":` + c.value + `}`
		var d mcpjson.Decoder
		d.Reset([]byte(arguments), mcpjson.Strict)
		for members := d.Object([]mcpjson.Field{{Name: "v"}}); members.Next(); {
			c.decode(&d)
		}
		if got, outcome := call(t, withProperty(c.schema), echo, arguments); got != fmt.Sprint(d.Err()) || outcome != mcp.OutcomeInvalidArguments {
			t.Errorf("%s: %s:\n got %s\nwant %v", c.schema, outcome, got, d.Err())
		}
	}
}

func TestKeywordsThatGeneratedCodeLacksAreExplained(t *testing.T) {
	for _, c := range []struct{ schema, arguments, want string }{
		{`{"anyOf":[{"type":"string","minLength":2},{"type":"null"}]}`, `{"v":"a"}`, `- v: must have at least 2 characters, got "a"`},
		{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `{"v":1}`, `- v: must be a string or null, got 1`},
		{`{"anyOf":[{"required":["a"]},{"required":["b"]}]}`, `{"v":{}}`, `- v: must fit one of 2 alternatives: "a" is required; or "b" is required`},
		{`{"oneOf":[{},{}]}`, `{"v":1}`, `- v: must fit only one alternative, but fits several, got 1`},
		{`{"if":{"required":["a"]},"then":{"required":["b"]}}`, `{"v":{"a":1}}`, `- v.b: is required`},
		{`{"dependentRequired":{"a":["b"]}}`, `{"v":{"a":1}}`, `- v.b: is required when "a" is given`},
		{`{"propertyNames":{"maxLength":1}}`, `{"v":{"ab":1}}`, `- arguments: the key "ab" is not allowed`},
		{`{"unevaluatedProperties":false}`, `{"v":{"a":1}}`, `- v.a: is not allowed`},
		{`{"items":{"$ref":"#"}}`, `{"v":[{},{"v":[{},{},7]},null]}`, "- v[1].v[2]: must be an object, got 7\n- v[2]: must be an object, got null"},
		{`{}`, `[1]`, `- arguments: must be an object, got an array`},
		{`{"maximum":1}`, `{"v":9,"v":1}`, `- v: is given more than once`},
		{`{"type":"integer"}`, `{"v":"5"}`, `- v: must be an integer, got "5"`},
	} {
		if got, outcome := call(t, withProperty(c.schema), echo, c.arguments); got != c.want || outcome != mcp.OutcomeInvalidArguments {
			t.Errorf("%s: %s:\n got %s\nwant %s", c.schema, outcome, got, c.want)
		}
	}
}

func TestHugeInputGetsAShortReport(t *testing.T) {
	tool := withProperty(`{"items":{"type":"integer"}}`)
	got, _ := call(t, tool, echo, `{"v":[`+strings.Repeat(`"x",`, 5000)+`0]}`)
	if lines := strings.Split(got, "\n"); len(lines) != 20 || lines[19] != `- v[19]: must be an integer, got "x"` {
		t.Errorf("got %s", got)
	}
	if got, outcome := call(t, tool, echo, `{"v":[1e999999999]}`); outcome != mcp.OutcomeInvalidArguments {
		t.Errorf("%s: %s", outcome, got)
	}
}

func TestFittingArgumentsArriveAsSent(t *testing.T) {
	const arguments = `{"z":1.10,"v":0.3}`
	for _, tool := range []mcp.Tool{{}, withProperty(`{"multipleOf":0.1}`)} {
		if got, outcome := call(t, tool, echo, arguments); got != arguments || outcome != mcp.OutcomeOK {
			t.Errorf("%s: %s", outcome, got)
		}
	}
}

func TestAnOlderDraftIsFollowed(t *testing.T) {
	tool := mcp.Tool{InputSchema: mcpjson.Raw(`{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","properties":{"v":{"items":[{"type":"string"}]}}}`)}
	if got, _ := call(t, tool, echo, `{"v":[1,2]}`); got != "- v[0]: must be a string, got 1" {
		t.Error(got)
	}
}

func TestAResultMustFitTheOutputSchema(t *testing.T) {
	tool := mcp.Tool{OutputSchema: mcpjson.Raw(`{"type":"object","properties":{"result":{"type":"integer"}},"required":["result"]}`)}
	for _, c := range []struct {
		result  *mcp.ToolResult
		want    string
		outcome mcp.Outcome
	}{
		{&mcp.ToolResult{Value: mcpjson.Raw(`1`)}, "1", mcp.OutcomeOK},
		{&mcp.ToolResult{Value: mcpjson.Raw(`true`)}, "- result: must be an integer, got true", mcp.OutcomeFailed},
		{&mcp.ToolResult{Structured: mcpjson.Raw(`{}`)}, "does not fit its output schema:\n- result: is required", mcp.OutcomeFailed},
		{nil, "no structured result", mcp.OutcomeFailed},
		{&mcp.ToolResult{IsError: true, Content: []mcp.Content{mcp.Text("closed")}}, "closed", mcp.OutcomeFailed},
	} {
		got, outcome := call(t, tool, func(context.Context, *mcp.Request) (*mcp.ToolResult, error) { return c.result, nil }, `{}`)
		if !strings.HasSuffix(got, c.want) || outcome != c.outcome {
			t.Errorf("%s: got %q, want %q", outcome, got, c.want)
		}
	}
}

func TestABadSchemaIsRefusedAndNothingIsLoaded(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("%s was fetched", r.URL)
		fmt.Fprint(w, `{}`)
	}))
	defer site.Close()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("other.json", []byte(`{}`), 0o666); err != nil {
		t.Fatal(err)
	}
	file, err := filepath.Abs("other.json")
	if err != nil {
		t.Fatal(err)
	}
	const notLoaded = "nothing outside a schema is loaded"
	for schema, want := range map[string]string{
		`{"$ref":"` + site.URL + `"}`:                           notLoaded,
		`{"$id":"` + site.URL + `/a","$ref":"b"}`:               notLoaded,
		`{"$id":"urn:a","$schema":"` + site.URL + `"}`:          notLoaded,
		`{"$ref":"file://` + filepath.ToSlash(file) + `"}`:      notLoaded,
		`{"$ref":"other.json"}`:                                 `"other.json"`,
		`{"$ref":"#/$defs/missing"}`:                            "$defs/missing",
		`{"type":"text"}`:                                       "/properties/v/type",
		`{"pattern":"(?=a)"}`:                                   "(?=",
		`{"items":{"anyOf":[{"$ref":"#/properties/v/items"}]}}`: "refers to itself",
		`{`: "InputSchema",
	} {
		s, tool := mcp.NewServer(mcp.Options{}), withProperty(schema)
		tool.Name = "t"
		if err := mcpschema.AddTool(s, tool, echo); err == nil || !strings.Contains(err.Error(), want) || len(s.Tools()) > 0 {
			t.Errorf("%s: got %v, want %s", schema, err, want)
		}
	}
	bad := mcp.Tool{Name: "t", OutputSchema: mcpjson.Raw(`{"type":"object","required":1}`)}
	if err := mcpschema.AddTool(mcp.NewServer(mcp.Options{}), bad, echo); err == nil || !strings.Contains(err.Error(), "OutputSchema") {
		t.Errorf("got %v", err)
	}
}

func TestIgnoredArgumentsPassAClosedSchema(t *testing.T) {
	s := mcp.NewServer(mcp.Options{IgnoreArguments: []string{"trace"}})
	mcp.Must(mcpschema.AddTool(s, mcp.Tool{Name: "t", InputSchema: mcpjson.Raw(`{"type":"object","additionalProperties":false}`)}, echo))
	if result, err := s.CallTool(t.Context(), nil, "t", mcpjson.Raw(`{"trace":1}`)); err != nil || result.Text() != "{}" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestHostKeysPassAClosedSchemaEveryTime(t *testing.T) {
	s := mcp.NewServer(mcp.Options{})
	mcp.Must(mcpschema.AddTool(s, mcp.Tool{Name: "t", InputSchema: mcpjson.Raw(`{"type":"object","additionalProperties":false}`)}, echo))
	for i := range 2 {
		if result, err := s.CallTool(t.Context(), nil, "t", mcpjson.Raw(`{"wait_for_previous":true}`)); err != nil || result.Text() != "{}" {
			t.Errorf("call %d: got %+v, %v", i, result, err)
		}
	}
}

func TestDecodingAndCheckingAreBounded(t *testing.T) {
	s := mcp.NewServer(mcp.Options{MaxDecodedBytes: 1 << 20})
	tool := withProperty(`{"items":{"type":"string"}}`)
	tool.Name = "t"
	mcp.Must(mcpschema.AddTool(s, tool, echo))
	zeros := func(n int) string { return "[" + strings.Repeat("0,", n) + "0]" }
	for _, c := range [][2]string{
		{zeros(3000), "- v[0]: must be a string"},
		{zeros(4000), "- arguments: have too many values to check within the limit of 1048576 bytes (Options.MaxDecodedBytes)"},
		{strings.Repeat("[", 200) + zeros(300) + strings.Repeat("]", 200), "too many values to check"},
		{zeros(100_000), "- arguments: would take more than the limit of 1048576 bytes once decoded (Options.MaxDecodedBytes)"},
	} {
		result, err := s.CallTool(t.Context(), nil, "t", mcpjson.Raw(`{"v":`+c[0]+`}`))
		if err != nil || !strings.Contains(result.Text(), c[1]) {
			t.Errorf("%d bytes gave %+v, %v; want %s", len(c[0]), result, err, c[1])
		}
	}
}
