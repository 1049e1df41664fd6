// Package suggest finds the name that a misspelling was meant to be.
package suggest

import "strings"

// Nearest returns the candidate closest to name, or "" if none is close. It
// ignores letter case, and prefers the earlier of two that are equally close.
func Nearest(name string, candidates []string) string {
	typed := []rune(strings.ToLower(name))
	best, limit := "", 1+max(len(typed)-2, 0)/4
	for _, candidate := range candidates {
		if d, ok := within(limit, typed, []rune(strings.ToLower(candidate))); ok {
			best, limit = candidate, d-1
		}
	}
	return best
}

// NearestKey is Nearest for a JSON key that a model wrote, and returns an index
// into names, or -1. Models mix up snake_case and camelCase, so word separators
// count for nothing either. It allows at most three edits, and gives up on a
// long key, so that its cost does not depend on the sender.
func NearestKey(key string, names []string) int {
	const longest = 256
	if len(key) > longest {
		return -1
	}
	typed := letters(key)
	best, limit := -1, min(max(len(typed)/3, 1), 3)
	for i, name := range names {
		if d, ok := within(limit, typed, letters(name)); ok {
			best, limit = i, d-1
		}
	}
	return best
}

// letters returns name in lower case, without word separators.
func letters(name string) (list []rune) {
	for _, r := range strings.ToLower(name) {
		if r != '_' && r != '-' && r != ' ' {
			list = append(list, r)
		}
	}
	return list
}

// within returns the distance from a to b, if it is at most limit. To replace
// every letter is no likeness, however few they are.
func within(limit int, a, b []rune) (d int, ok bool) {
	if max(len(a)-len(b), len(b)-len(a)) > limit {
		return 0, false
	}
	d = distance(a, b)
	return d, d <= limit && d < max(len(a), len(b))
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
