package mcpoauth

import (
	"slices"
	"strings"
)

// maxScopeBytes limits the scopes of a sign-in, which go in a URL and in the store.
const maxScopeBytes = 16 << 10

func tooMany(scopes []string) bool { return len(strings.Join(scopes, " ")) > maxScopeBytes }

// union returns the scopes in all the lists, once each, in their first order.
func union(lists ...[]string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(scope string) bool {
		repeated := seen[scope]
		seen[scope] = true
		return repeated
	})
}

// covers reports whether every wanted scope is among those held.
func covers(held, wanted []string) bool { return len(union(held, wanted)) == len(union(held)) }
