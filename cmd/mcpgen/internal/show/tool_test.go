package show

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/runtime/mcp"
)

func printed(t *testing.T, tool mcp.Tool) string {
	t.Helper()
	var out strings.Builder
	if err := (&Printer{Out: &out}).Tool(tool); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAToolIsShownInFull(t *testing.T) {
	got := printed(t, mcp.Tool{
		Name: "plan", Title: "Plan", Description: "Plans.\r\n\r\n- \x1b[2Jstep", Hints: mcp.ToolHints{Destructive: new(false), Idempotent: true},
		InputSchema: []byte(`{"type":"object","required":["steps"],"properties":{
			"steps":{"type":"array","minItems":1,"items":{"$ref":"#/$defs/step"},"description":"What\nto do."},
			"mode":{"enum":["a b",2],"default":"a b","deprecated":true},
			"tags":{"type":"object","additionalProperties":{"type":"string","pattern":"^\\w+$"}},
			"to":{"oneOf":[
				{"type":"object","required":["kind","url"],"properties":{"kind":{"const":"web"},"url":{"type":"string","format":"uri"}}},
				{"type":"object","required":["kind"],"properties":{"kind":{"const":"none"}}}]},
			"x\ny":true},
			"$defs":{"step":{"type":"object","required":["id"],"properties":{
				"id":{"type":["integer","null"],"minimum":1},"next":{"$ref":"#/$defs/step"}}}}}`),
		OutputSchema: []byte(`{"type":"array","items":{"type":"object","properties":{"ok":{"type":"boolean","default":false}}}}`),
	})
	const want = `plan: Plan (not destructive, idempotent)

Plans.

- \x1b[2Jstep

Arguments
  steps         What to do.
                array of object, required, minItems 1
  steps[].id    integer or null, required, minimum 1
  steps[].next  object, with the fields of steps
  mode          string or number, one of "a b" 2, default "a b", deprecated
  tags          map of string, each: pattern ^\w+$
  to            object
  to.kind       string, required, one of "web" "none"
  to.url        string, format uri
  x y           any

Result
  value       array of object
  value[].ok  boolean, default false
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got := printed(t, mcp.Tool{Name: "ping"}); got != "ping\n\nIt names no arguments.\n" {
		t.Errorf("got %q", got)
	}
}

func TestAToolsViewAndAudienceAreShown(t *testing.T) {
	tool := mcp.Tool{Name: "pan", Hints: mcp.ToolHints{ReadOnly: true}, Meta: []byte(`{"ui":{"resourceUri":"ui://s/map","visibility":["app"]}}`)}
	var list strings.Builder
	if err := (&Printer{Out: &list}).Catalog(&Catalog{Tools: []mcp.Tool{tool}}); err != nil {
		t.Fatal(err)
	}
	for _, got := range []string{printed(t, tool), list.String()} {
		if want := "(read-only, shown in ui://s/map, for views alone)\n"; !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestASchemaWhoseReferencesMultiplyIsCut(t *testing.T) {
	var defs strings.Builder
	for i := range 40 {
		fmt.Fprintf(&defs, `"%d":{"properties":{"a":{"$ref":"#/$defs/%d"},"b":{"$ref":"#/$defs/%[2]d"}}},`, i, i+1)
	}
	got := printed(t, mcp.Tool{InputSchema: []byte(`{"properties":{"loop":{"$ref":"#/$defs/loop"},"tree":{"$ref":"#/$defs/0"}},` +
		`"$defs":{` + defs.String() + `"loop":{"type":"array","items":{"$ref":"#/$defs/loop"}}}}`)})
	if lines := strings.Count(got, "\n"); lines < 1000 || lines > 2010 || !strings.HasSuffix(got, "--json has the whole schema.\n") {
		t.Errorf("got %d lines, ending in %q", lines, got[len(got)-100:])
	}
}
