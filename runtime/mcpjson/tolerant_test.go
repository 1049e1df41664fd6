package mcpjson

import (
	"fmt"
	"strings"
	"testing"
)

// readList reads an array in Tolerant mode, and returns what read makes of each element.
func readList(t *testing.T, text string, read func(*Decoder) string) string {
	t.Helper()
	var d Decoder
	d.Reset([]byte(text), Tolerant)
	var got []string
	for items := d.Array(); items.Next(); {
		got = append(got, read(&d))
	}
	if err := d.Err(); err != nil {
		return err.Error()
	}
	return strings.Join(got, " ")
}

func readID(d *Decoder) string {
	id := 0
	for fields := d.Object([]Field{{Name: "id", Required: true}}); fields.Next(); {
		id = Int[int](d)
	}
	return fmt.Sprint(id)
}

func TestTolerantModeSkipsWhatWasAddedAndMissesWhatWasRemoved(t *testing.T) {
	for text, want := range map[string]string{
		`[{"new":{"id":9},"id":1,"newer":[]}, {"id":null}]`: "1 0",
		`[{"renamed":1}]`: "- [0].id: is required",
		`[{"id":"x"}]`:    `- [0].id: must be an integer, got "x"`,
		`5`:               "- result: must be an array, got 5",
	} {
		if got := readList(t, text, readID); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestTolerantModeLeavesUnknownVariantsUnread(t *testing.T) {
	got := readList(t, `[{"id":1,"type":"a"}, {"id":2,"type":"A"}, {"type":3}, {}, "{}", {"type":"a","id":4}]`, func(d *Decoder) string {
		if d.Variant("type", "a") == "" {
			return string(d.Raw(""))
		}
		return readID(d)
	})
	if want := `1 {"id":2,"type":"A"} {"type":3} {} "{}" 4`; got != want {
		t.Errorf("tagged: got %s, want %s", got, want)
	}

	choices := []Choice{
		{Name: "text", Kind: String},
		{Name: "short", Kind: Object, Required: []string{"id"}},
		{Name: "long", Kind: Object, Required: []string{"id", "name"}, Optional: []string{"note"}},
	}
	got = readList(t, `["a", 5, {"id":1,"new":2}, {"note":"","id":1}, {"new":2,"id":1,"name":""}, {"name":""}]`, func(d *Decoder) string {
		name := d.Choose(choices)
		if raw := d.Raw(""); name == "" {
			return string(raw)
		}
		return name
	})
	if want := `text 5 short short long {"name":""}`; got != want {
		t.Errorf("untagged: got %s, want %s", got, want)
	}
}

func TestTolerantModeReadsATimeWithNoZoneAsUTC(t *testing.T) {
	got := readList(t, `["2026-01-31T09:30:00.5", "2026-01-31T09:30:00+01:00"]`, func(d *Decoder) string { return d.Time().UTC().Format("15:04") })
	if got != "09:30 08:30" {
		t.Errorf("got %s", got)
	}
}
