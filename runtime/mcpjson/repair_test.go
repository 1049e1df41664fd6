package mcpjson_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/hostkeys"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// decodeTwice reads a search as package mcp has it read.
func decodeTwice(mode mcpjson.Mode, sent string) string {
	var d mcpjson.Decoder
	d.Reset([]byte(sent), mode)
	v := search{Limit: 20}
	decodeSearch(&d, &v)
	if faults, ok := errors.AsType[*mcpjson.Faults](d.Err()); ok && faults.HasBlanks() {
		d.Reset([]byte(sent), mode)
		d.OmitBlanks(faults)
		v = search{Limit: 20}
		decodeSearch(&d, &v)
	}
	if err := d.Err(); err != nil {
		return err.Error()
	}
	return fmt.Sprint(v)
}

func TestKeysThatHostsAddArePassedOver(t *testing.T) {
	const unknown = `: unknown argument; must be one of "query", "limit", "filters"`
	for sent, want := range map[string]string{
		`{"query":"a","wait_for_previous":true}`:                                               "{a 20 []}",
		`{"task_progress":"- [x] read\n- [ ] write","query":"a"}`:                              "{a 20 []}",
		`{"sessionId":"s","action":"sendMessage","chatInput":"hi","query":"a","toolCallId":1}`: "{a 20 []}",
		`{"query":"a","action":"delete"}`:                                                      "- action" + unknown,
		`{"query":"a","action":"delete","wait_for_previous":true}`:                             "- action" + unknown,
		`{"query":"a","toolCallId":"c","dry_run":true}`:                                        "- dry_run" + unknown,
		`{"query":"a","filters":[{"op":"eq","toolCallId":"c"}]}`:                               `- filters[0].toolCallId: unknown field; must be one of "field", "op", "value", "weight"`,
	} {
		if got := decodeTwice(mcpjson.Repair, sent); got != want {
			t.Errorf("%s:\n got %s\nwant %s", sent, got, want)
		}
	}
	for _, key := range hostkeys.All {
		if got := decodeTwice(mcpjson.Strict, `{"query":"a","`+key.Name+`":1}`); got != "- "+key.Name+unknown {
			t.Errorf("strict: %s", got)
		}
	}
}

func TestDocsListEveryHostKey(t *testing.T) {
	page, err := os.ReadFile("../../docs/types.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, key := range hostkeys.All {
		_, rest, _ := strings.Cut(string(page), "| "+key.Host+" |")
		if line, _, _ := strings.Cut(rest, "\n"); !strings.Contains(line, "`"+key.Name+"`") {
			t.Errorf("%s's %s is not listed", key.Host, key.Name)
		}
	}
}

func TestBlanksAreAbsentOnlyWhereTheyAreRefused(t *testing.T) {
	for sent, want := range map[string]string{
		`{"query":"a","limit":"","filters":"null"}`:                           "{a 20 []}",
		`{"query":"null","filters":[{"op":"eq","value":"null","weight":""}]}`: "{null 20 [{ eq null 0}]}",
		`{"query":"a","filters":"[{\"op\":\"eq\",\"weight\":\"\"}]"}`:         "{a 20 [{ eq  0}]}",
		`{"query":"","limit":""}`:                                             `- query: must have at least 1 character, got ""`,
		`{"limit":"","limt":1}`:                                               "- limt: unknown argument; did you mean \"limit\"?\n- query: is required",
		`{"query":"a","limit":"","limit":""}`:                                 "- limit: is given more than once",
		`{"query":"a","limit":" "}`:                                           `- limit: must be an integer, got " "`,
		`{"query":"a","limit":"none"}`:                                        `- limit: must be an integer, got "none"`,
		`{"query":"a","filters":[""]}`:                                        `- filters[0]: must be an object, got ""`,
		`{"query":"a","filters":[{"op":""}]}`:                                 `- filters[0].op: must be one of "eq", "lt", "gt", got ""`,

		// There are more blanks than a report has lines.
		`{"query":"a","filters":[` + strings.Repeat(`{"op":"eq","weight":""},`, 30) + `{"op":"lt"}]}`: "{a 20 [" + strings.Repeat("{ eq  0} ", 30) + "{ lt  0}]}",
	} {
		if got := decodeTwice(mcpjson.Repair, sent); got != want {
			t.Errorf("%s:\n got %s\nwant %s", sent, got, want)
		}
	}
	if got := decodeTwice(mcpjson.Strict, `{"query":"a","limit":""}`); got != `- limit: must be an integer, got ""` {
		t.Errorf("strict: %s", got)
	}
	if got := decodeTwice(mcpjson.Text, `{"query":"a","limit":"null","filters":"null"}`); got != "{a 20 []}" {
		t.Errorf("text: %s", got)
	}
}

func TestEmptyArrayIsAnEmptyObject(t *testing.T) {
	raw := func(d *mcpjson.Decoder) any { return string(d.Raw("object")) }
	for _, c := range []struct {
		read       reader
		sent, want string
	}{
		{readers["object"], `[]`, "map[]"},
		{readers["counts"], `[ ]`, "map[]"},
		{raw, `[]`, "{}"},
		{readers["shape"], `[]`, `x.type: is required, and must be one of "dot", "box"`},
		{readers["counts"], `[1]`, "x: must be an object, got an array"},
	} {
		if got := decodeX(mcpjson.Repair, c.sent, c.read); got != c.want {
			t.Errorf("%s: got %s, want %s", c.sent, got, c.want)
		}
		if got := decodeX(mcpjson.Strict, c.sent, c.read); got != "x: must be an object, got an array" {
			t.Errorf("strict %s: %s", c.sent, got)
		}
	}
	if got := decodeTwice(mcpjson.Repair, `[]`); got != "- query: is required" {
		t.Errorf("as the arguments: %s", got)
	}
}
