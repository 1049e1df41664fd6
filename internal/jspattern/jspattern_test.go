package jspattern

import (
	"regexp"
	"testing"

	"github.com/mcpgen/mcpgen/internal/jspattern/patterntest"
)

func TestPatternsAreRewrittenOnlyWhereTheyMustBe(t *testing.T) {
	for _, test := range []struct{ expr, rejected, portable string }{
		{`^[a-z\-]+\.\d{2,}(?:.|\s)*?$`, ``, `^[a-z\-]+\.\d{2,}(?:.|\s)*?$`},
		{`^[A-Z]+\-[0-9]+$`, `\-`, `^[A-Z]+-[0-9]+$`},
		{`\A[[:xdigit:]]{4}\z`, `\A`, `^[0-9A-Fa-f]{4}$`},
		{`(?i)^id[a-f]$`, `(?i)`, `^[iI][dD][a-fA-F]$`},
		{`(?s)a.`, `(?s)`, `a[\s\S]`},
		{`[\w-.]`, `\w-`, `[0-9A-Z_a-z\-.]`},
		{`(?P<year>\x{e9})`, `(?P<year>`, `(?:é)`},
		{`{a}`, `{`, `\{a\}`},
		{`[^]]`, `]`, `[^\]]`},
		{`\Qa.b\E+`, `\Q`, `a\.b+`},
		{`^\p{L}+$`, ``, ``},
		{`[\p{Greek}]`, `\p{Greek}`, ``},
		{`\pL`, `\pL`, ``},
		{`a\B`, ``, ``},
		{`(?m)^a$`, `(?m)`, ``},
	} {
		portable, ok := Portable(test.expr)
		if rejected := Rejected(test.expr); rejected != test.rejected || portable != test.portable || ok != (portable != "") {
			t.Errorf("%s: rejected for %q and rewritten as %q, want %q and %q", test.expr, rejected, portable, test.rejected, test.portable)
		}
	}
}

func TestWhatOnlyJavaScriptReadsIsNotPortable(t *testing.T) {
	for _, expr := range []string{`^(?!\.)a`, `(?<=a)b`, `(a)\1`, `\u0041`, `(?<a>b)\k<a>`, `[^]`, `[\b]`, `(a`, `a)`, `a\`, `[z-a]`} {
		if got, ok := Portable(expr); ok {
			t.Errorf("%s became %s", expr, got)
		}
	}
}

func requireSameMatches(t *testing.T, expr string, texts ...string) {
	portable, ok := Portable(expr)
	original, err := regexp.Compile(expr)
	if !ok || err != nil {
		return
	}
	rewritten, err := regexp.Compile(portable)
	if err != nil || Rejected(portable) != "" {
		t.Fatalf("%s became %s: %v", expr, portable, err)
	}
	for _, text := range texts {
		if original.MatchString(text) != rewritten.MatchString(text) {
			t.Fatalf("%s and %s disagree on %q", expr, portable, text)
		}
	}
}

func TestARewrittenPatternMatchesTheSameTexts(t *testing.T) {
	texts := patterntest.Texts()
	for _, expr := range patterntest.Patterns(4000) {
		requireSameMatches(t, expr, texts...)
	}
}

func FuzzPortable(f *testing.F) {
	for _, expr := range patterntest.Patterns(20) {
		f.Add(expr, "a-K")
	}
	f.Fuzz(func(t *testing.T, expr, text string) { requireSameMatches(t, expr, text) })
}
