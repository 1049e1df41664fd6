package formats

import "strings"

// hasShape matches s to a template in which 0 is a digit and x a hex digit.
func hasShape(s, shape string) bool {
	if len(s) != len(shape) {
		return false
	}
	for i := range len(s) {
		c := s[i]
		if fits := shape[i] == '0' && isDigit(c) || shape[i] == 'x' && isHex(c) || shape[i] == c && c != 'x'; !fits {
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }

// leadingDigits counts the digits that s starts with.
func leadingDigits(s string) (n int) {
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

func allDigits(s string) bool { return s != "" && leadingDigits(s) == len(s) }

// madeOf reports whether s has only ASCII letters, digits and others.
func madeOf(s, others string) bool {
	for i := range len(s) {
		if c := s[i]; !isLetter(c) && !isDigit(c) && strings.IndexByte(others, c) < 0 {
			return false
		}
	}
	return true
}
