package source

import "strings"

// IsRelativePattern reports whether a pattern names folders, as ./store and
// ../... do. Only such patterns can be included.
func IsRelativePattern(pattern string) bool {
	return (strings.HasPrefix(pattern, "./") || strings.HasPrefix(pattern, "../")) && !strings.HasSuffix(pattern, ".go")
}
