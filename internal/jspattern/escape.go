package jspattern

import (
	"strconv"
	"strings"
	"unicode"
)

// syntaxCharacters are all that the u flag lets a backslash quote, with "-" in
// a class.
const syntaxCharacters = `^$\.*+?()[]{}|/`

// escape translates what follows a backslash, outside a class.
func (t *translator) escape() {
	switch {
	case t.skip("A"):
		t.reject()
		t.operand("^", false)
	case t.skip("z"):
		t.reject()
		t.operand("$", false)
	case t.skip("b"):
		t.operand(`\b`, false)
	case t.skip("B"):
		t.impossible = true // V8 finds one inside a character beyond U+FFFF
		t.operand(`\B`, false)
	case t.skip("Q"):
		t.reject()
		var text string
		text, t.rest, _ = strings.Cut(t.rest, `\E`)
		for _, r := range text {
			t.literal(r)
		}
	case t.property():
		t.operand("", true)
	default:
		if members, negated, ok := t.perlClass(); ok {
			t.set(t.named(members, false), negated)
		} else {
			t.literal(t.escapedRune(false))
		}
	}
}

// property reads a Unicode property. Spelling one out would take hundreds of
// ranges, and not every API compiles the escape.
func (t *translator) property() bool {
	if !t.skip("p") && !t.skip("P") {
		return false
	}
	t.impossible = true
	if name, rest, closed := strings.Cut(t.rest, "}"); closed && t.skip("{") && len(name) > 0 {
		t.rest = rest
		t.properties = append(t.properties, t.item[:len(t.item)-len(rest)])
	} else {
		t.read()
		t.reject()
	}
	return true
}

// escapedRune reads what follows a backslash and stands for one character.
func (t *translator) escapedRune(inClass bool) rune {
	r := t.read()
	if i := strings.IndexRune("fnrtv", r); i >= 0 {
		return rune("\f\n\r\t\v"[i])
	}
	switch {
	case r == 'a':
		t.reject()
		return '\a'
	case r == 'x' && t.skip("{"):
		var digits string
		digits, t.rest, _ = strings.Cut(t.rest, "}")
		t.reject()
		return t.number(digits, 16)
	case r == 'x' && len(t.rest) >= 2:
		digits := t.rest[:2]
		t.rest = t.rest[2:]
		return t.number(digits, 16)
	case '0' <= r && r <= '7':
		digits := string(r)
		for len(digits) < 3 && t.rest != "" && '0' <= t.rest[0] && t.rest[0] <= '7' {
			digits += string(t.read())
		}
		// A lone digit is a back reference, but for \0 with no digit after it.
		t.impossible = t.impossible || len(digits) == 1 && r != '0'
		if len(digits) > 1 || t.rest != "" && (t.rest[0] == '8' || t.rest[0] == '9') {
			t.reject()
		}
		return t.number(digits, 8)
	case r > unicode.MaxASCII || 'a' <= r|0x20 && r|0x20 <= 'z' || r == '8' || r == '9':
		t.impossible = true
	case !strings.ContainsRune(syntaxCharacters, r) && (!inClass || r != '-'):
		t.reject()
	}
	return r
}

func (t *translator) number(digits string, base int) rune {
	n, err := strconv.ParseUint(digits, base, 21)
	if err != nil || n > unicode.MaxRune || 0xD800 <= n && n <= 0xDFFF {
		t.impossible = true
		return 0
	}
	return rune(n)
}

func (t *translator) literal(r rune) {
	if spans := t.folded(nil, r, r); len(spans) > 1 {
		t.set(spans, false)
	} else {
		t.operand(string(appendRune(nil, r, `^$\.*+?()[]{}|`)), true)
	}
}

// appendRune writes r in the one way that both languages have for it.
func appendRune(out []byte, r rune, special string) []byte {
	const hex = "0123456789ABCDEF"
	switch {
	case r < ' ' || 0x7F <= r && r <= 0xA0:
		return append(out, '\\', 'x', hex[r>>4], hex[r&15])
	case strings.ContainsRune(special, r):
		out = append(out, '\\')
	}
	return append(out, string(r)...)
}
