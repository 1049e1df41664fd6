// Package names holds the rules for the names of tools, prompts and environment
// variables, which the generator and the runtime must agree on.
package names

import "strings"

// MaxLength is the length of the longest legal name.
const MaxLength = 128

// Rule says what Legal accepts, for error messages.
const Rule = `1 to 128 ASCII letters, digits, "_", "-" and "."`

// Legal reports whether a tool or a prompt may have the name.
func Legal(name string) bool {
	return name != "" && len(name) <= MaxLength && !strings.ContainsFunc(name, IllegalRune)
}

// IllegalRune reports whether no legal name holds the character.
func IllegalRune(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && r != '_' && r != '-' && r != '.'
}

// SchemaProfiles are the names that Options.Schemas, --schemas and
// //mcp:server schemas= take.
var SchemaProfiles = []string{"full", "portable", "openai-strict"}

// Env returns text as it is spelled in an environment variable's name.
func Env(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z':
			return r - 'a' + 'A'
		case 'A' <= r && r <= 'Z', '0' <= r && r <= '9':
			return r
		}
		return '_'
	}, text)
}
