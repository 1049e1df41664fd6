package install

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpgen/mcpgen/cmd/mcpgen/internal/hosts"
)

// credential matches the end of a name, as in PGPASSWORD or githubToken.
const credential = `(?:authorization|cookie|token|secret|passw(?:or)?d|passphrase|(?:api|access|private|secret|subscription)[_-]?key)`

var (
	credentialName = regexp.MustCompile(`(?i)` + credential + `$`)
	// These also match a URL that net/url refuses for the ${references} in it.
	urlPassword = regexp.MustCompile(`://[^/?#@:\s]*:([^/?#@\s]+)@`)
	urlQuery    = regexp.MustCompile(`(?i)[?&][\w-]*` + credential + `=([^&#]+)`)
	header      = regexp.MustCompile(`(?i)^[\w-]*` + credential + `:\s*(.*)`)
	fallback    = regexp.MustCompile(`\$\{[\w:]+:-[^$}]`)
)

// Secrets names the parts of a server's entry that hold a secret itself, and
// not a reference to one. A secret is one that is declared, that is named as
// credentials are, or that is a URL's password.
func (c Config) Secrets(s hosts.Server) (found []string) {
	for _, values := range []map[string]string{s.Env, s.Headers} {
		for _, name := range slices.Sorted(maps.Keys(values)) {
			declared := slices.ContainsFunc(c.Settings, func(s Setting) bool { return s.Secret && s.Variable == name })
			if value := values[name]; literal(value) && (declared || credentialName.MatchString(name)) || inURL(value) {
				found = append(found, name)
			}
		}
	}
	if inURL(s.URL) {
		found = append(found, "the URL")
	}
	if inArguments(s.Command) {
		found = append(found, "the arguments")
	}
	return found
}

// literal reports whether a value is written out, if only as a reference's default.
func literal(value string) bool {
	return value != "" && !strings.Contains(value, "${") || fallback.MatchString(value)
}

func inURL(text string) bool {
	matches := append(urlPassword.FindAllStringSubmatch(text, -1), urlQuery.FindAllStringSubmatch(text, -1)...)
	return slices.ContainsFunc(matches, func(m []string) bool { return literal(m[1]) })
}

// inArguments finds --token VALUE, --token=VALUE, TOKEN=VALUE, "Token: VALUE"
// and URLs.
func inArguments(words []string) bool {
	for i, word := range words {
		name, value, joined := strings.Cut(word, "=")
		if !joined && strings.HasPrefix(word, "-") && i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") {
			value = words[i+1]
		}
		if literal(value) && credentialName.MatchString(name) || inURL(word) {
			return true
		}
		if m := header.FindStringSubmatch(value); m != nil && literal(m[1]) {
			return true
		}
	}
	return false
}
