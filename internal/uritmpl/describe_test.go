package uritmpl

import "testing"

func TestOnlyRFC6570IsWellFormed(t *testing.T) {
	for template, want := range map[string]bool{
		"app://café/%20{a.b,c:12}{/d*}{?e}": true,
		"app://a b":                         false,
		"app://a\u00a0b":                    false,
		"app://100%":                        false,
		"app://<a>":                         false,
		"app://{a:0}":                       false,
		"app://{a..b}":                      false,
		"app://\xff":                        false,
	} {
		if got := WellFormed(template); got != want {
			t.Errorf("WellFormed(%q) = %t", template, got)
		}
	}
}
