package analyze

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcpgen/mcpgen/internal/names"
)

// longestProperty is the most characters that model APIs allow in an argument's name.
const longestProperty = 64

// isPropertyName reports whether every model API takes an argument of that name.
func isPropertyName(name string) bool { return names.Legal(name) && len(name) <= longestProperty }

// mixedInitialisms are words that letter case alone would split.
var mixedInitialisms = []string{"OAuth", "IPv4", "IPv6", "GraphQL", "GitHub", "GitLab", "MySQL", "PostgreSQL", "SQLite"}

// pluralInitialisms end in A or I, and yet are likelier to be plural than to be
// followed by "As" or "Is".
var pluralInitialisms = []string{"API", "URI", "CLI", "GUI", "AMI", "KPI", "DOI", "SLA", "SHA"}

// snakeCase returns the default wire name of a Go name.
func snakeCase(name string) string { return strings.Join(words(name), "_") }

// words splits a Go name into lower-case words, keeping an initialism whole,
// with its plural s and any digits.
func words(name string) []string {
	var found []string
	for part := range strings.SplitSeq(name, "_") {
		for r := []rune(part); len(r) > 0; {
			n := wordLength(r)
			found = append(found, strings.ToLower(string(r[:n])))
			r = r[n:]
		}
	}
	return found
}

func wordLength(r []rune) int {
	lower := func(i int) bool { return i < len(r) && unicode.IsLower(r[i]) }
	n := 1
	if i := slices.IndexFunc(mixedInitialisms, func(w string) bool { return strings.HasPrefix(string(r), w) }); i >= 0 {
		n = len(mixedInitialisms[i])
	} else if unicode.IsUpper(r[0]) {
		for n < len(r) && unicode.IsUpper(r[n]) {
			n++
		}
		// The last capital of a run starts the next word, unless a plural follows.
		plural := lower(n) && r[n] == 's' && !lower(n+1)
		if plural && n > 2 && strings.ContainsRune("AI", r[n-1]) && !slices.Contains(pluralInitialisms, string(r[max(n-3, 0):n])) {
			plural = false // the word is "As" or "Is"
		}
		if n > 1 && lower(n) && !plural {
			return n - 1
		}
	}
	for n < len(r) && !unicode.IsUpper(r[n]) {
		n++
	}
	return n
}

// enumName returns the default wire name of an integer constant: its own,
// without its type's in front.
func enumName(constant, typeName string) string {
	own, prefix := words(constant), words(typeName)
	if len(own) > len(prefix) && slices.Equal(own[:len(prefix)], prefix) {
		own = own[len(prefix):]
	}
	return strings.Join(own, "_")
}
