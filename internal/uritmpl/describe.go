package uritmpl

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Variable is one of a template's variables.
type Variable struct {
	Name string
	List bool // it is exploded, as in {/path*}
	// Named says that URIs hold its name, as with {?page}. Otherwise only its
	// position counts.
	Named bool
}

// Variables returns the template's variables, in order.
func (t *Template) Variables() []Variable {
	var all []Variable
	for _, s := range t.steps {
		for _, v := range s.vars {
			all = append(all, Variable{v.name, v.list, s.named})
		}
	}
	return all
}

// Skeleton returns the template's normal form, which leaves out what no URI
// shows: how its text is escaped, and the names of positional variables. Two
// templates with equal skeletons match the same URIs. The query's variables are
// apart, as a template that gains one still matches all that it did.
func (t *Template) Skeleton() (path, query string) {
	var inPath, inQuery strings.Builder
	for _, s := range t.steps {
		inPath.WriteString(s.literal)
		for _, v := range s.vars {
			switch {
			case s.separator == "&":
				fmt.Fprintf(&inQuery, "{%d %s %t}", inPath.Len(), v.name, v.list)
			case s.named:
				fmt.Fprintf(&inPath, "{;%s %t}", v.name, v.list)
			default:
				fmt.Fprintf(&inPath, "{%s %s %t}", s.leads, s.excluded, v.list)
			}
		}
	}
	return inPath.String(), inQuery.String()
}

// WellFormed reports whether a template that parses also keeps to RFC 6570's
// grammar, as one that is published to clients should.
func WellFormed(template string) bool {
	const (
		escape   = `%[0-9A-Fa-f]{2}`
		word     = `(\w|` + escape + `)+`
		variable = word + `(\.` + word + `)*(\*|:[1-9]\d{0,3})?`
		grammar  = `^([^\x00-\x20\x7f-\x9f"%<>\\^\x60{|}]|` + escape + `|\{[+#./;?&]?` + variable + `(,` + variable + `)*\})*$`
	)
	matches, _ := regexp.MatchString(grammar, template)
	return matches && utf8.ValidString(template) && !strings.ContainsFunc(template, unicode.IsSpace)
}
