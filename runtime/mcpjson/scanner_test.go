package mcpjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
	"unsafe"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

var seedTexts = []string{
	``, ` `, `null`, `nul`, `true`, `falsey`, `0`, `-0`, `01`, `1.`, `.5`, `1e`, `1E+2`, `-`, `5.0`, `1e999`,
	`9223372036854775807`, `-9223372036854775808`, `9223372036854775808`, `0.00120e4`,
	`""`, `"a\"b\\c\/\b\f\n\r\t"`, `"\u00e9\ud83d\ude00"`, `"\ud83d"`, `"\ude00\ud83dx"`, `"\u12"`, `"\x"`, `"abc`,
	`"àé ñ ü привет мир, éééééééé"`, "\"12345\xc0\x80 \xc1\xbf \xc2\x80 \xdf\xbf 1234567\"", `-12.0625`, `0.3`, `123456789.1234`,
	"\"a\nb\"", "\"\xff\xc3\"", `"é 日本語 <&> long enough to span several words"`, "\"\u2028\"",
	`[]`, `[1,]`, `[,1]`, `[1 2]`, `{}`, `{"a":1,}`, `{"a"}`, `{a:1}`, `{"a":[{"b":null}, 2.5e-3], "\u0061b":"c"} `, `{} x`, "[\x00]",
}

// rounded gives the large integers in v as encoding/json reads them.
func rounded(v any) any {
	switch v := v.(type) {
	case int64:
		return float64(v)
	case uint64:
		return float64(v)
	case []any:
		for i := range v {
			v[i] = rounded(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = rounded(v[key])
		}
	}
	return v
}

// agreeWithStandard holds every reader and writer to encoding/json on one text.
func agreeWithStandard(t *testing.T, data []byte) {
	t.Helper()
	valid := json.Valid(data)
	var s mcpjson.Scanner
	s.Reset(data, 0)
	raw := s.Value()
	if err := s.End(); (err == nil) != valid {
		t.Fatalf("%q: Scanner says %v, encoding/json says valid=%v", data, err, valid)
	}
	if s.Reset(data, 0); s.Enter() {
		for _, ok := s.Key(); ok; _, ok = s.Key() {
			continue
		}
		if err := s.End(); (err == nil) != valid {
			t.Fatalf("%q: by keys, Scanner says %v, encoding/json says valid=%v", data, err, valid)
		}
	}
	compact, err := mcpjson.AppendCompact(nil, data)
	if (err == nil) != valid {
		t.Fatalf("%q: AppendCompact says %v", data, err)
	}

	quoted := mcpjson.AppendString(make([]byte, 0, len(data)*(len(data)%3)+len(data)%4), unsafe.String(unsafe.SliceData(data), len(data)))
	var back string
	if err := json.Unmarshal(quoted, &back); err != nil || !utf8.Valid(quoted) || back != string([]rune(string(data))) {
		t.Fatalf("AppendString(%q) = %q (%v)", data, quoted, err)
	}

	var d mcpjson.Decoder
	d.MaxDepth = 10000
	d.Reset(data, mcpjson.Strict)
	got := d.Any("")
	if !valid {
		if d.Err() == nil && len(bytes.TrimSpace(data)) > 0 {
			t.Fatalf("%q: Decoder accepts it", data)
		}
		return
	}

	var want, wantCompact any
	if json.Unmarshal(data, &want) != nil || want == nil {
		return // a number out of range, or null
	}
	if err := json.Unmarshal(compact, &wantCompact); err != nil || !utf8.Valid(compact) || !reflect.DeepEqual(wantCompact, want) {
		t.Fatalf("AppendCompact(%q) = %q", data, compact)
	}
	if err := d.Err(); err != nil && !strings.Contains(err.Error(), "more than once") || err == nil && !reflect.DeepEqual(rounded(got), want) {
		t.Fatalf("%q: Decoder gives %#v, %v; want %#v", data, got, err, want)
	}
	if text, ok := raw.Text(); ok != (raw.Kind() == mcpjson.String) || ok && text != want {
		t.Fatalf("%q: Text gives %q, %v", data, text, ok)
	}
	if raw.Kind() == mcpjson.Number && !bytes.ContainsAny(raw[:max(len(raw)-4, 0)], "eE") {
		exact, _ := new(big.Rat).SetString(string(raw))
		fits := exact.IsInt() && exact.Num().IsInt64()
		if n, ok := raw.Int(); ok != fits || ok && n != exact.Num().Int64() {
			t.Fatalf("%q: Int gives %d, %v", data, n, ok)
		}
	}

	var e mcpjson.Encoder
	e.Any(want, nil)
	var standard bytes.Buffer
	encoder := json.NewEncoder(&standard)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(want); err != nil {
		t.Fatal(err)
	}
	if e.Err() == nil && string(e.Bytes())+"\n" != standard.String() || e.Err() != nil && len(data) < 2000 {
		t.Fatalf("%q: Encoder writes %s (%v), encoding/json %s", data, e.Bytes(), e.Err(), &standard)
	}
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	for _, text := range seedTexts {
		f.Add([]byte(text))
	}
	f.Fuzz(agreeWithStandard)
}

func TestSplicedTextsAgreeWithEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 30000 {
		a, b := seedTexts[random.IntN(len(seedTexts))], seedTexts[random.IntN(len(seedTexts))]
		at, from := random.IntN(len(a)+1), random.IntN(len(b)+1)
		piece := b[from : from+random.IntN(len(b)-from+1)]
		agreeWithStandard(t, []byte(a[:at]+piece+a[min(at+random.IntN(2), len(a)):]))
	}
}

func TestLongStringsSurviveEveryBufferSize(t *testing.T) {
	var d mcpjson.Decoder
	var kept, wanted []string
	for _, unit := range []string{"plain text ", "é\"\n", "\x01", "\xff\\"} {
		for _, n := range []int{0, 1, 7, 500, 2040, 3000, 100000} {
			text := strings.Repeat(unit, n)
			quoted := string(mcpjson.AppendString(nil, text))
			d.Reset([]byte("["+quoted+","+quoted+"]"), mcpjson.Strict)
			for items := d.Array(); items.Next(); {
				kept, wanted = append(kept, d.String()), append(wanted, string([]rune(text)))
			}
			if err := d.Err(); err != nil {
				t.Fatal(err)
			}
		}
	}
	for i := range kept {
		if kept[i] != wanted[i] {
			t.Errorf("string %d, of %d bytes, came back changed", i, len(wanted[i]))
		}
	}
}

func TestNestingPastTheLimitIsRefused(t *testing.T) {
	var s mcpjson.Scanner
	for depth, want := range map[int]error{256: nil, 257: mcpjson.ErrTooDeep, 100000: mcpjson.ErrTooDeep} {
		s.Reset([]byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)), 256)
		s.Value()
		if err := s.End(); !errors.Is(err, want) {
			t.Errorf("depth %d: got %v, want %v", depth, err, want)
		}
	}
}

func TestScannerDoesNotAllocate(t *testing.T) {
	data := []byte(`{"id":1,"m\u0065thod":"a\nb","params":{"x":[1,2,{"y":null}]}}`)
	var s mcpjson.Scanner
	allocs := testing.AllocsPerRun(10, func() {
		s.Reset(data, 8)
		s.Enter()
		for _, ok := s.Key(); ok; _, ok = s.Key() {
			s.Value()
		}
		if err := s.End(); err != nil {
			t.Fatal(err)
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func TestRawToleratesWrongKinds(t *testing.T) {
	for _, r := range []mcpjson.Raw{nil, []byte(`true`), []byte(`{"a"`), []byte(`[`)} {
		_, isText := r.Text()
		_, isInt := r.Int()
		if r.Get("a").Get("b") != nil || isText || isInt {
			t.Errorf("%s has a value", r)
		}
		for name := range r.Members() {
			t.Errorf("%s has the member %q", r, name)
		}
		for item := range r.Elements() {
			t.Errorf("%s has the element %s", r, item)
		}
	}
}
