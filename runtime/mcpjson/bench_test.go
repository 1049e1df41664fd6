package mcpjson_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// search and its codecs are written as the generator would write them.
type search struct {
	Query   string   `json:"query"`
	Limit   int      `json:"limit"`
	Filters []filter `json:"filters"`
}

type filter struct {
	Field  string  `json:"field"`
	Op     string  `json:"op"`
	Value  string  `json:"value"`
	Weight float64 `json:"weight"`
}

var (
	searchFields = []mcpjson.Field{{Name: "query", Required: true}, {Name: "limit"}, {Name: "filters"}}
	filterFields = []mcpjson.Field{{Name: "field"}, {Name: "op", Required: true}, {Name: "value"}, {Name: "weight"}}
)

func decodeSearch(d *mcpjson.Decoder, v *search) {
	for fields := d.Object(searchFields); fields.Next(); {
		switch fields.Name() {
		case "query":
			v.Query = d.String()
			d.MinLength(1)
		case "limit":
			v.Limit = mcpjson.Int[int](d)
			d.Minimum("1")
			d.Maximum("100")
		case "filters":
			d.LimitItems(50)
			for items := d.Array(); items.Next(); {
				decodeFilter(d, mcpjson.Add(d, &v.Filters))
			}
		}
	}
}

func decodeFilter(d *mcpjson.Decoder, v *filter) {
	for fields := d.Object(filterFields); fields.Next(); {
		switch fields.Name() {
		case "field":
			v.Field = d.String()
		case "op":
			v.Op = d.Enum("eq", "lt", "gt")
		case "value":
			v.Value = d.String()
			d.MaxLength(200)
		case "weight":
			v.Weight = mcpjson.Float[float64](d)
			d.Minimum("0")
			d.Maximum("1")
		}
	}
}

func encodeSearch(e *mcpjson.Encoder, v *search) {
	e.BeginObject()
	e.Field(`"query":`)
	e.String(v.Query)
	e.Field(`"limit":`)
	e.Int(int64(v.Limit))
	e.Field(`"filters":`)
	e.BeginArray()
	for i := range v.Filters {
		f := &v.Filters[i]
		e.BeginObject()
		e.Field(`"field":`)
		e.String(f.Field)
		e.Field(`"op":`)
		e.String(f.Op)
		e.Field(`"value":`)
		e.String(f.Value)
		e.Field(`"weight":`)
		e.Float64(f.Weight)
		e.EndObject()
	}
	e.EndArray()
	e.EndObject()
}

func BenchmarkCodec(b *testing.B) {
	nested := search{Query: "open issues about the decoder", Limit: 20}
	for i := range 10 {
		nested.Filters = append(nested.Filters, filter{fmt.Sprint("field_", i), "lt", "a value of a length that is usual in a filter", 0.25})
	}
	line := "She said \"café au lait, s'il vous plaît\" and went back to her reading of the day's news.\n"
	for _, c := range []struct {
		name  string
		value search
	}{
		{"small", search{Query: "go", Limit: 5, Filters: []filter{}}},
		{"nested", nested},
		{"text", search{Query: strings.Repeat(line, 1<<20/len(line)), Limit: 5, Filters: []filter{}}},
	} {
		data, err := json.Marshal(c.value)
		var (
			s mcpjson.Scanner
			d mcpjson.Decoder
			e mcpjson.Encoder
		)
		run := func(name string, step func()) {
			b.Run(c.name+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					if step(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("scan", func() { s.Reset(data, 0); s.Value(); err = s.End() })
		run("decode", func() { d.Reset(data, mcpjson.Repair); decodeSearch(&d, new(search)); err = d.Err() })
		run("encode", func() { e.Reset(); encodeSearch(&e, &c.value); err = e.Err() })
		run("json.Unmarshal", func() { err = json.Unmarshal(data, new(search)) })
		run("json.Marshal", func() { _, err = json.Marshal(&c.value) })
	}
}

// BenchmarkGrowth reads inputs that invite quadratic work. Their speed in MB/s
// should not fall as they grow.
func BenchmarkGrowth(b *testing.B) {
	var distinct func(d *mcpjson.Decoder) any
	distinct = func(d *mcpjson.Decoder) any {
		for items := d.Array(); items.Next(); {
			if items.Index() == 0 {
				distinct(d)
			}
		}
		d.UniqueItems()
		return nil
	}
	for _, n := range []int{20, 200} {
		pad := `"` + strings.Repeat("x", 1000*n) + `"`
		var keys strings.Builder
		for i := range 100 * n {
			fmt.Fprintf(&keys, `"%d":1,`, i+1)
		}
		for _, c := range []struct {
			name, sent string
			read       func(*mcpjson.Decoder) any
		}{
			{"unions", strings.Repeat(`{"in":`, n) + `{"pad":` + pad + `,"type":"dot"}` + strings.Repeat(`,"type":"box"}`, n), readShape},
			{"unique", strings.Repeat(`[`, n) + `[],` + pad + strings.Repeat(`]`, n), distinct},
			{"keys", `{` + keys.String() + `"0":1}`, func(d *mcpjson.Decoder) any { readers["counts"](d); return nil }},
		} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) {
				b.SetBytes(int64(len(c.sent)))
				for b.Loop() {
					if got := decodeX(mcpjson.Strict, c.sent, c.read); strings.Contains(got, ": ") {
						b.Fatal(got)
					}
				}
			})
		}
	}
}
