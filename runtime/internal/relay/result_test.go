package relay

import (
	"reflect"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

func TestAnOutlineChangesNothingThatIsParsed(t *testing.T) {
	for _, text := range []string{
		`{}`, `{"content":[],"isError":true}`, ` { "a\"b" : "c\"" , "\u0063ontent" : [ 1 ] , "":0 }`,
		"{\"content\":\n[\"\xff\"]}", `{"resultType":"task","_meta":{"k":1},"ttlMs":5,"cacheScope":"public"}`,
		`{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6}`, `{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7}`,
	} {
		var (
			s       mcpjson.Scanner
			outline Outline
		)
		s.Reset([]byte(text), 0)
		s.Enter()
		for _, ok := s.Key(); ok; _, ok = s.Key() {
			start := s.Offset()
			outline.Add(start, start+len(s.Value()))
		}
		want, err := ParseResult(mcpjson.Raw(text), Outline{})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := ParseResult(mcpjson.Raw(text), outline); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v; want %+v", text, got, err, want)
		}
	}
}
