package diag

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/internal/suggest"
)

// Replace says that the fault is cured by writing right for wrong, which stands
// as a word of its own at the fault's position, or later on that line. Tools
// apply this without asking, so it must not be a guess.
func (d *Diagnostic) Replace(wrong, right string) *Diagnostic {
	d.wrong, d.right = wrong, right
	return d
}

// Respell is [Diagnostic.Suggest] that also corrects the name, if only one known
// name can have been meant. It is not for names that choose which code runs: the
// nearest method to Get may be Set.
func (d *Diagnostic) Respell(name, intro string, known []string) *Diagnostic {
	near := suggest.Nearest(name, known)
	reversed := slices.Clone(known)
	slices.Reverse(reversed)
	isOnly := near != "" && near == suggest.Nearest(name, reversed)
	if isOnly && isSlip(name, near) && !mayNegate(name, near) && !mayNegate(near, name) {
		d.Replace(name, near)
	}
	return d.Suggest(name, intro, known)
}

// isSlip reports whether typed differs from meant as a slip of the fingers does: by
// letters that are left out, added or swapped, or by one wrong letter inside a long word.
// Other changes make other words, as ulid is to uuid, minAge to maxAge and x1 to x2.
func isSlip(typed, meant string) bool {
	const longWord = 7
	a, b := []rune(strings.ToLower(typed)), []rune(strings.ToLower(meant))
	added, lost := surplus(a, b), surplus(b, a)
	if slices.ContainsFunc(slices.Concat(added, lost), unicode.IsDigit) {
		return false
	}
	replaced := min(len(added), len(lost))
	return replaced == 0 || replaced == 1 && len(b) >= longWord && a[0] == b[0]
}

// surplus returns what is left of a once each letter of b is taken from it.
func surplus(a, b []rune) []rune {
	left := slices.Clone(a)
	for _, r := range b {
		if i := slices.Index(left, r); i >= 0 {
			left = slices.Delete(left, i, i+1)
		}
	}
	return left
}

// negation matches the start of words such as untagged and notreadonly.
var negation = regexp.MustCompile(`(?i)^(un|no|in|[!-])`)

// mayNegate reports whether a could mean the opposite of b.
func mayNegate(a, b string) bool {
	prefix := negation.FindString(a)
	return prefix != "" && len(a) >= len(b)+len(prefix) && !negation.MatchString(b)
}

// fixedSource returns the source line after the replacement, or "". A position in
// a tag is only that of the first likeness, so the word must stand just once.
func (d *Diagnostic) fixedSource() (fixed string) {
	if d.wrong == "" {
		return ""
	}
	for at := max(d.Column-1, 0); at < len(d.Source); at++ {
		rest, found := strings.CutPrefix(d.Source[at:], d.wrong)
		if found && (at == 0 || !inWord(d.Source[at-1])) && (rest == "" || !inWord(rest[0])) {
			if fixed != "" {
				return ""
			}
			fixed = d.Source[:at] + d.right + rest
		}
	}
	return fixed
}

// inWord reports whether a byte is part of a name, in any script.
func inWord(c byte) bool {
	return c >= 0x80 || c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}
