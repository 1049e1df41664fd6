package formats

import (
	"math/rand/v2"
	"regexp/syntax"
	"runtime"
	"strings"
	"testing"
)

func folds(re *syntax.Regexp) bool {
	found := re.Flags&syntax.FoldCase != 0
	for _, sub := range re.Sub {
		found = found || folds(sub)
	}
	return found
}

func TestRegexIsJudgedAsWrittenButNeverFolded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	parts := []string{"(?", "(?", "(?i)", "[(?", ")]", "i", "i", "m", "s", "U", "-", "-", ")", ":", "[", "]", "k", `\`, `\Q`, `\E`, "*", "P<"}
	for range 50000 {
		expr := ""
		for range 1 + random.IntN(7) {
			expr += parts[random.IntN(len(parts))]
		}
		_, want := syntax.Parse(expr, syntax.Perl)
		re, got := syntax.Parse(withoutCaseFolding(expr), syntax.Perl)
		if (got == nil) != (want == nil) || got == nil && folds(re) {
			t.Fatalf("%s became %s: got %v, want %v and no folding", expr, withoutCaseFolding(expr), got, want)
		}
	}
}

func allocated(f func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func TestRegexCostCoversWhatParsingAllocates(t *testing.T) {
	regex := Find("regex")
	for _, expr := range []string{
		strings.Repeat(`\pL`, 500), strings.Repeat(`[^\pL]`, 500), strings.Repeat(`\PC|`, 500), strings.Repeat(`.`, 9000),
		strings.Repeat(`\w*`, 3000), strings.Repeat(`()`, 5000), strings.Repeat(`(?i)[B-\x{1E942}]`, 900),
		strings.Repeat(`(?:`, 2000) + strings.Repeat(`a*)`, 2000),
	} {
		if got := allocated(func() { regex.Check(expr) }); got > regex.Cost(expr) {
			t.Errorf("%.20s: allocated %d, with a cost of %d", expr, got, regex.Cost(expr))
		}
	}
}

func TestNoFormatCopiesALongString(t *testing.T) {
	for _, name := range Names() {
		for _, start := range []string{"", "2026-01-31t09:30:00.", "09:30:00.", "P", "a:", "::"} {
			text := start + strings.Repeat("1", 1<<20) + "z"
			if got := allocated(func() { Find(name).Check(text) }); got > 16<<10 {
				t.Errorf("%s allocated %d bytes for %.30s", name, got, text)
			}
		}
	}
}
