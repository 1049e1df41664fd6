package corpus

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

const rounds = 400

// shuffled writes r with the members of its objects in a random order.
func shuffled(g *instances, e *mcpjson.Encoder, r mcpjson.Raw) {
	switch r.Kind() {
	case mcpjson.Object:
		var names []string
		for name := range r.Members() {
			names = append(names, name)
		}
		g.Shuffle(len(names), reflect.Swapper(names))
		e.BeginObject()
		for _, name := range names {
			e.Key(name)
			shuffled(g, e, r.Get(name))
		}
		e.EndObject()
	case mcpjson.Array:
		e.BeginArray()
		for item := range r.Elements() {
			shuffled(g, e, item)
		}
		e.EndArray()
	default:
		e.Raw(r)
	}
}

func TestStrictDecoderAcceptsJustWhatTheSchemaDoes(t *testing.T) {
	eachTool(t, true, func(t *testing.T, tool *tool) {
		schema, g := compile(t, acceptedBy(t, tool)), newInstances(tool.random)
		verdicts := map[bool]int{}
		for range rounds {
			g.slip = pick(g.Rand, []float64{0, 0.01, 0.05, 0.3})
			instance := g.of(schema, 0)
			var e mcpjson.Encoder
			shuffled(g, &e, marshal(t, instance))
			invalid := schema.Validate(instance)
			_, failure := tool.call(t, e.Bytes(), nil)
			if accepted := tool.relay.Got != nil; accepted != (invalid == nil) {
				t.Fatalf("%s\nvalidator: %v\ndecoder: %s", e.Bytes(), invalid, failure)
			}
			verdicts[invalid == nil]++
		}
		if tool.Name != "names" && min(verdicts[true], verdicts[false]) < rounds/50 {
			t.Errorf("the instances are too one-sided to prove much: %v", verdicts)
		}
	})
}

func TestRepairsChangeNoValidArguments(t *testing.T) {
	lenient := tools(t, false)
	for i, tool := range tools(t, true) {
		schema, g := compile(t, tool.Input), newInstances(tool.random)
		for range rounds / 4 {
			sent := marshal(t, g.of(schema, 0))
			if want, failure := tool.call(t, sent, nil); failure == "" {
				if got, failure := lenient[i].call(t, sent, nil); !bytes.Equal(got, want) {
					t.Fatalf("%s from %s:\n got %s%s\nwant %s", tool.Name, sent, got, failure, want)
				}
			}
		}
	}
}

// exactIntegers allows for an any keeping the digits that encoding/json rounds.
var exactIntegers = cmp.FilterValues(func(x, y any) bool {
	_, floatX := x.(float64)
	_, floatY := y.(float64)
	return floatX != floatY
}, cmp.Comparer(func(x, y any) bool { return rounded(x) != nil && rounded(x) == rounded(y) }))

// rounded returns a number beyond 2^53 as a float64, and anything else as nil.
func rounded(v any) any {
	f, _ := v.(float64)
	switch n := v.(type) {
	case int64:
		f = float64(n)
	case uint64:
		f = float64(n)
	}
	if math.Abs(f) < 1<<53 {
		return nil
	}
	return f
}

func TestDecodedValuesAgreeWithEncodingJSON(t *testing.T) {
	eachTool(t, true, func(t *testing.T, tool *tool) {
		if !slices.Contains(standard, tool.Name) && tool.Name != "patch" {
			return
		}
		schema, g, compared := compile(t, tool.Input), newInstances(tool.random), 0
		for i := 0; compared < rounds/8; i++ {
			if i == 10*rounds {
				t.Fatalf("only %d values could be compared", compared)
			}
			sent := marshal(t, g.of(schema, 0))
			want := reflect.New(tool.result)
			if json.Unmarshal(sent, want.Interface()) != nil {
				continue // it refuses 5.0 for an integer, for one
			}
			compared++
			_, failure := tool.call(t, sent, nil)
			compactRaw := cmp.FilterPath(func(p cmp.Path) bool { return p.String() == "Raw" },
				cmp.Transformer("compact", func(r json.RawMessage) string { return string(marshal(t, r)) }))
			if diff := cmp.Diff(want.Elem().Interface(), tool.relay.Got, compactRaw, exactIntegers, cmp.AllowUnexported(Embedding{})); diff != "" {
				t.Fatalf("%s: %s\n%s", sent, failure, diff)
			}
		}
	})
}

// eachResult has a tool return its type's zero value and then random ones.
func eachResult(t *testing.T, tool *tool, check func(value reflect.Value, result mcpjson.Raw)) {
	schema, g := compile(t, tool.Input), newInstances(tool.random)
	arguments := g.of(schema, 0)
	for schema.Validate(arguments) != nil {
		arguments = g.of(schema, 0)
	}
	for i := range rounds / 2 {
		value := reflect.New(tool.result)
		if i > 0 {
			fill(tool.random, value.Elem(), 0)
		}
		result, failure := tool.call(t, marshal(t, arguments), value.Elem().Interface())
		if failure != "" {
			t.Fatalf("%+v: %s", value.Elem(), failure)
		}
		check(value, result)
	}
}

func TestEveryResultSatisfiesItsOutputSchema(t *testing.T) {
	eachTool(t, false, func(t *testing.T, tool *tool) {
		schema := compile(t, tool.Output)
		eachResult(t, tool, func(value reflect.Value, result mcpjson.Raw) {
			// A tag's type= is its author's word on what a method writes.
			if v, ok := value.Interface().(*Bounded); ok && v.Boxed != nil && v.Boxed.Value == nil {
				return
			}
			if err := schema.Validate(parse(t, result)); err != nil {
				t.Fatalf("%s: %v", result, err)
			}
		})
	})
}

func TestEncodedValuesAgreeWithEncodingJSON(t *testing.T) {
	eachTool(t, false, func(t *testing.T, tool *tool) {
		if !slices.Contains(standard, tool.Name) {
			return
		}
		eachResult(t, tool, func(value reflect.Value, result mcpjson.Raw) {
			var standard bytes.Buffer
			encoder := json.NewEncoder(&standard)
			encoder.SetEscapeHTML(false)
			if err := encoder.Encode(value.Interface()); err != nil {
				t.Fatal(err)
			}
			if want := bytes.TrimSpace(standard.Bytes()); string(want) != "null" && !agrees(result, want) {
				t.Fatalf("\n got %s\nwant %s", result, want)
			}
		})
	})
}

// agrees compares byte for byte, except that where encoding/json has null, ours
// may have an empty value or no member.
func agrees(ours, theirs mcpjson.Raw) bool {
	switch kind := theirs.Kind(); {
	case kind == mcpjson.Null:
		return slices.Contains([]string{"", "null", "[]", "{}", `""`}, string(ours))
	case kind != ours.Kind():
		return false
	case kind == mcpjson.Array:
		return slices.EqualFunc(slices.Collect(ours.Elements()), slices.Collect(theirs.Elements()), agrees)
	case kind == mcpjson.Object:
		var got, want []string
		for name := range ours.Members() {
			got = append(got, name)
		}
		for name, value := range theirs.Members() {
			if !agrees(ours.Get(name), value) {
				return false
			}
			if ours.Get(name) != nil {
				want = append(want, name)
			}
		}
		return slices.Equal(got, want)
	}
	return bytes.Equal(ours, theirs)
}
