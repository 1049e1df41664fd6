package uritmpl

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/yosida95/uritemplate/v3"
)

func match(t *testing.T, template, uri string) string {
	t.Helper()
	parsed, err := Parse(template)
	if err != nil {
		t.Fatal(err)
	}
	return string(parsed.Match(Normalize(uri)))
}

func TestMatch(t *testing.T) {
	for _, c := range [][3]string{
		{"doc://{id}", "doc://a%2Fb", `{"id":"a/b"}`},
		{"doc://{id}", "doc://a/b", ""},
		{"doc://{id}", "doc://", ""},
		{"doc://{id}", "doc://me@example.com, 100%", `{"id":"me@example.com, 100%"}`},
		{"doc://{id}", "doc://%2541", `{"id":"%41"}`},
		{"新闻://类/{a}", "新闻://%E7%B1%BB/科技", `{"a":"科技"}`},
		{"a://%E7%B1%BB/{a}", "a://类/%E7%A7%91", `{"a":"科"}`},
		{"file:///{+path}", "file:///a/b c.txt", `{"path":"a/b c.txt"}`},
		{"file:///{+path}{?rev}", "file:///a/b?rev=2", `{"path":"a/b","rev":"2"}`},
		{"f://{name}.{ext}", "f://a.b.c", `{"name":"a.b","ext":"c"}`},
		{"f://{name}{.ext}", "f://a.b.c", `{"name":"a.b","ext":"c"}`},
		{"s://x{?a,b}", "s://x?b=2&a=1+1", `{"a":"1+1","b":"2"}`},
		{"s://x{?a}{&b}", "s://x?b=", `{"b":""}`},
		{"s://x{?a,b}", "s://x", `{}`},
		{"s://x{?a}", "s://x?c=1", ""},
		{"s://x{?a}", "s://x?a=1&a=2", ""},
		{"s://x?q={q}{&n}", "s://x?q=go&n=2", `{"q":"go","n":"2"}`},
		{"s://x{?tag*}", "s://x?tag=a&tag=b", `{"tag":["a","b"]}`},
		{"s://x{/parts*}{#at}", "s://x/a/b#c", `{"parts":["a","b"],"at":"c"}`},
		{"s://x{;a,b}", "s://x;b=1", `{"b":"1"}`},
		{"s://x.y/{a}", "s://xzy/1", ""},
	} {
		if got := match(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s against %s: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestMalformedTemplatesAreRefused(t *testing.T) {
	for _, template := range []string{"a://{b", "a://b}", "a://{}", "a://{?}", "a://{b,}", "a://{{b}}", "a://{=b}", "a://{b c}"} {
		if _, err := Parse(template); err == nil {
			t.Errorf("%s was accepted", template)
		}
	}
}

func TestMatchUndoesAnIndependentExpansion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func() string {
		const alphabet = `ab1 /?#&=,;%+@:"\`
		var w strings.Builder
		for range 1 + random.IntN(6) {
			w.WriteByte(alphabet[random.IntN(len(alphabet))])
		}
		return w.String()
	}
	for _, template := range []string{"x://{a}/y/{b}/{list*}", "x://{a,b}{?list*}", "x://h{/a,b}{;list*}", "x://h{/list*}{?a}{&b}", "x://{a}{.b}{?list*}"} {
		for range 300 {
			a, b, list := word(), word(), []string{word(), word()}
			uri, err := uritemplate.MustNew(template).Expand(uritemplate.Values{"a": uritemplate.String(a), "b": uritemplate.String(b), "list": uritemplate.List(list...)})
			if err != nil {
				t.Fatal(err)
			}
			var got map[string]any
			err = json.Unmarshal([]byte(match(t, template, uri)), &got)
			if want := map[string]any{"a": a, "b": b, "list": []any{list[0], list[1]}}; err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s against %s: got %v, want %v", uri, template, got, want)
			}
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add("a://{+b}{.c*}{?d,e*}", "a://%C3%A9.x?e=%")
	f.Fuzz(func(t *testing.T, template, uri string) {
		if parsed, err := Parse(template); err == nil {
			if variables := parsed.Match(Normalize(uri)); variables != nil && !json.Valid(variables) {
				t.Fatalf("matched as %s", variables)
			}
		}
	})
}
