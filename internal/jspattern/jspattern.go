// Package jspattern rewrites a regular expression in Go's syntax so that
// JavaScript reads it too. Hosts compile a schema's patterns with JavaScript's
// u flag, which throws on much that Go allows, such as \- or (?i).
//
// It does without package regexp, which a server links only if it has a pattern
// of its own to enforce.
package jspattern

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Portable returns a pattern that Go, JavaScript and models' APIs all compile,
// and that matches what expr matches. An expr that needs no change is returned
// as it is. It reports false if there is no such pattern, as for a lookahead, a
// Unicode property or (?m).
func Portable(expr string) (string, bool) {
	switch t := translate(expr); {
	case t.impossible:
		return "", false
	case t.changed:
		return string(t.out), true
	}
	return expr, true
}

// Rejected returns a part of expr that JavaScript throws on, or "" if there is
// none. Go must accept expr.
func Rejected(expr string) string {
	t := translate(expr)
	if t.rejected != "" {
		return t.rejected
	}
	for _, escape := range t.properties {
		name := escape[len(`\p{`) : len(escape)-1]
		if unicode.Categories[name] == nil && unicode.CategoryAliases[name] == "" && name != "Any" && name != "ASCII" && name != "Assigned" {
			return escape
		}
	}
	return ""
}

type flags struct{ foldCase, dotAll, multiline bool }

// A group is an open parenthesis.
type group struct {
	start int   // in out
	outer flags // what its end restores
}

type translator struct {
	rest string // of the input
	item string // the input from the start of the current item
	out  []byte
	flags
	groups []group

	atom       int  // where in out the operand of a quantifier would start
	repeatable bool // JavaScript lets a quantifier follow that operand

	changed    bool
	impossible bool
	rejected   string
	properties []string // each \p{...}
}

func translate(expr string) *translator {
	t := &translator{rest: expr}
	for t.rest != "" {
		t.item = t.rest
		t.next()
	}
	t.impossible = t.impossible || len(t.groups) > 0
	return t
}

// reject records that JavaScript cannot read the current item as Go does.
//
//go:noinline
func (t *translator) reject() {
	if t.changed = true; t.rejected == "" {
		t.rejected = t.item[:len(t.item)-len(t.rest)]
	}
}

//go:noinline
func (t *translator) skip(prefix string) bool {
	rest, ok := strings.CutPrefix(t.rest, prefix)
	t.rest = rest
	return ok
}

//go:noinline
func (t *translator) read() rune {
	r, size := utf8.DecodeRuneInString(t.rest)
	t.rest, t.impossible = t.rest[size:], t.impossible || size == 0
	return r
}

// operand writes something that a quantifier may follow in Go.
//
//go:noinline
func (t *translator) operand(text string, repeatable bool) {
	t.atom, t.repeatable = len(t.out), repeatable
	t.out = append(t.out, text...)
}

func (t *translator) next() {
	if n := quantifierLength(t.rest); n > 0 {
		t.quantifier(n)
		return
	}
	switch r := t.read(); r {
	case '\\':
		t.escape()
	case '[':
		t.class()
	case '(':
		t.openGroup()
	case ')':
		t.closeGroup()
	case '|':
		t.operand("|", false)
	case '^', '$':
		t.impossible = t.impossible || t.multiline
		t.operand(string(r), false)
	case '.':
		if t.dotAll {
			t.operand(`[\s\S]`, true)
		} else {
			t.operand(`[^\n]`, true) // JavaScript's dot also leaves out \r
		}
	case '{', '}', ']':
		t.reject()
		t.literal(r)
	default:
		t.literal(r)
	}
}

// quantifierLength measures *, +, ?, {n}, {n,} or {n,m} at the start of s.
func quantifierLength(s string) int {
	if s[0] == '*' || s[0] == '+' || s[0] == '?' {
		return 1
	}
	if s[0] != '{' {
		return 0
	}
	rest := strings.TrimLeft(s[1:], "0123456789,")
	least, most, _ := strings.Cut(s[1:len(s)-len(rest)], ",")
	padded := len(least) > 1 && least[0] == '0' || len(most) > 1 && most[0] == '0'
	if !strings.HasPrefix(rest, "}") || least == "" || padded || strings.Contains(most, ",") {
		return 0
	}
	return len(s) - len(rest) + 1
}

func (t *translator) quantifier(length int) {
	t.rest = t.rest[length:]
	t.skip("?")
	if !t.repeatable {
		t.reject()
		operand := string(t.out[t.atom:])
		t.out = append(t.out[:t.atom], "(?:"+operand+")"...)
	}
	t.out, t.repeatable = append(t.out, t.item[:len(t.item)-len(t.rest)]...), false
}

func (t *translator) openGroup() {
	g := group{len(t.out), t.flags}
	switch {
	case t.skip("?=") || t.skip("?!") || t.skip("?<=") || t.skip("?<!"):
		t.impossible = true
	case t.skip("?P<") || t.skip("?<"):
		name, rest, _ := strings.Cut(t.rest, ">")
		if t.rest, t.changed = rest, true; t.item[2] == 'P' || name == "" || name[0] <= '9' {
			t.reject()
		}
	case t.skip("?:"):
	case t.skip("?"):
		opens := t.setFlags()
		if t.reject(); !opens {
			return
		}
	}
	t.groups = append(t.groups, g)
	if strings.HasPrefix(t.item, "(?") {
		t.operand("(?:", false)
	} else {
		t.operand("(", false)
	}
}

// setFlags reads "i-s)" or "i-s:", and reports whether a group opens.
func (t *translator) setFlags() bool {
	for on := true; ; {
		switch r := t.read(); r {
		case 'i':
			t.foldCase = on
		case 's':
			t.dotAll = on
		case 'm':
			t.multiline = on
		case 'U': // greed has no say in whether there is a match
		case '-':
			on = false
		default:
			t.impossible = t.impossible || r != ':' && r != ')'
			return r == ':'
		}
	}
}

func (t *translator) closeGroup() {
	last := len(t.groups) - 1
	if last < 0 {
		t.impossible = true
		return
	}
	t.out = append(t.out, ')')
	t.atom, t.repeatable, t.flags = t.groups[last].start, true, t.groups[last].outer
	t.groups = t.groups[:last]
}
