package uritmpl

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/yosida95/uritemplate/v3"
)

func TestExpansionAgreesWithAnotherImplementation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(list ...string) string { return list[random.IntN(len(list))] }
	text := func() string { return pick("", "plain", "a b", "a/b?c#d", "x,y=z&", "../up", "~-_.") }
	for range 2000 {
		template := "x://y"
		for range 2 {
			template += "{" + pick("", "+", "#", ".", "/", ";", "?", "&") + pick("one", "one:2", "list", "list*", "none", "none,one,list*") + "}" + pick("", "/")
		}
		one, list := text(), []string{"first", "a b/c"}[:random.IntN(3)]
		variables, _ := json.Marshal(map[string]any{"one": one, "list": list, "none": nil})
		want, err := uritemplate.MustNew(template).Expand(uritemplate.Values{"one": uritemplate.String(one), "list": uritemplate.List(list...)})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Expand(template, variables); got != want || err != nil {
			t.Fatalf("%s with %s: got %s, %v; want %s", template, variables, got, err, want)
		}
	}
}

func TestExpansionEscapesAnyScriptAndWritesOtherValuesAsJSON(t *testing.T) {
	got, err := Expand("x://é/{a:1}/{+b}/{b}{?n,on*}", []byte(`{"a":"日本","b":"5%25 %","n":2.5,"on":[true,false]}`))
	if want := "x://%C3%A9/%E6%97%A5/5%25%20%25/5%2525%20%25?n=2.5&on=true&on=false"; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if _, err := Expand("x://{", nil); err == nil {
		t.Error("a malformed template was expanded")
	}
}
