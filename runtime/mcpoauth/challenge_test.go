package mcpoauth

import (
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestChallengesAreRead(t *testing.T) {
	for header, want := range map[string]challenge{
		``:                                   {},
		`bearer scope=a,error=invalid_token`: {code: "invalid_token", scopes: []string{"a"}},
		`Basic scope="no", Bearer Scope = "a  b"`:                  {scopes: []string{"a", "b"}},
		`Negotiate YQ==, DPoP resource_metadata="https://a/b?c=d"`: {metadata: "https://a/b?c=d", needsDPoP: true},
		`DPoP algs="ES256", Bearer realm="x\", scope=\"no"`:        {},
		`Bearer error_description="a, DPoP b", error="q\"\\"`:      {code: `q"\`},
	} {
		got, ok := challengeOf(&http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{"Www-Authenticate": {header}}})
		want.refused, want.scopes = true, append([]string{}, want.scopes...)
		equal(t, ok, true)
		equal(t, got, want)
	}
}

func FuzzQuotedValueStaysOneValue(f *testing.F) {
	for _, seed := range []string{"", `", scope="admin`, `\`, `a\"`, ", DPoP ", "世界"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) {
			t.Skip()
		}
		header := `Bearer error="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value) + `", scope="read"`
		got, _ := challengeOf(&http.Response{Header: http.Header{"Www-Authenticate": {header}}})
		equal(t, got, challenge{refused: true, code: value, scopes: []string{"read"}})
	})
}
