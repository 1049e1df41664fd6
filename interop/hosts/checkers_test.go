package hosts

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jspattern"
	"github.com/mcpgen/mcpgen/internal/jspattern/patterntest"
	"github.com/mcpgen/mcpgen/interop/internal/judge"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// verdicts returns what a checker of checkers.cjs says of each item.
func verdicts[T any](t *testing.T, checker string, items []T) []string {
	t.Helper()
	installed(t, "openai")
	cmd := judge.Node(t, judge.Path("interop/hosts/checkers.cjs"), checker)
	cmd.Stdin, cmd.Stderr = strings.NewReader(encode(items)), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	var answers []string
	if err := json.Unmarshal(out, &answers); err != nil || len(answers) != len(items) {
		t.Fatalf("%d answers for %d items: %v", len(answers), len(items), err)
	}
	return answers
}

func TestWhatOpenAIStrictConvertsPassesOpenAIsChecker(t *testing.T) {
	var names []string
	var converted, full []mcpjson.Raw
	total := 0
	for _, name := range append(examples(), "corpus") {
		own, portable := listed(t, stdio(name, "--schemas", "full")), listed(t, stdio(name, "--schemas", "portable"))
		strict := listed(t, stdio(name, "--schemas", "openai-strict"))
		for _, toolName := range slices.Sorted(maps.Keys(strict)) {
			if total++; string(strict[toolName].schema) == string(portable[toolName].schema) {
				t.Logf("%s's %s stays portable", name, toolName)
				continue
			}
			names = append(names, name+"'s "+toolName)
			converted, full = append(converted, strict[toolName].schema), append(full, own[toolName].schema)
		}
	}
	for i, verdict := range verdicts(t, "strict", converted) {
		if verdict != "" {
			t.Errorf("%s: %s\n%s", names[i], verdict, converted[i])
		}
	}
	refused := slices.DeleteFunc(verdicts(t, "strict", full), func(verdict string) bool { return !strings.HasPrefix(verdict, "threw") })
	if len(refused) == 0 || len(converted) < total/2 {
		t.Errorf("this proves little: %d of %d tools were converted, and the checker refuses %d of them under full", len(converted), total, len(refused))
	}
	t.Logf("%d of %d tools were converted; the checker refuses %d of them under full", len(converted), total, len(refused))
}

// These are schemas as other SDKs write them, which reach a server by mounting.
func TestHandWrittenSchemasPassOpenAIsCheckerOnceConverted(t *testing.T) {
	s := mcp.NewServer(mcp.Options{Schemas: "openai-strict"})
	for i, keywords := range []string{
		`"$schema":"http://json-schema.org/draft-07/schema#"`,
		`"properties":{"a":{"type":"object","properties":{"x":{"const":1}}},"b":{"type":"array","items":{"$ref":"#/properties/a"},"uniqueItems":true}}`,
		`"properties":{"a":{"allOf":[{"$ref":"#/definitions/Colour"}],"default":"red"}},"definitions":{"Colour":{"enum":["red",""]}}`,
		`"properties":{"a":{"type":["string","null"],"format":"uri","contentEncoding":"base64"}},"required":["a"]`,
		`"properties":{"a":{"type":"object","oneOf":[{"properties":{"k":{"const":"x"}}},{"properties":{"k":{"const":"y"},"n":{"$ref":"#"}}}]}}`,
		`"allOf":[{"properties":{"a":{"type":"integer"}}},{"properties":{"a":{"minimum":1},"b":{"type":"boolean"}},"required":["b"]}]`,
		`"$ref":"#/$defs/A","$defs":{"A":{"properties":{"next":{"$ref":"#/$defs/A","title":"Next"}}}}`,
	} {
		mcp.Must(s.AddTool(mcp.Tool{Name: fmt.Sprint("tool", i), InputSchema: mcpjson.Raw(`{"type":"object",` + keywords + `}`)}, idle))
	}
	answer, err := s.Handle(t.Context(), []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`))
	var schemas []mcpjson.Raw
	for listed := range mcpjson.Raw(answer).Get("result").Get("tools").Elements() {
		schemas = append(schemas, listed.Get("inputSchema"))
	}
	if len(schemas) != len(s.Tools()) {
		t.Fatalf("got %s, %v", answer, err)
	}
	for i, verdict := range verdicts(t, "strict", schemas) {
		if verdict != "" {
			t.Errorf("%s: %s", schemas[i], verdict)
		}
	}
}

type trial struct {
	Pattern string   `json:"pattern"`
	Texts   []string `json:"texts"`
}

func TestJavaScriptReadsPatternsAsWeSayItDoes(t *testing.T) {
	patterns, texts := patterntest.Patterns(3000), patterntest.Texts()
	var asWritten, rewritten []trial
	for _, pattern := range patterns {
		portable, _ := jspattern.Portable(pattern)
		asWritten, rewritten = append(asWritten, trial{pattern, []string{}}), append(rewritten, trial{portable, texts})
	}
	before, after := verdicts(t, "pattern", asWritten), verdicts(t, "pattern", rewritten)
	compared := 0
	for i, pattern := range patterns {
		if strings.HasPrefix(before[i], "threw") && jspattern.Rejected(pattern) == "" {
			t.Errorf("%s gets no warning, but JavaScript %s", pattern, before[i])
		}
		portable, ok := jspattern.Portable(pattern)
		if !ok || portable == pattern {
			continue
		}
		compared++
		compiled, want := regexp.MustCompile(pattern), ""
		for _, text := range texts {
			want += map[bool]string{false: "0", true: "1"}[compiled.MatchString(text)]
		}
		if after[i] != want {
			t.Errorf("%s became %s, for which JavaScript says\n%s, and Go\n%s", pattern, portable, after[i], want)
		}
	}
	if compared < len(patterns)/3 {
		t.Errorf("only %d patterns were rewritten", compared)
	}
}
