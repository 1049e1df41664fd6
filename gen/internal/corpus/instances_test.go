package corpus

import (
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// samples are the values that instances are built from. They lie on and beside
// the corpus's bounds, and stay clear of the departures in docs/types.md.
var samples = func() (list []any) {
	for n := range strings.FieldsSeq(`0 -0 1 -1 2 3 5 5.0 6 -2 1e2 101 126 127 128 -128 -129 255 256 32767 32768 65535 65536
		2147483647 2147483648 -2147483649 4294967295 4294967296 9007199254740995 9223372036854775807 -9223372036854775808
		0.3 0.35 2.4 2.5 -1.5 -1.6 5.5 1.00000000000000000001 1e-7 25E-1`) {
		list = append(list, json.Number(n))
	}
	for s := range strings.SplitSeq(`|a|ab|abc|abcd|abcde|abcdef|日本語|😀😀😀😀|A|a,b|red|RED|green|open|Open|closed|stale|low|high|circle|group|blank|`+
		`5|-5|12|+5|5.0|1e2|2.5|.5|true|false|True|null|"x"|"é\n"|[]|{}|[1]|AQID|AQI=|AQI|!!!!|0|90s|1h30m|1.5µs|-1m|1d|1 h|h|`+
		`2026-01-31|2026-02-30|2026-1-31|2026-01-31T09:30:00Z|2026-01-31t09:30:00.25+05:30|2026-01-31T09:30:00|2026-01-31 09:30:00Z|`+
		`2026-01-31T24:00:00Z|09:30:00Z|09:30:00|9:30:00Z|P1D|PT1H30M|P2W|P1H|PT|a@example.com|a@|a b@example.com|example.com|-a.com|`+
		`192.0.2.1|192.0.2.256|::1|1::2::3|(|123e4567-e89b-12d3-a456-426614174000|123e4567-e89b|https://example.com/a?b#c|//example.com`, "|") {
		list = append(list, s)
	}
	return append(list, "line\nbreak <&> \\ \u2028", true, false, nil, []any{}, map[string]any{},
		[]any{json.Number("1"), "a"}, []any{json.Number("1"), json.Number("1.0")}, map[string]any{"a": []any{nil}})
}()

// An instances makes JSON values that follow a schema, but for a few slips.
type instances struct {
	*rand.Rand
	fitting map[*jsonschema.Schema][]any
	slip    float64 // the chance at each step
}

func newInstances(random *rand.Rand) *instances {
	return &instances{Rand: random, fitting: map[*jsonschema.Schema][]any{}}
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

func (g *instances) slips() bool { return g.Float64() < g.slip }

func (g *instances) of(s *jsonschema.Schema, depth int) any {
	var types []string
	if s.Types != nil {
		types = s.Types.ToStrings()
	}
	items := s.Items2020
	values, _ := s.AdditionalProperties.(*jsonschema.Schema)
	length := g.IntN(max(4-depth/2, 1))
	switch {
	case depth > 0 && g.slips():
		return pick(g.Rand, samples)
	case s.Ref != nil:
		return g.of(s.Ref, depth)
	case s.AnyOf != nil:
		return g.of(pick(g.Rand, s.AnyOf), depth)
	case items != nil:
		if s.MinItems != nil && !g.slips() {
			length = max(length, *s.MinItems)
		}
		if s.MaxItems != nil && !g.slips() {
			length = min(length, *s.MaxItems)
		}
		list := []any{}
		for range length {
			list = append(list, g.of(items, depth+1))
		}
		return list
	case values != nil:
		object, keys := map[string]any{}, s.PropertyNames
		for range length {
			key, _ := pick(g.Rand, samples).(string)
			if keys != nil && !g.slips() {
				key, _ = g.of(keys, 0).(string)
			}
			object[key] = g.of(values, depth+1)
		}
		return object
	case slices.Contains(types, "object") && (s.AdditionalProperties != nil || s.Properties != nil):
		object := map[string]any{}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			if required := slices.Contains(s.Required, name); required && !g.slips() || !required && g.IntN(2+depth) == 0 {
				value := g.of(s.Properties[name], depth+1)
				if g.slips() {
					name = strings.ToUpper(name)
				}
				object[name] = value
			}
		}
		return object
	}
	if g.fitting[s] == nil {
		g.fitting[s] = slices.DeleteFunc(slices.Clone(samples), func(v any) bool { return s.Validate(v) != nil })
	}
	return pick(g.Rand, g.fitting[s])
}

// fill sets v to a random value, which may break any constraint.
func fill(random *rand.Rand, v reflect.Value, depth int) {
	if random.IntN(5) == 0 || depth > 8 {
		return
	}
	if v.CanSet() {
		if special, ok := specialValue(random, v.Type(), depth); ok {
			v.Set(reflect.ValueOf(special))
			return
		}
	} else if v.Kind() != reflect.Struct {
		return
	}
	switch n := random.IntN(3); {
	case v.CanInt():
		v.SetInt(int64(random.Uint64()) >> random.IntN(64))
	case v.CanUint():
		v.SetUint(random.Uint64() >> random.IntN(65))
	case v.CanFloat():
		v.SetFloat(random.NormFloat64() * math.Pow10(random.IntN(50)-25))
	case v.Kind() == reflect.Bool:
		v.SetBool(n > 0)
	case v.Kind() == reflect.String:
		text, _ := pick(random, samples).(string)
		v.SetString(text + pick(random, []string{"", "", "\x00\t", "é"}))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(random, v.Elem(), depth+1)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(random, v.Field(i), depth+1)
		}
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range n {
			key, item := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			fill(random, key, 0)
			fill(random, item, depth+1)
			v.SetMapIndex(key, item)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			fill(random, v.Index(i), depth+1)
		}
	}
}

// specialValue makes a value of a type that reflection alone would get wrong.
func specialValue(random *rand.Rand, t reflect.Type, depth int) (any, bool) {
	switch t {
	case reflect.TypeFor[time.Time]():
		return time.Unix(random.Int64N(1<<33), random.Int64N(1e9)).In(time.FixedZone("", 1800*random.IntN(9))), true
	case reflect.TypeFor[json.Number]():
		return samples[random.IntN(40)], true
	case reflect.TypeFor[json.RawMessage]():
		return json.RawMessage(pick(random, []string{"1.50", ` { "a" : [ "b c" ] }`, "null"})), true
	case reflect.TypeFor[*big.Int]():
		return new(big.Int).Lsh(big.NewInt(random.Int64()), 40), true
	case reflect.TypeFor[Boxed]():
		return Boxed{"text"}, true
	case reflect.TypeFor[any]():
		return pick(random, []any{1, "a", 2.5, []string{"b"}, map[string]any{"z": nil, "a": []any{true}}, Point{1, 2}, []int16{3}}), true
	case reflect.TypeFor[Term]():
		list, by := new(Terms), new(ByName)
		fill(random, reflect.ValueOf(list).Elem(), depth+1)
		fill(random, reflect.ValueOf(by).Elem(), depth+1)
		return pick(random, []Term{Word("a"), new(Word("b")), Amount(2.5), Switch(true), *list, (*Terms)(nil), ByID{ID: 1}, by, Whole{}}), true
	case reflect.TypeFor[Shape]():
		group := new(Group)
		fill(random, reflect.ValueOf(group).Elem(), depth+1)
		return pick(random, []Shape{Circle{-1}, &Circle{2}, (*Circle)(nil), Blank{}, group}), true
	}
	return nil, false
}
