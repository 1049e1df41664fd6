package corpus

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/invopop/jsonschema"

	"github.com/mcpgen/mcpgen/internal/formats"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestTagsGiveTheKeywordsOfInvopop(t *testing.T) {
	reflector := jsonschema.Reflector{Anonymous: true, DoNotReference: true}
	want := parse(t, marshal(t, reflector.Reflect(Tagged{}))).(map[string]any)
	got := parse(t, toolNamed(t, "tagged").Input).(map[string]any)

	// The departures that docs/types.md lists.
	delete(want, "$schema")
	delete(got, "description")
	comment := want["properties"].(map[string]any)["comment"].(map[string]any)
	comment["anyOf"] = comment["oneOf"]
	delete(comment, "oneOf")

	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSchemasKeepToWhatEveryHostAccepts(t *testing.T) {
	eachTool(t, false, func(t *testing.T, tool *tool) {
		for _, root := range []mcpjson.Raw{tool.Input, tool.Output} {
			if string(root.Get("type")) != `"object"` || root.Get("properties") == nil || root.Get("anyOf") != nil || root.Get("$ref") != nil {
				t.Errorf("the root is not a plain object: %s", root)
			}
			if len(root) > 16<<10 {
				t.Errorf("a schema has %d bytes", len(root))
			}
			checkPortable(t, root)
		}
	})
}

func checkPortable(t *testing.T, s mcpjson.Raw) {
	t.Helper()
	format, hasFormat := s.Get("format").Text()
	if s.Kind() != mcpjson.Object || s.Get("type").Kind() == mcpjson.Array || hasFormat && !slices.Contains(formats.Names(), format) ||
		string(s.Get("type")) == `"array"` && s.Get("items") == nil {
		t.Errorf("not portable: %s", s)
	}
	for keyword, value := range s.Members() {
		switch keyword {
		case "properties", "$defs":
			for _, inner := range value.Members() {
				checkPortable(t, inner)
			}
		case "anyOf":
			for inner := range value.Elements() {
				checkPortable(t, inner)
			}
		case "items", "additionalProperties":
			if string(value) != "false" {
				checkPortable(t, value)
			}
		}
	}
}

func TestOnlyRecursionAndSizeMoveTypesToDefs(t *testing.T) {
	eachTool(t, false, func(t *testing.T, tool *tool) {
		want := slices.Contains([]string{"tree", "bounded", "drawing", "table", "wide", "converting", "untagged", "closed"}, tool.Name)
		if got := tool.Input.Get("$defs") != nil; got != want {
			t.Errorf("has $defs: %v, want %v", got, want)
		}
	})
}
