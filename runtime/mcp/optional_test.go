package mcp

import (
	"encoding/json"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"
)

// withOptionalCodec sets the codec, or none, for one test that is not parallel.
func withOptionalCodec(t *testing.T, codec *jsonCodec) {
	before := optionalCodec.Swap(codec)
	t.Cleanup(func() { optionalCodec.Store(before) })
}

func requireRoundTrip[T any](t *testing.T, value T, text string) {
	t.Helper()
	type patch struct {
		X Optional[T] `json:"x,omitzero"`
	}
	for want, p := range map[string]patch{`{}`: {}, `{"x":null}`: {Optional[T]{Null: true}}, `{"x":` + text + `}`: {Some(value)}} {
		if got, err := json.Marshal(p); string(got) != want {
			t.Errorf("%+v is written as %s (%v), want %s", p, got, err, want)
		}
		var back patch
		if err := json.Unmarshal([]byte(want), &back); err != nil || !reflect.DeepEqual(back, p) {
			t.Errorf("%s is read as %+v (%v), want %+v", want, back, err, p)
		}
	}
}

func TestOptionalKeepsItsThreeStatesThroughEncodingJSON(t *testing.T) {
	for _, codec := range []*jsonCodec{nil, {json.Marshal, json.Unmarshal}} {
		withOptionalCodec(t, codec)
		requireRoundTrip(t, "", `""`)
		requireRoundTrip(t, "a\n", `"a\n"`)
		requireRoundTrip(t, false, `false`)
		requireRoundTrip(t, 0, `0`)
		requireRoundTrip(t, int32(-1), `-1`)
		requireRoundTrip(t, int64(1<<62+1), `4611686018427387905`)
		requireRoundTrip(t, 2.5, `2.5`)
		requireRoundTrip(t, []string{"a"}, `["a"]`)
		requireRoundTrip(t, time.Date(2026, 1, 31, 9, 0, 0, 0, time.UTC), `"2026-01-31T09:00:00Z"`)
		requireRoundTrip(t, netip.MustParseAddr("::1"), `"::1"`)

		o := Some(7)
		if err := json.Unmarshal([]byte(`"8"`), &o); err == nil || o != Some(7) {
			t.Errorf("a string for a number gave %+v, %v", o, err)
		}
	}
	requireRoundTrip(t, struct{ A []int }{[]int{1}}, `{"A":[1]}`)
}

func TestOptionalOfAStructNamesTheCodecThatItLacks(t *testing.T) {
	withOptionalCodec(t, nil)
	o := Some(struct{ A int }{1})
	_, written := json.Marshal(o)
	for _, err := range []error{written, json.Unmarshal([]byte(`{"A":2}`), &o)} {
		if err == nil || !strings.Contains(err.Error(), "mcp.SetOptionalCodec(json.Marshal, json.Unmarshal)") {
			t.Errorf("got %v", err)
		}
	}
}
