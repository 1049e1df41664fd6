package jsonsize

import "testing"

func TestTextMeasuresTheSameWhereverItIsSplit(t *testing.T) {
	const text = `{"a,[\\":[1,{"b":"\"},{"},[]], "c":{}} `
	for i := range len(text) {
		s := Of([]byte(text[:i]))
		if s.EndsObject() != (i == len(text)-1) {
			t.Errorf("after %q, EndsObject is %t", text[:i], s.EndsObject())
		}
		s.Add([]byte(text[i:]))
		if s.Commas != 3 || s.Depth != 3 || !s.EndsObject() {
			t.Errorf("split at %d: got %+v", i, s)
		}
	}
}
