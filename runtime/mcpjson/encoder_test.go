package mcpjson_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestFloatsAreWrittenAsByEncodingJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var e mcpjson.Encoder
	for range 20000 {
		f := math.Round(random.NormFloat64()*1000) * math.Pow10(random.IntN(60)-30)
		values := []any{f, float32(f)}
		e.Reset()
		e.Any(values, nil)
		if want, _ := json.Marshal(values); string(e.Bytes()) != string(want) {
			t.Fatalf("got %s, want %s", e.Bytes(), want)
		}
	}
}

func TestIntegersOfEveryLengthAreWrittenAsByStrconv(t *testing.T) {
	values := []int64{math.MinInt64, math.MaxInt64}
	for n := range int64(10000) {
		values = append(values, n, n*10000, n*10001) // each half of eight digits takes every value
	}
	for power := int64(1); power < 1e18; power *= 10 {
		values = append(values, power-1, power, power+1, -power)
	}
	var e mcpjson.Encoder
	for _, n := range values {
		e.Reset()
		e.Int(n)
		e.Uint(uint64(n))
		if want := strconv.FormatInt(n, 10) + "," + strconv.FormatUint(uint64(n), 10); string(e.Bytes()) != want {
			t.Fatalf("got %s, want %s", e.Bytes(), want)
		}
	}
}

func TestStringsAreWrittenAlikeWhateverRoomIsLeft(t *testing.T) {
	for _, text := range []string{"", "a", "plain", "plain and longer", "café", "a\"b", "\xff", "\u2028", strings.Repeat("long ", 40)} {
		for nulls := range 40 {
			var e mcpjson.Encoder
			for range nulls {
				e.Null()
			}
			e.String(text)
			e.String(text)
			quoted := string(mcpjson.AppendString(nil, text))
			if want := strings.Repeat("null,", nulls) + quoted + "," + quoted; string(e.Bytes()) != want {
				t.Fatalf("got %s, want %s", e.Bytes(), want)
			}
		}
	}
}

type failing struct{}

var errBroken = errors.New("broken")

func (failing) MarshalText() ([]byte, error) { return nil, errBroken }

func TestEncodingErrorsNameThePath(t *testing.T) {
	for want, write := range map[string]func(*mcpjson.Encoder){
		"NaN is not a JSON number":    func(e *mcpjson.Encoder) { e.Float64(math.NaN()) },
		"-Inf is not a JSON number":   func(e *mcpjson.Encoder) { e.BeginQuoted(); e.Float32(float32(math.Inf(-1))); e.EndQuoted() },
		`"1x" is not a JSON number`:   func(e *mcpjson.Encoder) { e.Number("1x") },
		"unexpected end of JSON":      func(e *mcpjson.Encoder) { e.Raw([]byte(`{"a":`)) },
		"broken":                      func(e *mcpjson.Encoder) { e.Text(failing{}) },
		"not a plain JSON value":      func(e *mcpjson.Encoder) { e.Any(struct{}{}, nil) },
		"the year 10000 is outside 0": func(e *mcpjson.Encoder) { e.Date(time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)) },
	} {
		var e mcpjson.Encoder
		e.BeginObject()
		e.Key("rows")
		e.BeginArray()
		e.Raw([]byte(`{"a": ["],:", 2]}`))
		e.BeginObject()
		e.Key("a b")
		write(&e)
		e.EndObject()
		e.EndArray()
		e.EndObject()
		if err := e.Err(); err == nil || !strings.HasPrefix(err.Error(), `cannot encode the result at rows[1]["a b"]: `+want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAValueThatContainsItselfIsAnError(t *testing.T) {
	m := map[string]any{}
	m["a"], m["b"] = m, m
	var e mcpjson.Encoder
	e.Any(m, nil)
	if err := e.Err(); err == nil || !strings.Contains(err.Error(), "contains itself") || len(err.Error()) > 400 {
		t.Errorf("got %v", err)
	}
}

func TestAnUnclosedValueIsAnError(t *testing.T) {
	var e mcpjson.Encoder
	if e.BeginArray(); e.Err() == nil {
		t.Error("no error")
	}
}

func TestMarshalledValuesAreNotEscapedForHTML(t *testing.T) {
	var e mcpjson.Encoder
	e.Any(struct{ A string }{`<a> & \u003c`}, json.Marshal)
	if got, want := string(e.Bytes()), `{"A":"<a> & \\u003c"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
