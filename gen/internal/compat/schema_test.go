package compat

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

func compare(t testing.TB, d direction, before, after string) []Change {
	t.Helper()
	a, err := schema.Parse([]byte(before))
	if err != nil {
		t.Fatal(err)
	}
	b, err := schema.Parse([]byte(after))
	if err != nil {
		t.Fatal(err)
	}
	r := &report{budget: baseBudget}
	newComparison(r, d).schemas(nil, a, b)
	return r.changes
}

func breaks(changes []Change) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return c.Breaking })
}

// object returns a struct's schema. A name that ends in "!" is required.
func object(namesAndSchemas ...string) string {
	var properties, required []string
	for pair := range slices.Chunk(namesAndSchemas, 2) {
		name, needed := strings.CutSuffix(pair[0], "!")
		if properties = append(properties, fmt.Sprintf("%q:%s", name, pair[1])); needed {
			required = append(required, fmt.Sprintf("%q", name))
		}
	}
	return `{"type":"object","properties":{` + strings.Join(properties, ",") + `},"required":[` + strings.Join(required, ",") + `],"additionalProperties":false}`
}

func typed(name string, keywords ...string) string {
	return "{" + strings.Join(append([]string{`"type":"` + name + `"`}, keywords...), ",") + "}"
}

func anyOf(schemas ...string) string { return `{"anyOf":[` + strings.Join(schemas, ",") + `]}` }
func arrayOf(items string) string    { return typed("array", `"items":`+items) }
func mapOf(values string) string     { return typed("object", `"additionalProperties":`+values) }
func ref(name string) string         { return `{"$ref":"#/$defs/` + name + `"}` }

func variant(name string, fields ...string) string {
	return object(append([]string{"type!", typed("string", `"enum":["`+name+`"]`)}, fields...)...)
}

func withDefs(schema string, namesAndSchemas ...string) string {
	var defs []string
	for pair := range slices.Chunk(namesAndSchemas, 2) {
		defs = append(defs, fmt.Sprintf("%q:%s", pair[0], pair[1]))
	}
	return strings.TrimSuffix(schema, "}") + `,"$defs":{` + strings.Join(defs, ",") + "}}"
}

var text, integer, number, null = typed("string"), typed("integer"), typed("number"), typed("null")

func tree(name, value string) string {
	return withDefs(object("root", ref(name)), name, object("value!", value, "kids", arrayOf(ref(name))))
}

func TestArgumentsMayWidenAndResultsMayNarrow(t *testing.T) {
	circle, square := variant("circle", "r!", number), variant("square", "side!", number)
	for name, pair := range map[string][2]string{ // the narrower, and the wider
		"type":              {integer, number},
		"any":               {text, `{}`},
		"nullable":          {text, anyOf(text, null)},
		"nullable union":    {anyOf(circle, square), anyOf(circle, square, null)},
		"enum":              {typed("string", `"enum":["a"]`), typed("string", `"enum":["b","a"]`)},
		"enum or none":      {typed("string", `"enum":["a"]`), text},
		"enum within range": {typed("integer", `"enum":[1,2]`), typed("integer", `"minimum":1`, `"maximum":5`)},
		"enum in pattern":   {typed("string", `"enum":["ab"]`), typed("string", `"pattern":"^a"`, `"maxLength":2`)},
		"minimum":           {typed("integer", `"minimum":0`), integer},
		"exact maximum":     {typed("integer", `"maximum":9007199254740992`), typed("integer", `"maximum":9007199254740993`)},
		"tiny step":         {typed("number", `"minimum":0.10000000000000000001`), typed("number", `"minimum":0.1`)},
		"exclusive":         {typed("number", `"exclusiveMinimum":0`), typed("number", `"minimum":0`)},
		"multipleOf":        {typed("number", `"multipleOf":0.3`), typed("number", `"multipleOf":0.1`)},
		"minLength":         {typed("string", `"minLength":1`), text},
		"maxLength":         {typed("string", `"maxLength":5`), typed("string", `"maxLength":6`)},
		"pattern or none":   {typed("string", `"pattern":"a"`), text},
		"pattern":           {typed("string", `"pattern":"^[a-z]{1,8}$"`), typed("string", `"pattern":"^[a-z0-9]+$"`)},
		"format or none":    {typed("string", `"format":"email"`), text},
		"format":            {typed("string", `"format":"uri"`), typed("string", `"format":"uri-reference"`)},
		"bytes":             {typed("string", `"contentEncoding":"base64"`), text},
		"items":             {arrayOf(integer), arrayOf(number)},
		"maxItems":          {typed("array", `"maxItems":2`), typed("array")},
		"uniqueItems":       {typed("array", `"uniqueItems":true`), typed("array")},
		"map values":        {mapOf(integer), mapOf(anyOf(integer, null))},
		"map keys":          {typed("object", `"propertyNames":`+typed("string", `"pattern":"^[0-9]+$"`)), typed("object")},
		"required":          {object("a!", text), object("a", text)},
		"variant":           {anyOf(circle, square), anyOf(square, variant("line"), circle)},
		"struct to union":   {circle, anyOf(square, circle)},
		"within a variant":  {anyOf(circle, variant("square", "side!", integer)), anyOf(square, circle)},
		"recursion":         {tree("Node", integer), tree("pkg.Tree", number)},
		"beside a $ref": {
			withDefs(object("l", `{"$ref":"#/$defs/L","minItems":1}`), "L", arrayOf(ref("L"))),
			withDefs(object("l", ref("L")), "L", arrayOf(ref("L"))),
		},
	} {
		t.Run(name, func(t *testing.T) {
			narrow, wide := pair[0], pair[1]
			for _, c := range []struct {
				direction
				before, after string
				want          bool
			}{{arguments, narrow, wide, false}, {arguments, wide, narrow, true}, {results, narrow, wide, true}, {results, wide, narrow, false}} {
				if changes := compare(t, c.direction, c.before, c.after); changes == nil || breaks(changes) != c.want {
					t.Errorf("%s from %s to %s: got %v, want a change with Breaking %v", c.whole, c.before, c.after, changes, c.want)
				}
			}
		})
	}
}

func TestUnrelatedSchemasBreakEitherWay(t *testing.T) {
	for _, pair := range [][2]string{
		{text, integer},
		{arrayOf(text), text},
		{typed("string", `"format":"date"`), typed("string", `"format":"date-time"`)},
		{typed("string", `"pattern":"^a"`), typed("string", `"pattern":"^b"`)},
		{typed("string", `"pattern":"(?=a)"`), typed("string", `"pattern":"(?=b)"`)},
		{typed("number", `"multipleOf":2`), typed("number", `"multipleOf":3`)},
		{object("a", text), object("b", text)},
		{anyOf(variant("a"), variant("b")), anyOf(variant("a"), variant("c"))},
		{typed("object", `"minProperties":1`), typed("object")},
	} {
		for _, d := range []direction{arguments, results} {
			if !breaks(compare(t, d, pair[0], pair[1])) || !breaks(compare(t, d, pair[1], pair[0])) {
				t.Errorf("%s: %s and %s pass as compatible", d.whole, pair[0], pair[1])
			}
		}
	}
}

func TestOtherSpellingsAreNoChange(t *testing.T) {
	point := object("x!", integer)
	for _, pair := range [][2]string{
		{object("a", text, "b", integer), object("b", integer, "a", text)},
		{object("from", point, "to", point), withDefs(object("from", ref("Point"), "to", ref("Point")), "Point", point)},
		{tree("A", text), tree("B", text)},
		{typed("integer", `"exclusiveMinimum":0`, `"exclusiveMaximum":10`), typed("integer", `"minimum":1`, `"maximum":9.5`)},
		{typed("integer", `"minimum":-128`, `"exclusiveMinimum":-3.5`), typed("integer", `"minimum":-3`)},
		{typed("number", `"enum":[1,100]`, `"default":1`), typed("number", `"enum":[1e2,1.0]`, `"default":1.0`)},
		{typed("string", `"minLength":0`), text},
		{`{}`, `true`},
		{`{"default":{"a":0.50,"b":[-0]},"x-y":{"a":1,"b":2}}`, `{"x-y":{"b":2,"a":1},"default":{"b":[0],"a":5e-1}}`},
		{anyOf(object("a", text), object("b", text)), anyOf(object("a", text), object("b", text))},
	} {
		for _, d := range []direction{arguments, results} {
			if changes := compare(t, d, pair[0], pair[1]); changes != nil {
				t.Errorf("%s from %s to %s: got %v", d.whole, pair[0], pair[1], changes)
			}
		}
	}
}

func TestFieldsComeAndGo(t *testing.T) {
	for _, c := range []struct {
		direction
		before, after string
		want          Change
	}{
		{arguments, object(), object("a", text), Change{Message: "argument a: added"}},
		{arguments, object(), object("a!", text), Change{Breaking: true, Message: "argument a: added, and required"}},
		{arguments, object("a.b", text), object(), Change{Breaking: true, Message: `argument ["a.b"]: removed`}},
		{results, object(), object("a!", text), Change{Message: "result field a: added"}},
		{results, object("a", text), object(), Change{Breaking: true, Message: "result field a: removed"}},
		{results, tree("A", integer), tree("A", text), Change{Breaking: true, Message: "result field root.value: type changed from integer to string"}},
		{
			arguments, object("s", arrayOf(anyOf(variant("a", "m", mapOf(number)), variant("b")))), object("s", arrayOf(anyOf(variant("a", "m", mapOf(integer)), variant("b")))),
			Change{Breaking: true, Message: "argument s[](type=a).m{}: type changed from number to integer"},
		},
	} {
		if got := compare(t, c.direction, c.before, c.after); !slices.Equal(got, []Change{c.want}) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
}

// doubling has 2^depth paths to its leaf.
func doubling(depth int, leaf string) string {
	defs := []string{"T0", object("leaf", leaf)}
	for i := range depth {
		below := ref(fmt.Sprint("T", i))
		defs = append(defs, fmt.Sprint("T", i+1), object("l", below, "r", anyOf(below, null)))
	}
	return withDefs(object("top", ref(fmt.Sprint("T", depth))), defs...)
}

func TestASharedTypeIsComparedOnce(t *testing.T) {
	changes := compare(t, arguments, doubling(200, number), doubling(200, integer))
	if len(changes) != 1 || !changes[0].Breaking || !strings.HasPrefix(changes[0].Message, "argument ….l.l") {
		t.Errorf("got %v, want one breaking change", changes)
	}
}

func BenchmarkSchemas(b *testing.B) {
	for _, types := range []int{100, 1000, 10_000} {
		before, after := doubling(types, number), doubling(types, integer)
		b.Run(fmt.Sprint(types), func(b *testing.B) {
			for b.Loop() {
				compare(b, arguments, before, after)
			}
		})
	}
}

// ring is a cycle of n types. Two rings pair up in as many ways as the least
// common multiple of their lengths.
func ring(n int) string {
	var defs []string
	for i := range n {
		defs = append(defs, fmt.Sprint("T", i), object("next", ref(fmt.Sprint("T", (i+1)%n))))
	}
	return withDefs(object("top", ref("T0")), defs...)
}

func TestSchemasThatPairUpInTooManyWaysCountAsBreaking(t *testing.T) {
	if changes := compare(t, arguments, ring(30), ring(31)); changes != nil {
		t.Errorf("small rings gave %v", changes)
	}
	changes := compare(t, arguments, ring(3000), ring(3001))
	if len(changes) != 1 || !changes[0].Breaking || !strings.HasPrefix(changes[0].Message, "too intricate") {
		t.Errorf("got %v", changes)
	}
}

func TestAReportStaysWithinItsBudget(t *testing.T) {
	var fields []string
	for i := range 2000 {
		fields = append(fields, fmt.Sprint(i, strings.Repeat("x", 10)), text)
	}
	long := strings.Repeat("n", 100_000) // in the path of every change
	changes, size := compare(t, arguments, object(long, object(fields...)), object(long, object())), 0
	for _, c := range changes {
		size += len(c.Message)
	}
	if last := changes[len(changes)-1]; size > baseBudget || !strings.HasPrefix(last.Message, "too intricate") {
		t.Errorf("%d bytes, ending in %.40s", size, last.Message)
	}
}

func TestLaterPatternsGetFewerSteps(t *testing.T) {
	const harder = `^(a|b)*a(a|b){8}$`
	if !new(report).patternWithin(harder, harder+"|c") {
		t.Fatal("the first proof failed")
	}
	spent := &report{proofSteps: maxReportSteps}
	if spent.patternWithin(harder, harder+"|c") || !spent.patternWithin(`^[a-z]+$`, `^\w+$`) {
		t.Errorf("after its steps were spent, a report found %v", spent.proofs)
	}
}
