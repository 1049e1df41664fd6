package formats

import (
	"regexp/syntax"
	"strings"
)

const maxRegexBytes = 16 << 10

func isRegex(s string) bool {
	_, err := syntax.Parse(withoutCaseFolding(s), syntax.Perl)
	return err == nil
}

// withoutCaseFolding turns the flag i into m wherever flags are set, which
// leaves an expression exactly as valid as it was. Under i the parser visits
// every character of a range, which takes milliseconds for [B-\x{1E942}].
func withoutCaseFolding(expr string) string {
	pieces := strings.Split(expr, "(?")
	for n := 1; n < len(pieces); n++ {
		rest := strings.TrimLeft(pieces[n], "imsU-")
		if rest == "" || rest[0] != ')' && rest[0] != ':' {
			continue
		}
		// Inside a class these are no flags, and "m-i" must stay a backward range.
		// As flags, it only turns folding off.
		flags := strings.Split(strings.TrimSuffix(pieces[n], rest), "m-i")
		for j := range flags {
			flags[j] = strings.ReplaceAll(flags[j], "i", "m")
		}
		pieces[n] = strings.Join(flags, "m-i") + rest
	}
	return strings.Join(pieces, "(?")
}

// regexCost allows for a node of the syntax tree for each byte, a copy of a
// Unicode table for each class such as \pL, and the copying of nested groups'
// contents, which is quadratic.
func regexCost(expr string) int {
	const perByte, perTable = 256, 64 << 10
	tables := strings.Count(expr, `\p`) + strings.Count(expr, `\P`)
	nesting := strings.Count(expr, "(?") + strings.Count(expr, "[:")
	return (perByte+8*nesting)*len(expr) + perTable*tables
}
