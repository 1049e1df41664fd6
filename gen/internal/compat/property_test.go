package compat

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A dice rolls one sequence, with an occasional slip. Two of one seed make
// schemas that are nearly alike.
type dice struct{ fixed, slips *rand.Rand }

func (d dice) pick(options ...string) string {
	i := d.fixed.IntN(len(options))
	if d.slips != nil && d.slips.IntN(8) == 0 {
		i = d.slips.IntN(len(options))
	}
	return options[i]
}

func (d dice) schema(depth int) string {
	const none = `"title":""`
	choices := []string{
		typed(d.pick("integer", "number"),
			d.pick(none, `"minimum":0`, `"exclusiveMinimum":0`, `"minimum":0.5`, `"minimum":1`),
			d.pick(none, `"maximum":2`, `"exclusiveMaximum":2`, `"maximum":1.5`),
			d.pick(none, none, `"multipleOf":2`, `"multipleOf":0.5`, `"enum":[1,2]`, `"enum":[0,1]`)),
		typed("string",
			d.pick(none, `"minLength":1`, `"maxLength":1`),
			d.pick(none, `"pattern":"^a"`, `"pattern":"a"`, `"enum":["a"]`, `"enum":["a","ba"]`)),
		`{}`,
	}
	if depth > 0 {
		x, y := d.schema(depth-1), d.schema(depth-1)
		a, b := variant("a", d.pick("a", "a!"), x), variant("ba", "b", y)
		choices = append(choices,
			typed("array", `"items":`+x, d.pick(none, `"minItems":1`, `"maxItems":1`, `"uniqueItems":true`)),
			d.pick(object("a", x), object("a!", x), object("a", x, "b", y), object("a", x, "b!", y), mapOf(x),
				typed("object", `"additionalProperties":`+x, `"propertyNames":`+typed("string", `"enum":["a"]`))),
			d.pick(anyOf(a, b), anyOf(b, a, null), a, anyOf(x, null)),
			ref("T"))
	}
	return d.pick(choices...)
}

func (d dice) document() string {
	return withDefs(object("a!", d.schema(2)), "T", object("a", d.schema(0), "b", ref("T")))
}

func randomValue(r *rand.Rand, depth int) any {
	scalars := []any{nil, "", "a", "b", "ba", json.Number("-1"), json.Number("0"), json.Number("0.5"), json.Number("1"), json.Number("1.75"), json.Number("2"), json.Number("3")}
	switch kind := r.IntN(5); {
	case depth == 0 || kind < 2:
		return scalars[r.IntN(len(scalars))]
	case kind == 2:
		item := randomValue(r, depth-1)
		return []any{item, item}[:r.IntN(3)]
	}
	members := map[string]any{}
	for _, key := range []string{"a", "b"} {
		if r.IntN(2) == 0 {
			members[key] = randomValue(r, depth-1)
		}
	}
	if r.IntN(3) == 0 {
		members["type"] = []string{"a", "ba"}[r.IntN(2)]
	}
	return members
}

func validator(t *testing.T, schema string) *jsonschema.Schema {
	t.Helper()
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	if err != nil {
		t.Fatal(err)
	}
	c := jsonschema.NewCompiler()
	if err := c.AddResource("urn:test", doc); err != nil {
		t.Fatal(err)
	}
	return c.MustCompile("urn:test")
}

func TestNoValueIsLostToACompatibleChange(t *testing.T) {
	r, compatible := rand.New(rand.NewPCG(1, 1)), 0
	for seed := range uint64(600) {
		before := dice{fixed: rand.New(rand.NewPCG(seed, 2))}.document()
		after := dice{rand.New(rand.NewPCG(seed, 2)), r}.document()
		// Clients of a result ignore the fields that they do not know.
		tolerant := strings.ReplaceAll(before, `,"additionalProperties":false`, "")
		for d, pair := range map[direction][2]string{arguments: {before, after}, results: {after, tolerant}} {
			if changes := compare(t, d, before, after); changes == nil || breaks(changes) {
				continue
			}
			compatible++
			sender, taker := validator(t, pair[0]), validator(t, pair[1])
			values := rand.New(rand.NewPCG(seed, 3))
			for range 400 {
				v := map[string]any{"a": randomValue(values, 2)}
				if sender.Validate(v) == nil && taker.Validate(v) != nil {
					t.Fatalf("%s: %v is lost from\n%s to\n%s", d.whole, v, before, after)
				}
			}
		}
	}
	if compatible < 100 {
		t.Errorf("only %d compatible changes were tried", compatible)
	}
}

func TestPatternsAreComparedByWhatTheyMatch(t *testing.T) {
	patterns := []string{
		``, `a`, `^a`, `a$`, `^a$`, `^a*$`, `^a+$`, `^[ab]+$`, `^(a|b)+$`, `^(ab)*$`, `^.{2}$`, `^[^a]`, `(?i)^a$`, `^[aA]$`,
		`\ba\b`, `(?m)^a$`, `^\w+$`, `\s`, `é`, `^\pL+$`, `a.b`, `(?s)a.b`,
	}
	texts := []string{""}
	for i := 0; len([]rune(texts[i])) < 4; i++ {
		for _, r := range "abAé1 \n" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	for _, inner := range patterns {
		for _, outer := range patterns {
			x, y, want := regexp.MustCompile(inner), regexp.MustCompile(outer), true
			for _, text := range texts {
				want = want && (!x.MatchString(text) || y.MatchString(text))
			}
			if got := new(report).patternWithin(inner, outer); got != want {
				t.Errorf("patternWithin(%q, %q) = %v", inner, outer, got)
			}
		}
	}
}

func TestAPatternTooHardToCompareCountsAsDifferent(t *testing.T) {
	hard := fmt.Sprintf("a[ab]{%d}$", 60)
	if new(report).patternWithin(hard, hard+"|c") {
		t.Error("got a proof, which needs 2^60 states")
	}
}
