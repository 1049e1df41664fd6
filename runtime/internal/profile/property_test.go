package profile

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpgen/mcpgen/internal/rawschema"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// fragments are keywords as people write them by hand. S is a further schema.
var fragments = strings.Fields(`"type":"string" "type":"integer" "type":"number" "type":"object" "type":"array" "type":"null"
	"type":["string","null"] "type":["integer","number","array"] "type":["object","null"] "const":"a" "const":1 "enum":["a","",1,null] "enum":["a","b"]
	"minimum":1 "exclusiveMinimum":0 "exclusiveMaximum":1.5 "multipleOf":2 "maxLength":1 "pattern":"a\\-|b" "default":1 "description":"d"
	"type":"array","items":S "type":"array","prefixItems":[S],"items":S "minItems":1 "uniqueItems":true
	"type":"object","properties":{"a":S,"b":S} "type":"object","properties":{"a":S},"additionalProperties":false "required":["a"]
	"type":"object","additionalProperties":S "anyOf":[S,S] "oneOf":[S,S] "allOf":[S,S] "not":S "if":S,"then":S "$ref":"#/$defs/D"`)

func randomSchema(random *rand.Rand, depth int) string {
	if depth == 0 {
		return "{" + fragments[random.IntN(13)] + "}"
	}
	var schema rawschema.Object
	for range 1 + random.IntN(3) {
		parts := strings.Split(fragments[random.IntN(len(fragments))], "S")
		text := parts[0]
		for _, part := range parts[1:] {
			text += randomSchema(random, depth-1) + part
		}
		for _, m := range rawschema.Open(mcpjson.Raw("{" + text + "}")) {
			schema.Set(m.Name, m.Value)
		}
	}
	return string(schema.Raw())
}

func randomValue(random *rand.Rand, depth int) any {
	switch n := random.IntN(4); {
	case depth > 0 && n == 0:
		return []any{randomValue(random, depth-1), randomValue(random, depth-1)}[:random.IntN(3)]
	case depth > 0 && n == 1:
		return map[string]any{"a": randomValue(random, depth-1), []string{"a", "b"}[random.IntN(2)]: randomValue(random, depth-1)}
	}
	return []any{nil, true, "a", "b", "", "a-", 0.0, 1.0, 2.0, 0.5, map[string]any{}}[random.IntN(11)]
}

func compile(t *testing.T, schema mcpjson.Raw) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		t.Fatalf("%s: %v", schema, err)
	}
	c := jsonschema.NewCompiler()
	if err := c.AddResource("mem:schema", doc); err != nil {
		t.Fatal(err)
	}
	compiled, err := c.Compile("mem:schema")
	if err != nil {
		t.Fatalf("%s: %v", schema, err)
	}
	return compiled
}

// geminiKeywords are the fields of the Gemini API's Schema, the narrowest of the three.
var geminiKeywords = strings.Fields(`type format title description nullable enum maxItems minItems properties required
	minProperties maxProperties minLength maxLength pattern example anyOf propertyOrdering default items minimum maximum`)

func requirePortable(t *testing.T, source, raw mcpjson.Raw) {
	t.Helper()
	schema := rawschema.Open(raw)
	ok := raw.Kind() == mcpjson.Object && schema.Get("type").Kind() != mcpjson.Array &&
		(schema.Text("type") == "array") == (schema.Get("items").Kind() == mcpjson.Object) &&
		len(schema.Texts("enum")) == len(schema.List("enum")) && !slices.Contains(schema.Texts("enum"), "")
	for _, m := range schema {
		ok = ok && (slices.Contains(geminiKeywords, m.Name) || m.Name == "x-mcp-header")
	}
	if !ok {
		t.Fatalf("%s\nhas a part that is not portable: %s", source, raw)
	}
	for _, child := range schema.Subschemas() {
		requirePortable(t, source, child)
	}
}

// Hosts check a call against the listed schema, so it must refuse nothing valid.
func TestPortableAcceptsAllThatTheToolDoes(t *testing.T) {
	random, valid := rand.New(rand.NewPCG(1, 1)), 0
	for range 1500 {
		schema := withA(randomSchema(random, 2), `,"$defs":{"D":{"type":"object","properties":{"a":`+randomSchema(random, 1)+`}}}`)
		listed := Convert(Portable, schema).Schema
		requirePortable(t, schema, listed)
		full, portable := compile(t, schema), compile(t, listed)
		for range 30 {
			value := map[string]any{"a": randomValue(random, 2)}
			if full.Validate(value) != nil {
				continue
			}
			valid++
			if err := portable.Validate(value); err != nil {
				t.Fatalf("%s\nis listed as %s\nwhich refuses %v: %v", schema, listed, value, err)
			}
		}
	}
	if valid < 3000 {
		t.Errorf("only %d values were valid", valid)
	}
}

func FuzzConvert(f *testing.F) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 30 {
		f.Add(randomSchema(random, 2), `{"a":{"a":null,"b":[null]},"b":null}`)
	}
	f.Fuzz(func(t *testing.T, text, arguments string) {
		schema, err := mcpjson.AppendCompact(nil, withA(text, ""))
		if err != nil || !json.Valid([]byte(arguments)) {
			return
		}
		requirePortable(t, schema, Convert(Portable, schema).Schema)
		strict := Convert(OpenAIStrict, schema)
		if got := strict.Arguments(mcpjson.Raw(arguments)); !json.Valid(strict.Schema) || !json.Valid(got) {
			t.Fatalf("%s became %s, and %s became %s", schema, strict.Schema, arguments, got)
		}
	})
}
