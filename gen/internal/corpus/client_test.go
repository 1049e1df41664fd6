package corpus

import (
	"encoding/base64"
	"encoding/json"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpgen/mcpgen/gen"
	"github.com/mcpgen/mcpgen/gen/internal/corpus/client"
	"github.com/mcpgen/mcpgen/runtime/mcp"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
	"github.com/mcpgen/mcpgen/runtime/mcptest"
)

func TestClientFromTheRunningServerIsTheOneFromSource(t *testing.T) {
	server := mcp.NewServer(mcp.Options{Name: "corpus", PageSize: 7})
	RegisterMCP(server, new(Relay))
	m, _, err := gen.DescribeRunning(t.Context(), mcptest.Connect(t, server, nil))
	if err != nil {
		t.Fatal(err)
	}
	result, err := m.Client("client")
	if err != nil || result.Diagnostics != nil {
		t.Fatal(result, err)
	}
	if diff := cmp.Diff(string(result.Files[0].Old), string(result.Files[0].New)); diff != "" {
		t.Errorf("run go generate; the client differs:\n%s", diff)
	}
}

// Each value is sent twice: as JSON, and as the client's own type. The tool
// returns what it got, so the client must return all that the first call did.
func TestValuesComeBackEqualThroughAGeneratedClient(t *testing.T) {
	eachTool(t, true, func(t *testing.T, tool *tool) {
		method := clientMethod(t, tool)
		schema, g, compared := compile(t, tool.Input), newInstances(tool.random), 0
		for i := 0; compared < rounds/8; i++ {
			if i == 10*rounds {
				t.Fatalf("only %d values could be compared", compared)
			}
			sent, in := marshal(t, g.of(schema, 0)), []reflect.Value{reflect.ValueOf(t.Context())}
			if method.Type().NumIn() == 2 {
				if in = append(in, reflect.New(method.Type().In(1)).Elem()); !set(in[1], sent) {
					continue
				}
			}
			if result, failure := tool.call(t, sent, nil); failure == "" && checkResult(t, method, in, result) {
				compared++
			}
		}
	})
}

func TestGeneratedClientReadsEveryResult(t *testing.T) {
	eachTool(t, false, func(t *testing.T, tool *tool) {
		method := clientMethod(t, tool)
		in, compared := []reflect.Value{reflect.ValueOf(t.Context())}, 0
		for schema, g := compile(t, tool.Input), newInstances(tool.random); len(in) < method.Type().NumIn(); {
			args, sent := reflect.New(method.Type().In(1)).Elem(), marshal(t, g.of(schema, 0))
			if schema.Validate(parse(t, sent)) == nil && set(args, sent) {
				in = append(in, args)
			}
		}
		eachResult(t, tool, func(_ reflect.Value, result mcpjson.Raw) {
			if checkResult(t, method, in, result) {
				compared++
			}
		})
		if compared < rounds/20 {
			t.Errorf("only %d results could be compared", compared)
		}
	})
}

func clientMethod(t *testing.T, tool *tool) reflect.Value {
	c := client.New(mcptest.Connect(t, tool.server, nil))
	return reflect.ValueOf(c).MethodByName(strings.ToUpper(tool.Name[:1]) + tool.Name[1:])
}

// checkResult calls a method of the client, which must return the value of result.
// It reports false, and makes no call, if the method's type cannot hold that.
func checkResult(t *testing.T, method reflect.Value, in []reflect.Value, result mcpjson.Raw) bool {
	t.Helper()
	if wrapped := result.Get("result"); wrapped != nil {
		result = wrapped
	}
	want := reflect.New(method.Type().Out(0)).Elem()
	if !set(want, result) {
		return false
	}
	out := method.Call(in)
	if err, _ := out[1].Interface().(error); err != nil {
		t.Fatalf("with %+v, for %s: %v", in[1:], result, err)
	}
	if diff := cmp.Diff(want.Interface(), out[0].Interface(), exactIntegers); diff != "" {
		t.Fatalf("with %+v, for %s:\n%s", in[1:], result, diff)
	}
	return true
}

// variants are the types of the client's unions, each with its tag, if it has one.
var variants = []struct {
	value any
	tag   string
}{
	{client.Circle{}, "circle"}, {client.Group{}, "group"}, {client.Blank{}, "blank"},
	{client.CircleResult{}, "circle"}, {client.GroupResult{}, "group"},
	{client.TermString(""), ""}, {client.TermNumber(0), ""}, {client.TermBoolean(false), ""},
	{client.Terms{}, ""}, {client.ByName{}, ""}, {client.ByID{}, ""}, {client.Whole{}, ""},
	{client.TermsResult{}, ""}, {client.ByNameResult{}, ""}, {client.ByIDResult{}, ""}, {client.WholeResult{}, ""},
}

// set is a decoder by reflection, which shares nothing with the generated ones.
// It reports false if v cannot hold the value exactly.
func set(v reflect.Value, r mcpjson.Raw) bool {
	null := r.Kind() == mcpjson.Null
	switch _, isTime := v.Interface().(time.Time); {
	case strings.HasPrefix(v.Type().Name(), "Optional["):
		v.FieldByName("Null").SetBool(null)
		v.FieldByName("Valid").SetBool(!null)
		return null || set(v.FieldByName("Value"), r)
	case null:
		return true
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return set(v.Elem(), r)
	case v.Kind() == reflect.Interface && v.NumMethod() > 0:
		return setVariant(v, r)
	case v.Type() == reflect.TypeFor[[]byte]():
		text, _ := r.Text()
		data, err := base64.StdEncoding.DecodeString(text)
		v.SetBytes(data)
		return err == nil
	case v.Kind() == reflect.Struct && !isTime:
		return setFields(v, r, "")
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		for item := range r.Elements() {
			if v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem()))); !set(v.Index(v.Len()-1), item) {
				return false
			}
		}
		return r.Kind() == mcpjson.Array
	case v.Kind() == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for key, item := range r.Members() {
			value := reflect.New(v.Type().Elem()).Elem()
			if !set(value, item) {
				return false
			}
			v.SetMapIndex(reflect.ValueOf(key), value)
		}
		return r.Kind() == mcpjson.Object
	}
	exact, isNumber := new(big.Rat).SetString(string(r))
	if isNumber && exact.IsInt() && (v.CanInt() || v.CanUint()) {
		r = mcpjson.Raw(exact.Num().String()) // encoding/json refuses 5.0
	}
	if json.Unmarshal(r, v.Addr().Interface()) != nil {
		return false
	}
	if v.CanFloat() {
		kept, _ := new(big.Rat).SetString(strconv.FormatFloat(v.Float(), 'g', -1, 64))
		return kept.Cmp(exact) == 0
	}
	return true
}

func setFields(v reflect.Value, object mcpjson.Raw, tag string) bool {
	fields := map[string]reflect.Value{}
	for field, value := range v.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		fields[name] = value
	}
	for name, member := range object.Members() {
		if field, known := fields[name]; name != tag && (!known || !set(field, member)) {
			return false
		}
	}
	return object.Kind() == mcpjson.Object
}

func setVariant(union reflect.Value, r mcpjson.Raw) bool {
	for _, variant := range variants {
		v := reflect.New(reflect.TypeOf(variant.value)).Elem()
		switch tag, _ := r.Get("kind").Text(); {
		case !v.Type().Implements(union.Type()) || variant.tag != tag || lacksRequired(v, r):
		case tag != "" && setFields(v, r, "kind"), tag == "" && set(v, r):
			union.Set(v)
			return true
		}
	}
	return false
}

func lacksRequired(v reflect.Value, object mcpjson.Raw) bool {
	if v.Kind() != reflect.Struct {
		return false
	}
	for field := range v.Type().Fields() {
		if name := field.Tag.Get("json"); !strings.Contains(name, ",") && object.Get(name) == nil {
			return true
		}
	}
	return false
}
