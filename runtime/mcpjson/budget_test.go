package mcpjson_test

import (
	"fmt"
	"math/big"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpgen/mcpgen/internal/heaptest"
	"github.com/mcpgen/mcpgen/runtime/mcpjson"
)

// The server's defaults at an eighth of their size, which keeps the tests quick.
const messageBytes, budget = 2 << 20, 16 << 20

const overBudget = "- arguments: would take more than the limit of 16777216 bytes once decoded (Options.MaxDecodedBytes); send less"

type row struct{ A, B, C, D, E, F, G, H, I, J string }

var rowFields = []mcpjson.Field{
	{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "e"}, {Name: "f"}, {Name: "g"}, {Name: "h"}, {Name: "i"}, {Name: "j"},
}

func decodeRow(d *mcpjson.Decoder, v *row) {
	for fields := d.Object(rowFields); fields.Next(); {
		v.A = d.String()
	}
}

type reader = func(*mcpjson.Decoder) any

func listOf[T any](read func(*mcpjson.Decoder, *T)) reader {
	return func(d *mcpjson.Decoder) any {
		var list []T
		for items := d.Array(); items.Next(); {
			read(d, mcpjson.Add(d, &list))
		}
		return list
	}
}

// estimatedListOf reads as the first release's generated code does.
func estimatedListOf[T any](read func(*mcpjson.Decoder, *T)) reader {
	return func(d *mcpjson.Decoder) any {
		var list []T
		for items := d.Array(); items.Next(); {
			read(d, mcpjson.Append(&list))
		}
		return list
	}
}

func readAny(d *mcpjson.Decoder) any { return d.Any("") }

// repeat returns an array of an item that is about size bytes long.
func repeat(item string, size int) string {
	return "[" + strings.Repeat(item+",", size/(len(item)+1)) + item + "]"
}

// numbered is repeat for items that differ, between any brackets.
func numbered(brackets, format string, size int) string {
	text := []byte(brackets[:1])
	for i := 0; len(text) < size; i++ {
		text = fmt.Appendf(text, format+",", i)
	}
	return string(text[:len(text)-1]) + brackets[1:]
}

func quote(text string) string { return string(mcpjson.AppendString(nil, text)) }

// A cost is what one decoding did.
type cost struct {
	allocated, kept int
	failure         string
}

// measure reads {"x": sent}.
func measure(d *mcpjson.Decoder, sent string, read reader) (c cost) {
	data, fields := []byte(`{"x":`+sent+`}`), []mcpjson.Field{{Name: "x"}}
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	d.Reset(data, mcpjson.Repair)
	var got any
	for it := d.Object(fields); it.Next(); {
		got = read(d)
	}
	if err := d.Err(); err != nil {
		c.failure = err.Error()
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	runtime.KeepAlive([]any{got, d, data, sent})
	c.allocated, c.kept = int(after.TotalAlloc-before.TotalAlloc), int(after.HeapAlloc)-int(before.HeapAlloc)
	return c
}

func TestLimitItemsStopsAtTheFirstExcessItem(t *testing.T) {
	decoded := 0
	rows := listOf(func(d *mcpjson.Decoder, v *row) { decoded++; decodeRow(d, v) })
	const items = messageBytes/3 + 1
	for name, read := range map[string]reader{"rows": rows, "any": func(d *mcpjson.Decoder) any { return d.Any("array") }} {
		c := measure(new(mcpjson.Decoder), repeat("{}", messageBytes), func(d *mcpjson.Decoder) any { d.LimitItems(10); return read(d) })
		if want := fmt.Sprint("- x: must have at most 10 items, got ", items); c.failure != want || c.allocated > 32<<10 {
			t.Errorf("%s: %+v, want %q", name, c, want)
		}
	}
	if decoded != 10 {
		t.Errorf("decoded %d rows", decoded)
	}
}

func TestLimitItemsAppliesToOneArrayOnly(t *testing.T) {
	for _, c := range []struct {
		limit      int
		sent, want string
	}{
		{2, `[[1,2,3],[]]`, "ok"},
		{0, `[]`, "ok"},
		{0, `[1]`, "x: must have at most 0 items, got 1"},
		{1, `"[1,1,1]"`, "x: must have at most 1 item, got 3"},
		{1, `[1,2,`, `arguments: unexpected "}" at byte 11 of JSON`},
	} {
		for name, read := range map[string]func(*mcpjson.Decoder){
			"any": func(d *mcpjson.Decoder) { d.Any("array") }, "raw": func(d *mcpjson.Decoder) { d.Raw("array") },
		} {
			got := decodeX(mcpjson.Repair, c.sent, func(d *mcpjson.Decoder) any { d.LimitItems(c.limit); read(d); d.UniqueItems(); return "ok" })
			if got != c.want {
				t.Errorf("%s, %d of %s: got %s, want %s", name, c.limit, c.sent, got, c.want)
			}
		}
	}
}

type jsonMethod struct{}

func (*jsonMethod) UnmarshalJSON([]byte) error { return nil }

func TestMessagesThatGrowWhenDecodedStopAtTheBudget(t *testing.T) {
	heaptest.NeedRealAllocator(t)
	invalid := `"` + strings.Repeat("\xff", messageBytes) + `"`
	for range 3 {
		invalid = `"[` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(invalid) + `]"`
	}
	var nested func(d *mcpjson.Decoder) any
	nested = func(d *mcpjson.Decoder) any {
		defer d.UniqueItems()
		return listOf(func(d *mcpjson.Decoder, v *any) { *v = nested(d) })(d)
	}
	withDefault := func(d *mcpjson.Decoder, v *[]any) {
		d.Default("a", `[1,2,3,"four"]`, func(d *mcpjson.Decoder) { *v = d.Any("").([]any) })
		d.Object(nil).Next()
	}
	for _, c := range []struct {
		name, sent string
		read       reader
		times      float64 // the most that is allocated, garbage included, in budgets
	}{
		{"structs", repeat("{}", messageBytes), listOf(decodeRow), 0.1},
		{"lists of structs", repeat("[{},{},{}]", messageBytes), listOf(func(d *mcpjson.Decoder, v *any) { *v = listOf(decodeRow)(d) }), 2},
		{"pointers", repeat("{}", messageBytes), listOf(func(d *mcpjson.Decoder, v **row) { *v = mcpjson.Charge(d, new(row)); decodeRow(d, *v) }), 1.1},
		{"estimated structs", repeat("{}", messageBytes), estimatedListOf(decodeRow), 4},
		{"estimated strings", repeat("0", messageBytes), estimatedListOf(func(d *mcpjson.Decoder, v *string) { *v = d.String() }), 5},
		{"short strings", repeat(`"`+strings.Repeat("x", 33)+`"`, 6*messageBytes), listOf(func(d *mcpjson.Decoder, v *string) { *v = d.String() }), 1},
		{"any objects", repeat("{}", messageBytes), readAny, 1.1},
		{"any members", repeat(`{"":1}`, messageBytes), readAny, 1.1},
		{"any lists", repeat("[1]", messageBytes), readAny, 1.1},
		{"any numbers", repeat("1", messageBytes), readAny, 1.1},
		{"any map", numbered("{}", `"%x":1`, messageBytes), readAny, 2},
		{"defaults", repeat("{}", messageBytes/2), listOf(withDefault), 1.1},
		{"raw values", repeat("0", messageBytes/2), listOf(func(d *mcpjson.Decoder, v *mcpjson.Raw) { *v = d.Raw("") }), 1.1},
		{"exponents", repeat("1e400", messageBytes), listOf(func(d *mcpjson.Decoder, v *mcpjson.Raw) { *v = d.Raw("integer") }), 1.1},
		{"a JSON method", repeat("{}", messageBytes), func(d *mcpjson.Decoder) any { d.JSON(new(jsonMethod), ""); return nil }, 0.2},
		{"invalid UTF-8 inside strings", invalid, listOf(func(d *mcpjson.Decoder, _ *any) { listOf(func(d *mcpjson.Decoder, v *any) { *v = d.Any("array") })(d) }), 1.1},
		{"unique integers", repeat("1", messageBytes/2), func(d *mcpjson.Decoder) any {
			list := listOf(func(d *mcpjson.Decoder, v *int) { *v = mcpjson.Int[int](d) })(d).([]int)
			mcpjson.Unique(d, list)
			return list
		}, 0.4},
		{"unique values", repeat("1", messageBytes), func(d *mcpjson.Decoder) any { defer d.UniqueItems(); return d.Raw("array") }, 0.2},
		{"nested unique arrays", repeat(strings.Repeat("[", 200)+strings.Repeat("]", 200), messageBytes), nested, 1.5},
		{"regular expressions", repeat(`"\\pL"`, messageBytes), listOf(func(d *mcpjson.Decoder, v *string) { *v = d.String(); d.Format("regex") }), 1},
		{"refused blanks", repeat(`{"a":""}`, messageBytes), listOf(func(d *mcpjson.Decoder, _ *bool) {
			for fields := d.Object(rowFields); fields.Next(); {
				d.Bool()
			}
		}), 1},
	} {
		got := measure(&mcpjson.Decoder{MaxBytes: budget}, c.sent, c.read)
		t.Logf("%s: kept %.2f budgets, allocated %.2f", c.name, float64(got.kept)/budget, float64(got.allocated)/budget)
		if !strings.HasSuffix(got.failure, overBudget) || got.kept > budget || float64(got.allocated) > c.times*budget {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}

func TestOrdinaryLargeArgumentsFitTheBudget(t *testing.T) {
	const size = messageBytes * 10 / 16
	const record = `{"a":"a name of some kind","b":"2026-01-31","c":"a line of text that goes on for a while","d":"%d"}`
	integer := func(d *mcpjson.Decoder, v *int) { *v = mcpjson.Int[int](d) }
	for _, c := range []struct {
		name, sent string
		read       reader
	}{
		{"text", quote(strings.Repeat("a \"line\"\n", size/12)), readAny},
		{"base64", quote(strings.Repeat("AQID", size/4)), func(d *mcpjson.Decoder) any { return d.Base64() }},
		{"records", numbered("[]", record, size), listOf(decodeRow)},
		{"records in a string", quote(numbered("[]", record, size)), listOf(decodeRow)},
		{"estimated records", numbered("[]", record, size), estimatedListOf(decodeRow)},
		{"any records", numbered("[]", record, size), readAny},
		{"digits", repeat("7", size), listOf(integer)},
		{"estimated digits", repeat("7", size), estimatedListOf(integer)},
		{"unique ids", numbered("[]", "1%06d", size), func(d *mcpjson.Decoder) any { defer d.UniqueItems(); return listOf(integer)(d) }},
	} {
		if got := measure(&mcpjson.Decoder{MaxBytes: budget}, c.sent, c.read); got.failure != "" {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}

func TestLargeSliceIsAllocatedOnceAndKeepsItsElements(t *testing.T) {
	var list []int
	c := measure(new(mcpjson.Decoder), numbered("[]", "%d", messageBytes), func(d *mcpjson.Decoder) any {
		list = listOf(func(d *mcpjson.Decoder, v *int) { *v = mcpjson.Int[int](d) })(d).([]int)
		return nil
	})
	if len(list) < 1e5 || cap(list) != len(list) || c.allocated > 8*len(list)+600<<10 {
		t.Errorf("%d of %d elements: %+v", len(list), cap(list), c)
	}
	for i, n := range list {
		if n != i {
			t.Fatalf("element %d is %d", i, n)
		}
	}
}

func TestFaultsCopyNoLongInput(t *testing.T) {
	long := strings.Repeat(`a\n`, messageBytes/3)
	for name, c := range map[string]struct {
		sent string
		read reader
	}{
		"a value":       {`"` + long + `"`, func(d *mcpjson.Decoder) any { d.Any("boolean"); return nil }},
		"a number":      {strings.Repeat("1", messageBytes), readers["int"]},
		"a duration":    {`"` + strings.Repeat("é", messageBytes/2) + `"`, readers["duration"]},
		"keys in paths": {strings.Repeat(`{"`+long[:3000]+`":`, 100) + `{` + strings.Repeat(`"":1,`, 30) + `"pad":"` + long + `"` + strings.Repeat("}", 101), readAny},
	} {
		if got := measure(new(mcpjson.Decoder), c.sent, c.read); got.failure == "" || got.allocated > 2*messageBytes {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestFailedLengthEndsTheChecks(t *testing.T) {
	sent := quote(strings.Repeat(`(?i)[B-\x{1E942}]\pL`, 700))
	c := measure(new(mcpjson.Decoder), sent, func(d *mcpjson.Decoder) any {
		s := d.String()
		d.MaxLength(100)
		d.Pattern("^$")
		d.Format("regex")
		return s
	})
	if c.failure != "- x: must have at most 100 characters, got 14000" || c.allocated > 4*len(sent) {
		t.Errorf("%+v", c)
	}
}

func TestLongRegexesAndIntegersAreRefusedUnread(t *testing.T) {
	for want, c := range map[string]struct {
		sent string
		read reader
	}{
		"in RE2 syntax, of at most 16384 bytes, got": {quote(strings.Repeat(`(?i)[B-\x{1E942}]`, 3300)), func(d *mcpjson.Decoder) any { defer d.Format("regex"); return d.String() }},
		"an integer of at most 20000 digits, got":    {strings.Repeat("7", 56000), func(d *mcpjson.Decoder) any { d.JSON(new(big.Int), "integer"); return nil }},
	} {
		if got := measure(new(mcpjson.Decoder), c.sent, c.read); !strings.Contains(got.failure, want) || got.allocated > 3*len(c.sent) {
			t.Errorf("%+v, want %q", got, want)
		}
	}
}

type meter struct{ left, calls int }

func (m *meter) Reserve(bytes int) bool {
	m.left -= bytes
	m.calls++
	return m.left >= 0
}

func TestMeterHearsOfMemoryBeforeItIsAllocated(t *testing.T) {
	m := &meter{left: budget}
	d := &mcpjson.Decoder{Meter: m}
	if c := measure(d, repeat("{}", 300), listOf(decodeRow)); c.failure != "" || m.calls > 0 {
		t.Errorf("a small call: %+v, %+v", c, m)
	}
	c := measure(d, repeat("{}", 200<<10), listOf(decodeRow))
	if told := budget - m.left; c.failure != "" || told < c.kept || told > 2*c.kept {
		t.Errorf("told of %d bytes: %+v", told, c)
	}
	c = measure(d, repeat("{}", 200<<10), listOf(decodeRow))
	if c.failure != "- arguments: the calls in progress have taken all the memory for arguments (Options.MaxDecodedBytes); try again" || c.allocated > 1<<20 {
		t.Errorf("%+v", c)
	}
}
