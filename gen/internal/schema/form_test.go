package schema_test

import (
	"testing"

	"github.com/mcpgen/mcpgen/gen/internal/model"
	"github.com/mcpgen/mcpgen/gen/internal/schema"
)

func TestFormsKeepToTheElicitationSubset(t *testing.T) {
	plain := &model.Type{Kind: model.Enum, Values: []model.EnumValue{{Wire: "a"}, {Wire: "b"}}}
	titled := &model.Type{Kind: model.Enum, Values: []model.EnumValue{{Wire: "a", Title: "First"}, {Wire: "b"}}}
	const options = `[{"const":"a","title":"First"},{"const":"b","title":"b"}]`
	for want, field := range map[string]model.Field{
		`{"type":"string","enum":["a","b"],"default":"a"}`:            {Type: plain, Default: `"a"`},
		`{"type":"string","oneOf":` + options + `}`:                   {Type: titled},
		`{"type":"array","items":{"type":"string","enum":["a","b"]}}`: {Type: &model.Type{Kind: model.Slice, Elem: plain}},
		`{"type":"array","items":{"anyOf":` + options + `}}`:          {Type: &model.Type{Kind: model.Slice, Elem: titled}},
		`{"type":"string","format":"date-time"}`:                      {Type: &model.Type{Kind: model.Time}},
		`{"type":"string","description":"Must have the format uuid and match ^0."}`: {
			Type: &model.Type{Kind: model.String}, Constraints: model.Constraints{Format: "uuid", Pattern: "^0"},
		},
		`{"type":"integer","description":"Must be a multiple of 5.","minimum":0,"maximum":255}`: {
			Type: &model.Type{Kind: model.Uint, Bits: 8}, Constraints: model.Constraints{MultipleOf: "5"},
		},
	} {
		field.Name = "x"
		text := schema.Form(&model.Form{Type: &model.Type{Kind: model.Struct, Fields: []*model.Field{&field}}})
		if got := text.Get("properties").Get("x"); string(got) != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}
