package suggest

import "testing"

func TestNearestFindsOnlyCloseNames(t *testing.T) {
	known := []string{"tool", "readonly", "minLength", "a", "größe"}
	for typed, want := range map[string]string{
		"tol": "tool", "tolo": "tool", "raedonly": "readonly", "read-only": "readonly", "MINLENGTH": "minLength",
		"grösse": "größe", "b": "", "banana": "", "": "",
	} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestNearestKeyIgnoresCaseAndSeparators(t *testing.T) {
	known := []string{"page_size", "query", "a"}
	for typed, want := range map[string]int{"pageSize": 0, "PAGE-SIZES": 0, "qeury": 1, "A": 2, "b": -1, "filter": -1, "": -1} {
		if got := NearestKey(typed, known); got != want {
			t.Errorf("NearestKey(%q) = %d, want %d", typed, got, want)
		}
	}
}
