// Package patterntest makes patterns and texts for the tests that hold
// package jspattern to Go's and to JavaScript's own engines.
package patterntest

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

var pieces = strings.Fields(`a b k K é 7 8 - _ : , . ^ $ | * + ? *? { } ] {2} {1,} {0,2} {,2} {01} ( ) ) (?: (?i) (?s) (?i: (?-i) (?U) (?m)
	(?P<n> [ [ [^ ] ] ] a-z A-F \d \D \s \S \w \W \b \B \A \z \- \_ \: \. \/ \] \\ \n \a \0 \101 \x41 \x{e9} \x{1F600}
	\Q \E \Q.\E \Q\E [:alpha:] [:^digit:] [:punct:] [[:upper:]] [a-k] [^b] [\w-.] (a|b) \pL \p{Lu} \p{Greek} \P{^L} 😀`)

var letters = []rune("aabbkKAéÉ78-_:,.{}]\\ \n\r\a\x00\u00a0\u212a\u017fα😀")

// Patterns returns n patterns that Go accepts, the same ones on every run.
func Patterns(n int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	var patterns []string
	for len(patterns) < n {
		var b strings.Builder
		for range 1 + random.IntN(6) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		if _, err := regexp.Compile(b.String()); err == nil {
			patterns = append(patterns, b.String())
		}
	}
	return patterns
}

// Texts returns short texts, made of the characters that [Patterns] tell apart.
func Texts() []string {
	random := rand.New(rand.NewPCG(3, 4))
	texts := []string{""}
	for _, r := range letters {
		texts = append(texts, string(r))
	}
	for range 120 {
		text := make([]rune, 2+random.IntN(3))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		texts = append(texts, string(text))
	}
	return texts
}
